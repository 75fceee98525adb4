"""Splitting an effect line into clauses, and reading each as a run of stock phrases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from dicefight.rulebooks.shinobi.posts.phrases import Meaning, phrases
from dicefight.rulebooks.shinobi.posts.vocabulary import standard

_LONGEST_CLAUSE = 240
_MOST_CLAUSES = 40  # in one line
_FULL_STOP = re.compile(r"(?<!\bmax)(?<!\bvs)(?<!\bmin)(?<!\blvl)[.!](?: |$)|[;\n]", re.IGNORECASE)
# A dash before a number is its sign if one of these words comes next, as in `- 1 Atk`.
_SIGNED = r"\d{1,3} ?(?:to|on|penalty|atk|att|def|str|dex|con|int|wis|cha|per|hide|spot|listen|detection|\))"
_PAUSE = re.compile(rf"[()]|,(?!\d{{3}})| \| |(?<![\d,:]) [-–—] (?!{_SIGNED})|(?<=\d) [-–—] (?!\d)", re.IGNORECASE)
_ASIDE = re.compile(r"(.*?)(?<!\w)\((.{2,200})\)\*?")
_CONDITION = re.compile(
    r"(?:but |and |only )?(?:if|when|whenever|while|unless|after|once|upon|on|in|at|with|for|as long|so long|provided"
    r"|except|instead|otherwise|or|either|but|only|per|every|against|vs|until|should|during)\b",
    re.IGNORECASE,
)
_FOR_ALL_BEFORE = ("lasts", "resisted_by", "keeps_stat_damage", "_of_a_shield")


@dataclass(eq=False)
class Said:
    """One clause of an effect line, and what it comes to."""

    text: str
    understood: bool = False
    keys: dict[str, Any] = field(default_factory=dict)
    clauses: list[dict[str, Any]] = field(default_factory=list)
    loose: dict[str, Any] = field(default_factory=dict)  # details that it has nothing of its own to apply to

    def give_up(self) -> None:
        self.understood, self.keys, self.clauses, self.loose = False, {}, [], {}


def read_effect(text: str) -> list[Said]:
    """Reads an effect line. Every word of it is in one of the clauses that are returned."""
    said: list[Said] = []
    for sentence in filter(None, map(str.strip, _FULL_STOP.split(text))):
        if len(said) < _MOST_CLAUSES and len(sentence) < 5 * _LONGEST_CLAUSE:
            said += _sentence(sentence, said)
        else:
            said.append(Said(sentence))
    return said


def _sentence(sentence: str, earlier: list[Said]) -> list[Said]:
    said: list[Said] = []
    subject: dict[str, Any] = {}  # as in `The target cannot attack, and has -2 DEF`
    for text in (part for each in _clauses(sentence) for part in _without_asides(each)):
        said.append(_clause(text, subject))
    for at, each in enumerate(said):
        if each.loose and not _pass_on(each, said[:at], said[at + 1 :], earlier):
            each.give_up()
    if said and not any(each.keys or each.clauses for each in said) and subject:
        said[0].give_up()
    _give_up_on_conditions(said)
    _share_durations(said)
    return said


def _clauses(sentence: str) -> Iterator[str]:
    """Splits at commas and dashes, though not inside brackets."""
    start = depth = 0
    parts = []
    for found in _PAUSE.finditer(sentence):
        if found[0] == "(" or (found[0] == ")" and depth):
            depth += 1 if found[0] == "(" else -1
        elif not depth:  # a bracket that closes nothing ends a label, as in `Free Action) +1 ATK`
            parts.append(sentence[start : found.start()])
            start = found.end()
    return (each.strip() for each in (*parts, sentence[start:]) if any(map(str.isalnum, each)))


def _without_asides(clause: str) -> list[str]:
    """Makes clauses of a closing aside in brackets, unless the whole can be read as it stands."""
    aside = _ASIDE.fullmatch(clause) if len(clause) <= _LONGEST_CLAUSE else None
    if not aside or _meanings(clause) is not None:
        return [clause]
    return [*_clauses(aside[1]), *_clauses(aside[2])]


def _meanings(clause: str) -> list[Meaning] | None:
    """Finds a run of phrases that covers every word, trying longer phrases first."""
    if len(clause) > _LONGEST_CLAUSE:
        return None
    text, dead_ends = standard(clause), set[int]()

    def from_here(start: int) -> list[Meaning] | None:
        if start >= len(text):
            return []
        if start not in dead_ends:
            matches = [(found, rule) for pattern, rule in phrases() if (found := pattern.match(text, start))]
            for found, rule in sorted(matches, key=lambda each: -each[0].end()):
                if (rest := from_here(found.end() + 1)) is not None:
                    return [rule(found), *rest]
            dead_ends.add(start)
        return None

    return from_here(0)


def _clause(text: str, subject: dict[str, Any]) -> Said:
    said, meanings = Said(text, understood=True), _meanings(text)
    if meanings is None:
        return Said(text)
    ahead: dict[str, Any] = {}  # details that come before what they apply to
    for at, meaning in enumerate(meanings):
        if not merge(said.keys, meaning.keys):
            return Said(text)
        said.clauses += [subject | ahead | each for each in meaning.clauses]
        more_to_come = any(each.clauses for each in meanings[at:])
        for key, value in meaning.details.items():
            if key in ("on", "_stopping", "_while_off", "_on_failing") and (more_to_come or not said.clauses):
                subject[key] = value
            elif not _apply(said, key, value):
                ahead[key] = value
    unused = {key: value for key, value in ahead.items() if not any(key in each for each in said.clauses)}
    said.loose = {key: value for key, value in unused.items() if not _apply(said, key, value)}
    return said if _hangs_together(said, subject) else Said(text)


def _hangs_together(said: Said, subject: dict[str, Any]) -> bool:
    """Whether phrases that are each known still mean what they would apart, which `user takes 2 damage` does not."""
    hurts = said.keys.get("use") != "heal" and not {"damage", "stun", "_stuns"}.isdisjoint(said.keys)
    if hurts and (subject.keys() - {"on"} or subject.get("on") in ("user", "team")):
        return False
    if (said.keys.get("use"), subject.get("on")) in (("heal", "team"), ("defence", "target")):
        return False
    if any(
        "_on_failing" in each and not {"soak", "soak_percent"} & set(each.get("grants", ())) for each in said.clauses
    ):
        return False
    return not said.loose or not (said.clauses or said.keys.keys() - {"free"})


def merge(keys: dict[str, Any], more: dict[str, Any]) -> bool:
    """Adds keys to a jutsu's, unless one of them contradicts what is there."""
    lists = {
        key: list(dict.fromkeys([*keys[key], *more[key]]))
        for key in ("tags", "only_against")
        if key in keys and key in more
    }
    if any(keys.get(key, value) != value for key, value in more.items() if key not in lists):
        return False
    keys |= more | lists
    return True


