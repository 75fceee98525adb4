"""What the words of an emote name: moves, spells, fighters and distances."""

import re
from collections.abc import Collection, Iterable, Mapping
from enum import IntEnum
from functools import lru_cache

from dicefight.core.text.words import fold, unaccented

_CASTS = (
    r"(cast|hurl|throw|fling|unleash|conjur|chant|summon|invok|fir|launch|loos|send|us|call|releas|shoot|weav|utter"
    r"|mutter|channel|perform|activat|inton|pray)(e|es|s|ed|ing)?"
)
_SURELY_CASTS = re.compile(r" (cast|conjur|chant|invok|inton|hurl|unleash|summon)(es|s|ing) ")
_SUFFERS = r"(from|by|against|off|under|dodges|resists|avoids|evades)( the| his| her| their| \w+)?"
_PASSES = r"(?<=^ )(pass(es)?|waits?|does nothing)|and waits(?= $)"


class Naming(IntEnum):
    NONE = 0
    IN_PASSING = 1  # such as `shield` in "raises his shield", which needs a roll to bear it out
    PLAINLY = 2


@lru_cache(maxsize=2_048)
def words_of(text: str) -> str:
    """Folds text, with a space around each word and each bracket, and with no possessive."""
    plain = re.sub(r"'s\b|'", "", unaccented(fold(re.sub(r"[^\w'’(\[\])]+|_", " ", text))))
    spaced = re.sub(r"[)\]]", " ] ", re.sub(r"[(\[]", " [ ", plain))
    return f" {' '.join(spaced.split())} "


def _inflected(word: str) -> str:
    stem = re.escape(words_of(word).strip())
    if stem.endswith("y"):
        return f"{stem[:-1]}(y|ies|ied|ying)"
    return f"{stem.removesuffix('e')}(e|s|es|ed|ing)?" if stem.endswith("e") else f"{stem}(s|es|ed|ing|ping)?"


def names_word(text: str, word: str, cues: Mapping[str, str]) -> Naming:
    """How plainly the text names a verb or a keyword. One with no cue must stand where an emote's own verb does."""
    words = words_of(text)
    if cue := cues.get(word, _PASSES if word == "pass" else ""):
        return Naming.PLAINLY if re.search(f"(?<= )(?:{cue}) ", words) else Naming.NONE
    if not (found := re.search(f" {_inflected(word)} ", words)):
        return Naming.NONE
    return Naming.PLAINLY if len(words[: found.start()].split()) < 3 or " " in found[0].strip() else Naming.IN_PASSING


def names_things(text: str, things: Mapping[str, Iterable[str]]) -> dict[str, Naming]:
    """Which spells or the like are named, of those given with all their names. A longer name hides one inside it."""
    words, named = words_of(text), dict[str, Naming]()
    spellings = [(words_of(name).strip(), label) for label, names in things.items() for name in names]
    for name, label in sorted(spellings, key=lambda each: -len(each[0])):
        if name and name in words and (found := re.search(f" {re.escape(name)}s? ", words)):
            before, words = words[: found.start()], words.replace(found[0], " … ")
            if not re.search(f" {_SUFFERS}$", before):
                is_new = " " in name and not re.search(r" (the|that)( \w+)?$", before)
                is_plain = is_new or before.endswith("[") or re.search(rf" {_CASTS}( \w+){{0,3}}$", before)
                named[label] = max(named.get(label, Naming.NONE), Naming.PLAINLY if is_plain else Naming.IN_PASSING)
    return named


def speaks_of_casting(text: str) -> bool:
    return bool(_SURELY_CASTS.search(words_of(text)))


def fighters_named(text: str, fighters: Iterable[str], speaker: str) -> list[str]:
    """Finds the fighters who are named, by a whole name, or by a first name or surname that only one of them has.

    Whoever acts is not named by that.
    """
    own_name = "|".join(map(re.escape, [words_of(speaker).strip(), *words_of(speaker).split()[:1]]))
    words = re.sub(f"^ ({own_name}) ", " ", words_of(text))
    named = [speaker] if re.search(" (on|at|upon) (him|her|it|my|them)?sel(f|ves) ", words) else []
    spelt = {name: words_of(name) for name in fighters}
    for name, whole in sorted(spelt.items(), key=lambda each: -len(each[1])):
        if whole.strip() and whole in words:
            named.append(name)
            words = words.replace(whole, " … ")
    for name, whole in spelt.items():
        parts = [f" {part} " for part in (*whole.split()[:1], *whole.split()[-1:]) if part.isalpha() and part != "the"]
        own = [part for part in parts if sum(part in each for each in spelt.values()) == 1]
        if name not in named and any(part in words for part in own):
            named.append(name)
    return named


def feet_in(text: str) -> int | None:
    found = re.search(r" ([0-9]{1,5}) ?(feet|foot|ft) ", words_of(text))
    return int(found[1]) if found else None


def aimed_at(text: str, thing: str, fighters: Collection[str]) -> list[str]:
    """Finds those whose names come straight after the thing's, as in "fireball at Bo and Grukk"."""
    parts = "|".join(re.escape(part) for name in fighters for part in words_of(name).split())
    found = re.search(f"{re.escape(words_of(thing))}(?:on|at|upon) ((?:(?:{parts}|and) )+)", words_of(text))
    return fighters_named(found[1], fighters, "") if found else []
