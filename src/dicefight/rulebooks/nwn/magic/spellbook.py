"""N13: which spells a fighter has left to cast, and using one up."""

from dicefight.rulebooks.nwn.magic.spells import Spell
from dicefight.rulebooks.nwn.state import Character, Combat


def free_slot(caster: Character, spell: Spell, metamagic: bool = False) -> int | None:
    """The lowest circle that is high enough for a known spell, and has a slot left."""
    lowest = spell.circle_for(caster.sheet.classes) + metamagic
    return next((circle for circle in range(lowest, len(caster.slots)) if caster.slots[circle]), None)


def castable(combat: Combat, caster: Character) -> list[str]:
    """The name of each prepared spell, and of each known one that there is a slot for."""
    known = (name for name in caster.known if free_slot(caster, combat.spell(caster, name)) is not None)
    return list(dict.fromkeys([*caster.spells, *known]))


def prepared_metamagic(name: str, spell: Spell) -> str:
    """The `extended` in `extended haste`."""
    return name.removesuffix(spell.name).strip()


def spend(combat: Combat, caster: Character, name: str, metamagic: bool = False) -> None:
    """Uses up a prepared casting if there is one, and otherwise a slot. A ruling may have taken both meanwhile."""
    if name in caster.spells and not metamagic:
        caster.spells.remove(name)
    elif name in caster.known and (circle := free_slot(caster, combat.spell(caster, name), metamagic)) is not None:
        caster.slots[circle] -= 1


def unable(caster: Character, metamagic: str = "") -> str:
    """Why a condition stops them from casting with that metamagic, or nothing."""
    if not caster.effects:
        return ""
    voiceless = "" if metamagic == "silent" else caster.hindered("speak")
    bound = "" if metamagic == "still" else caster.hindered("gesture")
    return caster.hindered("cast") or voiceless or bound
