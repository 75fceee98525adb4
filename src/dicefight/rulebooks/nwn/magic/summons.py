"""N17: the creatures that spells bring into the fight."""

from itertools import count

from dicefight.core import limits
from dicefight.core.engine.table import Table
from dicefight.core.text.names import REFEREE
from dicefight.core.text.words import fold
from dicefight.rulebooks.nwn.checks import SAVES
from dicefight.rulebooks.nwn.entry import enter
from dicefight.rulebooks.nwn.events import Summoned
from dicefight.rulebooks.nwn.hits import fall
from dicefight.rulebooks.nwn.magic.spells import Spell
from dicefight.rulebooks.nwn.sheet import NwnSheet
from dicefight.rulebooks.nwn.state import Character, Combat, Effect


def why_not(combat: Combat, caster: Character, spell: Spell) -> str:
    if caster.owner:
        return "A summon cannot have summons of its own."
    if not _earlier(combat, caster, spell) and sum(bool(each.owner) for each in combat.fighters) >= limits.SUMMONS:
        return f"A fight has at most {limits.SUMMONS} summons."
    return ""


def summon(table: Table, combat: Combat, caster: Character, spell: Spell, position: int, rounds: int) -> None:
    """Brings a creature in. A caster has one summoned creature at a time, and it acts straight after them."""
    for other in combat.fighters:
        if other.owner == caster.name and other.in_fight and other.has("summoned"):
            fall(table, other, "gone", "N17")
    if earlier := _earlier(combat, caster, spell):
        creature = enter(earlier.sheet, [caster.sheet], combat.options)
        combat.fighters[combat.fighters.index(earlier)] = creature
    else:
        creature = enter(_sheet(combat, caster, spell), [caster.sheet], combat.options)
        combat.add_summon(creature)
    creature.position = position
    creature.effects = [Effect("summoned", spell.name, combat.rounds_from_now(rounds) if rounds else None)]
    table.tell(Summoned(caster.name, creature.name, rounds))


def dismiss_the_ownerless(table: Table, combat: Combat) -> None:
    for fighter in combat.fighters:
        if fighter.owner and fighter.in_fight and not combat.named(fighter.owner).in_fight:
            fall(table, fighter, "gone", "N17")


def _earlier(combat: Combat, caster: Character, spell: Spell) -> Character | None:
    """The creature that this caster's spell brought before. It comes back afresh, and keeps its name and seat."""
    own = (each for each in combat.fighters if each.owner == caster.name)
    return next((each for each in own if each.sheet.race == _kind(caster, spell)), None)


def _kind(caster: Character, spell: Spell) -> str:
    return fold(f"{spell.summons} of circle {spell.circle_for(caster.sheet.classes)}")


def _sheet(combat: Combat, caster: Character, spell: Spell) -> NwnSheet:
    """Makes a summon's sheet. A creature's numbers follow from the spell's circle alone."""
    taken = {fold(name) for name in (*(f.name for f in combat.fighters), *(s["name"] for s in combat.latecomers))}
    taken.add(fold(REFEREE))
    creature = spell.summons[0].upper() + spell.summons[1:]
    names = (creature if number == 1 else f"{creature} {number}" for number in count(1))
    circle = spell.circle_for(caster.sheet.classes)
    return NwnSheet.model_validate(
        {
            "name": next(name for name in names if fold(name) not in taken),
            "summon_of": caster.name,
            "race": _kind(caster, spell),
            "str": 12 + 2 * circle,
            "dex": 12 + circle,
            "hit_limit": 1 + circle // 2,
            **dict.fromkeys(SAVES, 1 + circle),
        }
    )
