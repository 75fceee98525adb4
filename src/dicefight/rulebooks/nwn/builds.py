"""Builds as players and their calculators post them, rewritten as `Label: value` lines."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from dicefight.core.text.words import fold
from dicefight.rulebooks.nwn.checks import SAVES
from dicefight.rulebooks.nwn.game_files.ids import ids

_LONGEST = 400  # characters in a line that is worth a look
_TITLE = re.compile(r"={2,20} ?([^=]+?) ?={2,20}")
_SECTIONS = ("abilities", "attributes", "classes", "combat", "equipment", "feats", "saves", "skills", "spells", "stats")
_NAME = re.compile(r"(?i)\W*(?:character |char |full |ic )?name\W*:")
_CLASSES = re.compile(r"(?i)\W*class(?:es)?(?: and| &)?(?: levels?)?\W*:(.*)")
_CLASS_LEVEL = re.compile(r"([^\W\d][\w ]*?)[ :(]+([0-9]{1,2})\)?")
_SAVES = re.compile(
    r"(?i)(?:saves|saving throws)? ?\(?([a-z]{1,9} ?/ ?[a-z]{1,9} ?/ ?[a-z]{1,9})\)? ?:?"
    r"((?:[-+−0-9 ]{1,6}/){2}[-+−0-9 ]{1,6})"
)
_LEVEL = re.compile(r"[0-9]{1,2}: ?[^\W\d][\w ]*\([0-9]{1,2}\):?(.*)")
_SHORT_NAMES = {
    "barb": "barbarian", "sorc": "sorcerer", "pal": "paladin", "wiz": "wizard", "ftr": "fighter",
    "rdd": "red dragon disciple", "wm": "weapon master", "sd": "shadowdancer", "cot": "champion of torm",
}  # fmt: skip
_WITH_A_SHIELD = re.compile(
    r"(?i)(?:(?:off[- ]?|left )hand:|(?P<weapon>weapons?: .+?)(?:,| and| &| with))[\w +]{0,30} shield(?: \+\d+)?"
)
_ONLY_A_LEVEL = re.compile(r"(?i)\W*level\W*:\W*([0-9]{1,2})\W*")
_SCORE_GAIN = re.compile(r"(?i)\(?\b(?:str|dex|con|int|wis|cha) ?[+=] ?[0-9]+\)?")
_ITEM_WITH_A_COLON = re.compile(
    r"(?i)((epic |greater )?(weapon|spell|skill) (focus|speciali[sz]ation)|improved critical|epic spell"
    r"|cantrips|orisons|(level|lvl|circle) ?[0-9]|[0-9](st|nd|rd|th)( level| circle)?) ?:"
)


def rewrite_builds(lines: Sequence[str]) -> list[str | None]:
    named = any(map(_NAME.match, lines))
    rewritten = [_line(line, named) if len(line) <= _LONGEST else line for line in lines]
    starts = [0, *(at for at, line in enumerate(rewritten) if at and _NAME.match(line)), len(lines)]
    return [line for start, end in pairwise(starts) for line in _build(rewritten[start:end])]


def _line(line: str, named: bool) -> str:
    text = line.strip()
    if title := _TITLE.fullmatch(text):
        return f"{title[1]}:" if fold(title[1]) in _SECTIONS else line if named else f"Name: {title[1]}"
    if saves := _SAVES.fullmatch(text):
        order = [save for word in saves[1].split("/") for save in SAVES if save.startswith(word.strip().lower())]
        if sorted(order) == sorted(SAVES):
            return " | ".join(
                f"{save}: {total.strip()}" for save, total in zip(order, saves[2].split("/"), strict=True)
            )
    if fold(text).startswith("saving throw bonuses:"):  # against spells, fear and so on, which are no labels
        return "Saving throw bonuses: some"
    if re.fullmatch(r"(?i)weapon:.*\b(\w*bow|sling)( \+\d+)?", text) and not re.search(",| and ", text):
        return f"Ranged {text}"
    if shield := _WITH_A_SHIELD.fullmatch(text):
        return f"{shield['weapon']} | Shield: yes" if shield["weapon"] else "Shield: yes"
    return f" {line}" if _ITEM_WITH_A_COLON.match(text) else line  # the indent keeps it in the list above it


def _build(lines: list[str]) -> list[str | None]:
    """Rewrites one character's lines."""
    if any(fold(line[:20]).startswith("final stats") for line in lines):
        lines = [re.sub(r"(?i)^(\W*(starting|base) stats):.*", r"\1: superseded", line) for line in lines]
    result: list[str | None] = [*lines]
    _gather_classes(lines, result)
    levels = {at: found[1] for at, line in enumerate(lines) if (found := _LEVEL.fullmatch(line[:_LONGEST].strip()))}
    if levels and not any(fold(line[:20]).startswith("feats") for line in lines):
        for at in levels:
            result[at] = None
        feats = (_SCORE_GAIN.sub("", each).strip(" ,") for each in levels.values())
        result[min(levels)] = f"Feats: {', '.join(filter(None, feats))}"
    return result


def _gather_classes(lines: list[str], result: list[str | None]) -> None:
    """Gives one label to `Fighter(4), Rogue(13), Halfling`, and to a run of lines such as `Rogue: 2`."""
    label = next(((at, found[1]) for at, line in enumerate(lines) if (found := _CLASSES.match(line))), None)
    if label and label[1].strip():
        level = next((found[1] for found in map(_ONLY_A_LEVEL.fullmatch, lines) if found), "")
        text = label[1] if any(map(str.isdigit, label[1])) else f"{label[1]} {level}"
        if _is_classes(text):
            result[label[0]] = _labelled(text)
            result[:] = [None if text != label[1] and _ONLY_A_LEVEL.fullmatch(each or "") else each for each in result]
        return
    start = label[0] + 1 if label else 0
    for is_classes, group in groupby(range(start, len(lines)), key=lambda at: _is_classes(lines[at])):
        if is_classes:
            run = list(group)
            text = ", ".join(lines[at] for at in run)
            for at in run:
                result[at] = None
            result[label[0] if label else run[0]] = _labelled(text)
            return


def _parts(text: str) -> list[str]:
    """Splits a line of classes, without the build's title, and with `Level 12 Sorc` as `sorcerer 12`."""
    parts = [part.strip(" -*•\t") for part in re.split("[,/]", re.sub(r"^\D+ [-–—] (?=\D)", "", text))]
    parts = [re.sub(r"(?i)^(?:level|lvl) ([0-9]{1,2}) (\D+)$", r"\2 \1", part) for part in parts]
    return [re.sub(r"^\w+", lambda word: _SHORT_NAMES.get(word[0].lower(), word[0]), part) for part in parts]


def _is_race(part: str) -> bool:
    return any(fold(race.name) == fold(part) for race in ids().races.values())


def _is_classes(text: str) -> bool:
    """Whether it is all classes with their levels, of which one is the game's own, and perhaps a race."""
    if len(text) > _LONGEST or not any(map(str.isdigit, text)):
        return False
    found = [_CLASS_LEVEL.fullmatch(part) for part in _parts(text) if not _is_race(part)]
    known = {each.name for each in ids().classes.values()}
    return all(found) and any(each and fold(each[1]) in known for each in found)


def _labelled(text: str) -> str:
    classes = ", ".join(part.replace(":", " ") for part in _parts(text) if not _is_race(part))
    return f"Classes: {classes}" + "".join(f" | Race: {part}" for part in _parts(text) if _is_race(part))
