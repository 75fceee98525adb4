"""Laying and lifting conditions and lingering spells."""

from collections.abc import Callable, Collection

from dicefight.core.table import Table
from dicefight.rulebooks.nwn.events import Affected, Lifted, Warded
from dicefight.rulebooks.nwn.state import Character, Combat, Effect


def lay(table: Table, combat: Combat, fighter: Character, effect: Effect, rule: str, rounds: int = 0) -> None:
    """Nothing stacks with itself: the new takes the place of the old."""
    if rounds:
        effect.until = combat.rounds_from_now(rounds)
    fighter.effects = [each for each in fighter.effects if (each.name, each.spell) != (effect.name, effect.spell)]
    fighter.effects.append(effect)
    table.tell(Affected(fighter.name, effect.name, rule, rounds))


def lift(table: Table, fighter: Character, ending: Callable[[Effect], object]) -> bool:
    """Whether anything was lifted."""
    if not (ended := [effect.name for effect in fighter.effects if ending(effect)]):
        return False
    fighter.effects = [effect for effect in fighter.effects if not ending(effect)]
    for name in dict.fromkeys(ended):
        if fighter.in_fight and not fighter.has(name):
            table.tell(Lifted(fighter.name, name))
    return True


def use(table: Table, fighter: Character, effect: Effect) -> None:
    effect.uses -= 1
    if not effect.uses:
        lift(table, fighter, lambda each: each is effect)


def expire(table: Table, combat: Combat, place: str) -> None:
    for fighter in combat.fighters:
        if fighter.effects:
            lift(table, fighter, lambda e: e.until and e.until.place == place and e.until.round <= combat.round)


def break_cover(table: Table, fighter: Character) -> None:
    if fighter.effects:
        lift(table, fighter, lambda effect: effect.fragile)


def warded(table: Table, fighter: Character, kinds: Collection[str], circle: int = 0) -> bool:
    """A ward that cannot be used up is tried before one that can."""
    wards = [each for each in fighter.effects if circle <= each.up_to and any(kind in kinds for kind in each.wards)]
    if not wards:
        return False
    ward = min(wards, key=lambda each: each.uses)
    table.tell(Warded(fighter.name, ward.name))
    if ward.uses:
        use(table, fighter, ward)
    return True
