"""S3: what time does to pools, buffs, conditions and what hits leave behind."""

from dicefight.core.dice.notation import notation
from dicefight.core.engine.table import Table
from dicefight.rulebooks.shinobi import conditions, events, hits
from dicefight.rulebooks.shinobi.clauses import NEXT_TURN
from dicefight.rulebooks.shinobi.laying import end, end_all
from dicefight.rulebooks.shinobi.state import Battle, Effect, Shinobi


def _buffs_by(battle: Battle, user: Shinobi) -> list[tuple[Shinobi, Effect]]:
    return [(bearer, effect) for bearer in battle.fighters for effect in bearer.effects if effect.user == user.name]


def count_down_buffs(table: Table, battle: Battle, user: Shinobi) -> None:
    """Counts buffs down at the user's place in the order, even once they are out, so that a buff on a teammate still
    runs out.
    """
    for bearer, buff in _buffs_by(battle, user):
        if buff.rounds is not None:
            buff.rounds -= 1
        if buff.rounds == 0:
            end(table, bearer, buff)
    for name in [buff.name for _, buff in _buffs_by(battle, user) if buff.upkeep and not user.in_fight]:
        release(table, battle, user, name)


def releasable(battle: Battle, user: Shinobi) -> list[str]:
    return list(dict.fromkeys(buff.name for _, buff in _buffs_by(battle, user)))


def release(table: Table, battle: Battle, user: Shinobi, name: str) -> None:
    """S24: ends a buff of the user's, on everyone who bears it."""
    for bearer, buff in _buffs_by(battle, user):
        if buff.name == name:
            end(table, bearer, buff)


def regenerate(table: Table, fighter: Shinobi) -> None:
    hp = min(max(0, fighter.total("hp_regen")), fighter.hp_pool - fighter.hp)
    cp = min(max(0, fighter.total("cp_regen")), fighter.cp_pool - fighter.cp)
    if hp or cp:
        fighter.hp, fighter.cp = fighter.hp + hp, fighter.cp + cp
        table.tell(events.Restored(fighter.name, hp, cp))


def pay_upkeep(table: Table, battle: Battle, user: Shinobi) -> None:
    for bearer, buff in _buffs_by(battle, user):
        if buff.upkeep > user.cp or (buff.upkeep and not bearer.in_fight):
            _let_lapse(table, battle, user, bearer, buff.name)
        elif buff.upkeep:
            user.cp -= buff.upkeep
            table.tell(events.ChakraSpent(user.name, buff.name, buff.upkeep, user.cp, upkeep=True))


def _let_lapse(table: Table, battle: Battle, user: Shinobi, bearer: Shinobi, name: str) -> None:
    """Ends a buff whose upkeep is not paid. Where it is being paid for another bearer, it goes on there."""
    paid_for = [each for each, buff in _buffs_by(battle, user) if buff.name == name and buff.upkeep]
    for each, buff in _buffs_by(battle, user):
        if buff.name == name and (each is bearer or each not in paid_for):
            end(table, each, buff)


def resist(table: Table, fighter: Shinobi) -> None:
    """S32: one roll against each jutsu that can be shaken off."""
    for name, effect in {each.name: each for each in fighter.effects if each.resisted_by and each.dc}.items():
        modifiers = fighter.best(*effect.resisted_by) + fighter.ruled_bonuses("checks")
        if table.roll(fighter, f"against {name}", modifiers, "S32", effect.dc).passed:
            end_all(table, fighter, name)


def suffer_ongoing(table: Table, battle: Battle, fighter: Shinobi) -> None:
    """Deals ongoing damage.

    It is already past the armour, and is no hit: DR does not lessen it, and it frees nobody.
    """
    for effect in list(fighter.effects):
        if effect.ongoing and fighter.in_fight:
            tally = table.tally(fighter, f"damage from {effect.name}", notation(effect.ongoing), "S3")
            hits.hurt(table, battle, fighter, effect.name, tally.total)
            hits.fell(table, battle, [fighter])


def count_turn(table: Table, fighter: Shinobi) -> None:
    """What counts its bearer's turns is counted as one begins, and lasts to the end of the last."""
    for condition, rounds in fighter.marks.items():
        fighter.marks[condition] = rounds and rounds - 1
    for effect in fighter.effects:
        if effect.rounds and not effect.user:
            effect.rounds -= 1
    for effect in [each for each in fighter.effects if each.until == NEXT_TURN]:
        end(table, fighter, effect)
    fighter.cooling = {name: turns - 1 for name, turns in fighter.cooling.items() if turns > 1}


def expire(table: Table, fighter: Shinobi) -> None:
    for condition in [each for each, rounds in fighter.marks.items() if rounds == 0]:
        conditions.unmark(table, fighter, condition)
    for effect in [each for each in fighter.effects if each.rounds == 0]:
        end(table, fighter, effect)
