"""The spells of a character in one of the game's files."""

from dicefight.core.text.words import listed
from dicefight.rulebooks.nwn.game_files.gff import Struct
from dicefight.rulebooks.nwn.game_files.ids import ids, numbers
from dicefight.rulebooks.nwn.magic.caster_classes import SPONTANEOUS

_METAMAGIC = {1: "empowered", 2: "extended", 4: "maximised", 8: "quickened", 16: "silent", 32: "still"}


def spells(character: Struct, notes: list[str]) -> dict[str, list[str]]:
    """The sheet's `spells` and `known_spells`. A wizard's known list is only their spellbook, and is left out."""
    prepared, known = character.structs("SpecAbilityList"), list[Struct]()
    for each in character.structs("ClassList"):
        prepared += _all_circles(each, "MemorizedList")
        kind = ids().classes.get(each.number("Class"))
        if kind and kind.name in SPONTANEOUS:
            known += _all_circles(each, "KnownList")
    if unknown := sorted({each.number("Spell") for each in (*prepared, *known)} - ids().spells.keys()):
        notes.append(f"Spells or special abilities that are not known here are left out: {numbers(unknown)}.")
    if spent := _names([each for each in prepared if not _is_ready(each)]):
        notes.append(f"Left out, since they were not ready to cast: {listed(dict.fromkeys(spent))}.")
    return {"spells": _names([*filter(_is_ready, prepared)]), "known_spells": [*dict.fromkeys(_names(known))]}


def _all_circles(character_class: Struct, label: str) -> list[Struct]:
    return [entry for circle in range(10) for entry in character_class.structs(f"{label}{circle}")]


def _is_ready(entry: Struct) -> bool:
    """Whether a spell is still to be cast. A player's file says so in one field, and a creature's in another."""
    ready = entry.stated("Ready")
    return bool(entry.number("SpellFlags") & 1 if ready is None else ready)


def _names(entries: list[Struct]) -> list[str]:
    named = [
        (_METAMAGIC.get(each.number("SpellMetaMagic"), ""), ids().spells.get(each.number("Spell"))) for each in entries
    ]
    return [f"{metamagic} {name}".strip() for metamagic, name in named if name]
