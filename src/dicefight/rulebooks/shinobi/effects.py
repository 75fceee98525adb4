"""S3: what time does to pools, buffs, conditions and what hits leave behind."""

from dicefight.core.dice.notation import notation
from dicefight.core.engine.table import Table
from dicefight.rulebooks.shinobi import conditions, events, hits
from dicefight.rulebooks.shinobi.state import Battle, Effect, Shinobi


def end(table: Table, bearer: Shinobi, effect: Effect) -> None:
    bearer.effects.remove(effect)
    if bearer.in_fight:
        table.tell(events.WoreOff(bearer.name, effect.name))


def _buffs_by(battle: Battle, user: Shinobi) -> list[tuple[Shinobi, Effect]]:
    return [(bearer, effect) for bearer in battle.fighters for effect in bearer.effects if effect.user == user.name]


def count_down_buffs(table: Table, battle: Battle, user: Shinobi) -> None:
    """Counts buffs down at the user's place in the order, even once they are out, so that a buff on a teammate still
    runs out.
    """
    for bearer, buff in _buffs_by(battle, user):
        if buff.rounds is not None:
            buff.rounds -= 1
        if buff.rounds == 0 or (buff.upkeep and not user.in_fight):
            end(table, bearer, buff)


def regenerate(table: Table, fighter: Shinobi) -> None:
    hp = min(fighter.sheet.hp_regen, fighter.hp_pool - fighter.hp)
    cp = min(fighter.sheet.cp_regen, fighter.cp_pool - fighter.cp)
    if hp or cp:
        fighter.hp, fighter.cp = fighter.hp + hp, fighter.cp + cp
        table.tell(events.Restored(fighter.name, hp, cp))


def pay_upkeep(table: Table, battle: Battle, user: Shinobi) -> None:
    for bearer, buff in _buffs_by(battle, user):
        if buff.upkeep > user.cp or (buff.upkeep and not bearer.in_fight):
            end(table, bearer, buff)
        elif buff.upkeep:
            user.cp -= buff.upkeep
            table.tell(events.ChakraSpent(user.name, buff.name, buff.upkeep, user.cp, upkeep=True))


def suffer_ongoing(table: Table, battle: Battle, fighter: Shinobi) -> None:
    """Deals ongoing damage.

    It is already past the armour, and is no hit: DR does not lessen it, and it frees nobody.
    """
    for effect in list(fighter.effects):
        if effect.ongoing and fighter.in_fight:
            tally = table.tally(fighter, f"damage from {effect.name}", notation(effect.ongoing), "S3")
            hits.hurt(table, battle, fighter, [(effect.name, tally.total)])
            hits.fell(table, battle, [fighter])


def count_turn(fighter: Shinobi) -> None:
    """What counts its bearer's turns is counted as one begins, and lasts to the end of the last."""
    for condition, rounds in fighter.marks.items():
        fighter.marks[condition] = rounds and rounds - 1
    for effect in fighter.effects:
        if effect.rounds and not effect.user:
            effect.rounds -= 1


def expire(table: Table, fighter: Shinobi) -> None:
    for condition in [each for each, rounds in fighter.marks.items() if rounds == 0]:
        conditions.unmark(table, fighter, condition)
    for effect in [each for each in fighter.effects if each.rounds == 0]:
        end(table, fighter, effect)
