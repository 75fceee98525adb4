"""Conditions come and go: marks, stuns, and leaving the fight."""

from dicefight.core.engine.table import Table
from dicefight.rulebooks.shinobi import events
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from dicefight.rulebooks.shinobi.state import Battle, Shinobi, Stun

MARKS = ("groggy", "hidden", "stacked", "turn-spent", "wounded")
_UNCONSCIOUS_DC = 5  # S17
_RESISTED_BY = {"physical": ("str", "dex", "con"), "neural": ("con", "str", "cha")}  # S18


def mark(table: Table, fighter: Shinobi, condition: str, rounds: int | None = None) -> None:
    if condition not in fighter.marks:
        table.tell(events.Marked(fighter.name, condition))
    fighter.marks[condition] = rounds


def unmark(table: Table, fighter: Shinobi, condition: str) -> None:
    if condition in fighter.marks:
        del fighter.marks[condition]
        table.tell(events.WoreOff(fighter.name, condition))


def stun(table: Table, fighter: Shinobi, laid: Stun) -> None:
    fighter.stun = laid
    table.tell(events.Stunned(fighter.name, laid.kind, laid.rounds, laid.dc))


def free(table: Table, fighter: Shinobi, rule: str) -> None:
    ended, fighter.stun = fighter.stun, None
    table.tell(events.Freed(fighter.name, rule))
    if ended and ended.kind == "unconscious":
        mark(table, fighter, "groggy")


def stun_or_free(table: Table, target: Shinobi, technique: Jutsu, total: int, stuns: bool) -> None:
    """S17, S19: what a technique that has landed does about stuns. `total` is its user's first."""
    held = target.stun
    if held and technique.damaging:
        if not (held.holds or technique.keeps_stun):
            free(table, target, "S19")
    elif held and technique.stun and stuns:
        held.rounds += technique.stun_rounds
        table.tell(events.Stunned(target.name, held.kind, held.rounds, held.dc, lengthened=True))
    elif technique.stun and stuns:
        dc = total + (_UNCONSCIOUS_DC if technique.stun == "unconscious" else 0)
        stun(table, target, Stun(technique.stun, technique.stun_rounds, dc, technique.stun_holds))


def try_stun(table: Table, fighter: Shinobi, held: Stun) -> None:
    """S18."""
    if held.tried:
        held.rounds -= 1
    held.tried = True
    if held.rounds <= 0:
        free(table, fighter, "S18")
    elif held.dc is not None:
        stats = _RESISTED_BY.get(held.kind, ("int", "wis", "cha"))
        roll = table.roll(
            fighter, "against the stun", fighter.best(*stats) + fighter.ruled_bonuses("checks"), "S18", held.dc
        )
        if not roll.passed:
            held.dc -= 1
        elif fighter.stun is held:  # a ruling may have come while the die was awaited
            free(table, fighter, "S18")


def leave(table: Table, battle: Battle, fighter: Shinobi, how: str) -> None:
    fighter.gone, fighter.stun = how, None
    table.tell(events.Left(fighter.name, how))
    dismiss_summons(table, battle)


def dismiss_summons(table: Table, battle: Battle) -> None:
    """Dismisses the summons of an owner who has gone."""
    for summon in battle.fighters:
        if summon.owner and summon.in_fight and not battle.named(summon.owner).in_fight:
            leave(table, battle, summon, "absent")


def summon(table: Table, battle: Battle, called: Shinobi) -> None:
    """S24: its place is after its owner, and after those that the owner called before."""
    called.gone = ""
    if called.name not in battle.order:
        family = [at for at, name in enumerate(battle.order) if called.owner in (name, battle.named(name).owner)]
        battle.order.insert(family[-1] + 1, called.name)
    table.tell(events.Summoned(called.name, called.owner))