def _apply(said: Said, key: str, value: Any) -> bool:
    """Gives a detail to whatever a clause has that lacks it, and says whether there was anything."""
    lacking = [each for each in said.clauses if key not in each]
    if key == "_of_a_shield":
        return any("shield" in each.get("grants", ()) for each in said.clauses)
    for each in lacking:
        each[key] = value
    stuns = "stun" in said.keys or "_stuns" in said.keys
    if key == "lasts" and stuns and "stun_rounds" not in said.keys:
        said.keys["stun_rounds"] = value if value[:1].isdigit() else 1
        return True
    if key == "against" and not lacking and said.keys.get("use") == "defence":
        return merge(said.keys, {"only_against": value})
    return bool(lacking)


def _pass_on(said: Said, before: list[Said], after: list[Said], earlier_sentences: list[Said]) -> bool:
    """Gives a detail that stands alone, such as `Lasts 3 rounds`, to the clauses around it that it fits."""
    for key, value in said.loose.items():
        choices = (before, after, earlier_sentences) if key in _FOR_ALL_BEFORE else (before[-1:], after)
        if not any([each for each in near if _lingers(each, key) and _apply(each, key, value)] for near in choices):
            return False
    said.loose = {}
    return True


def _lingers(said: Said, key: str) -> bool:
    """Whether a detail could be meant for a clause. Piercing, for one, is over as soon as the attack is."""
    at_once = [each for each in said.clauses if {"pierce", "cp_damage"} & set(each.get("grants", ()))]
    return key != "lasts" or not at_once


def _give_up_on_conditions(said: list[Said]) -> None:
    """Keeps what depends on an unknown condition from becoming unconditional."""
    unknown = [at for at, each in enumerate(said) if not each.understood and _CONDITION.match(each.text)]
    for at in unknown:
        is_an_alternative = said[at].text.lower().startswith("or ")
        for each in said[at + 1 :] or ([] if is_an_alternative else said[max(at - 1, 0) : at]):
            each.give_up()


def _share_durations(said: list[Said]) -> None:
    """Gives a clause with no duration the next one in its sentence, or else the last one for the same bearer."""
    clauses = [clause for each in said if _lingers(each, "lasts") for clause in each.clauses]
    timed = [(at, each) for at, each in enumerate(clauses) if "lasts" in each]
    for at, clause in enumerate(clauses):
        later = [each for where, each in timed if where > at and "against" not in clause]
        earlier = [each for where, each in timed if where < at and each.get("on") == clause.get("on")]
        if (shared := later[:1] or earlier[-1:]) and "_while_off" not in clause:
            clause.setdefault("lasts", shared[0]["lasts"])
