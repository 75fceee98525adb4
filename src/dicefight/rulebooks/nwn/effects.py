"""Laying and lifting conditions and lingering spells."""

from collections.abc import Callable, Collection, Iterable

from dicefight.core.engine.table import Table
from dicefight.rulebooks.nwn.events import Affected, Fell, Lifted, Warded
from dicefight.rulebooks.nwn.state import Character, Combat, Effect


def lay(table: Table, combat: Combat, fighter: Character, effect: Effect, rule: str, rounds: int = 0) -> None:
    """Lays an effect on a fighter. Nothing stacks with itself: the new takes the place of the old."""
    if immune(table, fighter, [effect.name]):
        return
    if rounds:
        effect.until = combat.rounds_from_now(rounds)
    fighter.effects = [each for each in fighter.effects if not _is_same(each, effect)]
    fighter.effects.append(effect)
    table.tell(Affected(fighter.name, effect.name, rule, rounds))


def _is_same(one: Effect, other: Effect) -> bool:
    return one.spell == other.spell and (bool(one.spell) or one.name == other.name)


def lift(table: Table, fighter: Character, ending: Callable[[Effect], object]) -> bool:
    """Whether anything was lifted."""
    if not (ended := [effect.name for effect in fighter.effects if ending(effect)]):
        return False
    fighter.effects = [effect for effect in fighter.effects if not ending(effect)]
    if "summoned" in ended and fighter.owner and fighter.in_fight:
        fighter.fallen = "gone"
        table.tell(Fell(fighter.name, fighter.fallen, "N17"))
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


def immune(table: Table, fighter: Character, words: Iterable[str]) -> bool:
    """Whether their sheet makes them immune to any of these kinds or conditions, which is then told."""
    if not fighter.sheet.immunities or fighter.sheet.immune_to.isdisjoint(words):
        return False
    table.tell(Warded(fighter.name, "immunity"))
    return True


def warded(table: Table, fighter: Character, kinds: Collection[str], circle: int = 0) -> bool:
    """Whether a ward stops it.

    A ward that cannot be used up is tried before one that can. A limit of circle 9 is no limit.
    """
    wards = [
        each for each in fighter.effects if min(circle, 9) <= each.up_to and any(kind in kinds for kind in each.wards)
    ]
    if not wards:
        return False
    ward = min(wards, key=lambda each: each.uses + each.absorbs)
    table.tell(Warded(fighter.name, ward.name))
    if ward.uses:
        use(table, fighter, ward)
    elif ward.absorbs:
        ward.absorbs -= circle
        if ward.absorbs <= 0:
            lift(table, fighter, lambda each: each is ward)
    return True
