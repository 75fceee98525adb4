"""The short lines at the top of a jutsu: its name, type, rank and cost."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from dicefight.core.text.words import fold, nearest, unaccented
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from dicefight.rulebooks.shinobi.numbers import TYPES
from dicefight.rulebooks.shinobi.posts.sentences import Said, merge, read_effect
from dicefight.rulebooks.shinobi.posts.sheets import usual_rank
from dicefight.rulebooks.shinobi.posts.vocabulary import ELEMENTS

_TYPE_WORDS: Mapping[str, Mapping[str, Any]] = {
    **{word: {"type": each} for each in TYPES for word in (each, each[:3])},
    **{word: {"_element": element} for word, element in ELEMENTS.items()},
    **{word: {"type": "kenjutsu"} for word in ("bukijutsu", "buki", "weapon")},
    **{word: {"_supplementary": True} for word in ("supplementary", "supplemental", "support", "supp", "buff")},
    **{word: {"_supplementary": True, "tags": [word]} for word in ("doujutsu", "dojutsu")},
    **{word: {"tags": [word]} for word in ("medical", "clan", "fuinjutsu", "fuuinjutsu")},
    **{word: {"use": "defence"} for word in ("defensive", "defence", "block")},
    **{word: {"use": "passive"} for word in ("passive", "bloodline")},
    **{word: {"_attack": True} for word in ("offensive", "offence", "attack")},
    **{word: {} for word in ("jutsu", "release", "style", "element", "and", "technique", "ability")},
    "tool": {"_tool": True},
}
_RANK = re.compile(r"(?:rank )?([edcbas])(?: rank(?:ed)?)?")
_IN_A_TITLE = re.compile(r"(.+?) ?(?:[-–—,(\[] ?)(max[^)\]]{1,30})[)\]]?", re.IGNORECASE)
_NO_COST = ("", "none", "free", "n/a", "na", "no cost")


def _known(text: str, **keys: Any) -> Said:
    return Said(text, understood=True, keys=keys)


def _name(text: str) -> list[Said]:
    """Reads a title, which may have an element before it, and a translation or a stock after it."""
    name = text.split("|")[0].strip("*_:. ")
    is_bracketed = name.startswith("[") and name.endswith("]") and name.count("[") == 1
    name, rest = name[1:-1].strip() if is_bracketed else name, list[Said]()
    if stocked := _IN_A_TITLE.fullmatch(name[:200]):
        name, rest = stocked[1], read_effect(stocked[2])
    said = _known(text, name=name.replace("[", "(").replace("]", ")"))
    prefix = re.match(r"(\w{1,12})(?: release| style)? ?(?::| [-–] )", unaccented(name.lower()))
    if prefix and prefix[1] in ELEMENTS:
        said.keys["_named_element"] = ELEMENTS[prefix[1]]
    return [said, *rest]


def _type(text: str) -> list[Said]:
    keys: dict[str, Any] = {}
    unknown = []
    for word in re.findall(r"\w+", unaccented(fold(text[:200]))):
        close = [word] if word in _TYPE_WORDS else nearest(word, _TYPE_WORDS, cutoff=0.85)
        if not close or not merge(keys, dict(_TYPE_WORDS[close[0]])):
            unknown.append(Said(word))
    # A type that cannot be read at all is handed on as it is, for the jutsu's own check to refuse.
    return [_known(text, **keys), *unknown] if keys else [_known(text, type=text)]


def _rank(text: str) -> list[Said]:
    if found := _RANK.fullmatch(" ".join(re.findall(r"\w+", fold(text[:60])))):
        return [_known(text, rank=found[1].upper())]
    return [_known(text, _learnt_at=usual_rank(text))] if usual_rank(text) else [Said(f"Rank: {text}")]


def _cost(text: str) -> list[Said]:
    if fold(text) in _NO_COST:
        return [_known(text, cp=0)]
    if re.fullmatch(r"\d{1,3} ?(?:ap|tokens?)", text, re.IGNORECASE):
        return [_known(text, _bought=True)]
    if not (
        opening := re.match(
            r"(\d{1,4})(?:\.0|(?:/\d{1,4}){2,3}| ?(?:[-–]|to) ?\d{1,3})?(?!\d|d\d)(?: ?(?:cp|chakra)\b)?",
            text,
            re.IGNORECASE,
        )
    ):
        return [_known(text, cp=text)]
    number = re.sub(r"(?i)\.0|cp|chakra| ", "", opening[0]).replace("to", "-")
    rest = re.sub(r"(?i)(\d) ?(?=(?:per |a |/ ?)(?:round|turn))", r"\1 CP ", text[opening.end() :])
    said = read_effect(f"{number} CP {re.sub(r'^[+]', ',', rest.strip())}".strip())
    if any({"cp", "upkeep"} & each.keys.keys() for each in said):
        return said
    return [_known(text, cp=int(opening[1])), Said(f"Cost: {text}")]


def _element(text: str) -> list[Said]:
    word = re.sub(r" (?:release|style)$", "", unaccented(fold(text)))
    return [_known(text) if word in _NO_COST else _known(text, element=ELEMENTS.get(word, text))]


def _damage(text: str) -> list[Said]:
    said = read_effect(f"{text} damage" if text.isdigit() else text)
    is_plain = not re.search(r"(?i)[a-z]{2}", text.replace("min", ""))
    return said if not is_plain and any(each.understood for each in said) else [_known(text, damage=text)]


def read_key(key: str, label: str, text: str) -> list[Said]:
    """Reads a line that is labelled with any other key of a jutsu, such as `Cooldown: 2 rounds`."""
    plain = re.sub(r"(?i)(?<=\d) ?(?:round|turn)s?$", "", text) if key in ("rounds", "stun_rounds") else text
    try:
        value = Jutsu.model_validate({"name": "any", "type": "ninjutsu", key: plain}).written()[key]
    except ValidationError:
        said = read_effect(f"{label}) {text}" if key in Jutsu.switches() else f"{label} {text}")
        return said if any(each.understood for each in said) else [_known(text, **{key: text})]
    return [_known(text, **{key: value})]


HEADERS: Mapping[str, Callable[[str], list[Said]]] = {
    "name": _name,
    "type": _type,
    "rank": _rank,
    "cp": _cost,
    "element": _element,
    "damage": _damage,
}
