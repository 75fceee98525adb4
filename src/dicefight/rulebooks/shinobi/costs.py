"""What things cost in chakra and turns, and why a fighter cannot pay."""

from dicefight.core.engine.table import Table
from dicefight.rulebooks.shinobi.events import ChakraSpent, TurnGiven
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from dicefight.rulebooks.shinobi.state import Shinobi


def unusable(fighter: Shinobi, technique: Jutsu) -> str:
    """S5, S6, S17, S24: why it cannot be used now, whatever for."""
    if fighter.stun and not technique.while_stunned:
        return f"{fighter.name} is stunned (S17)."
    if technique.type == "kenjutsu" and not fighter.sheet.weapon_damage:
        return f"Kenjutsu needs a weapon, and {fighter.name}'s sheet has no weapon_damage (S6)."
    if technique.cp > fighter.cp:
        return f"{technique.name} costs {technique.cp} CP, and {fighter.name} has {fighter.cp} (S5)."
    if technique.use == "defence" and technique.free and fighter.has_defended_free:
        return f"{fighter.name} has used a free defence since their last turn (S24)."
    return ""


def pay(table: Table, fighter: Shinobi, technique: Jutsu | None) -> None:
    if technique and technique.cp:
        fighter.cp = max(0, fighter.cp - technique.cp)  # a ruling may have taken some since it was declared
        table.tell(ChakraSpent(fighter.name, technique.name, technique.cp, fighter.cp))
    if technique and technique.use == "defence" and technique.free:
        fighter.has_defended_free = True


def give_turn(table: Table, fighter: Shinobi, rule: str, *, may_be_stacked: bool = True) -> None:
    """S14."""
    stacked = may_be_stacked and "stacked" in fighter.marks
    if stacked:
        del fighter.marks["stacked"]
    else:
        fighter.marks.setdefault("turn-spent", None)
    table.tell(TurnGiven(fighter.name, stacked, rule))


def turn_to_give(fighter: Shinobi) -> str:
    return "the stacked turn" if "stacked" in fighter.marks else "the next turn"


def guard_costs_turn(jutsu: Jutsu | None) -> bool:
    """S20."""
    return not (jutsu and (jutsu.free or jutsu.keeps_turn))
