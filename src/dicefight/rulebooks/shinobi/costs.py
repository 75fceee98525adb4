"""What things cost in chakra, stock and turns, and why a fighter cannot pay."""

from dicefight.core.engine.table import Table
from dicefight.core.text.words import counted
from dicefight.rulebooks.shinobi import laying, scopes
from dicefight.rulebooks.shinobi.actions import Action
from dicefight.rulebooks.shinobi.events import ChakraSpent, StockUsed, TurnGiven
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from dicefight.rulebooks.shinobi.state import Battle, Shinobi


def unusable(action: Action) -> str:
    """S5, S6, S17, S24, S30: why it cannot be done now."""
    fighter, technique = action.fighter, action.technique
    if not technique:
        return _barred(action)
    if fighter.stun and not technique.while_stunned:
        return f"{fighter.name} is stunned (S17)."
    if technique.needs_a_weapon and not (fighter.sheet.weapon_damage or fighter.sheet.weapon):
        return f"Kenjutsu needs a weapon, and {fighter.name}'s sheet has no weapon_damage (S6)."
    if (cost := action.cost) > fighter.cp:
        return f"{technique.name} costs {cost} CP, and {fighter.name} has {fighter.cp} (S5)."
    if technique.free and action.verb in ("defend", "guard") and fighter.has_defended_free:
        return f"{fighter.name} has used a free defence since their last turn (S24)."
    if (left := stock_left(fighter, technique)) is not None and left < action.times:
        return f"{fighter.name} has {left or 'no'} use{'' if left == 1 else 's'} of {technique.name} left (S30)."
    if turns := fighter.cooling.get(technique.name):
        return f"{technique.name} is ready again in {counted(turns, 'turn')} (S30)."
    if technique.only_against and action.against and not scopes.fits(technique.only_against, action.against.traits):
        return f"{technique.name} works only against {scopes.in_words(technique.only_against)} (S29)."
    return _barred(action)


def _barred(action: Action) -> str:
    """S32. Whoever cannot attack cannot strike in answer either."""
    for effect in action.fighter.effects:
        if effect.bars and (action.technique or effect.using):
            strikes = action.technique and action.verb in ("counter", "cover", "stop")
            traits = action.traits | {"attack"} if strikes else action.traits
            if action.fighter.applies(effect, traits - {"sneak"}, action.against.traits if action.against else None):
                return f"{action.fighter.name} is under {effect.name}, which bars that (S32)."
    return ""


def stock_left(fighter: Shinobi, technique: Jutsu) -> int | None:
    return technique.stock and max(0, technique.stock - fighter.used.get(technique.name, 0))


def pay(table: Table, battle: Battle, action: Action, bearer: Shinobi | None = None) -> None:
    """Pays for a technique, which then lays what it gives its own side."""
    fighter, technique = action.fighter, action.technique
    if not technique:
        return
    if cost := action.cost:
        fighter.cp = max(0, fighter.cp - cost)  # a ruling may have taken some since it was declared
        table.tell(ChakraSpent(fighter.name, technique.name, cost, fighter.cp))
    if technique.stock:
        fighter.used[technique.name] = fighter.used.get(technique.name, 0) + action.times
        table.tell(StockUsed(fighter.name, technique.name, stock_left(fighter, technique) or 0))
    if technique.cooldown:
        fighter.cooling[technique.name] = technique.cooldown + 1
    if technique.free and action.verb in ("defend", "guard"):
        fighter.has_defended_free = True
    laying.lay_on_own_side(table, battle, action, bearer)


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
