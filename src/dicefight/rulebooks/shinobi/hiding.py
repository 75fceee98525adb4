"""S34: hiding as a contest, and the sneak attack that it earns."""

from dicefight.core.engine.table import Table
from dicefight.rulebooks.shinobi import conditions, laying, rolls
from dicefight.rulebooks.shinobi.actions import Action
from dicefight.rulebooks.shinobi.events import Found
from dicefight.rulebooks.shinobi.state import Battle, Shinobi

CONTESTS = (("hide", "spot"), ("move_silently", "listen"))


def cannot_hide(fighter: Shinobi) -> str:
    """Why the fighter cannot try it without a jutsu."""
    if not fighter.options.hiding_contest:
        return "Without the house rule hiding_contest, only a jutsu hides (S24)."
    if "hidden" in fighter.marks:
        return f"{fighter.name} is hidden already."
    if fighter.concealments > fighter.total("hides"):
        return f"{fighter.name} cannot hide again in this fight, except by a jutsu or a tool (S34)."
    return ""


def keenest(battle: Battle, hider: Shinobi, skill: str) -> rolls.Check | None:
    """The roll of the opponent who is best placed to find them. The stunned find nobody."""
    seekers = [rolls.skill(Action(each, skill), skill) for each in battle.opponents(hider) if not each.stun]
    return max(seekers, key=lambda each: each.bonus, default=None)


def hide(table: Table, battle: Battle, action: Action) -> None:
    hider = action.fighter
    is_hidden = not battle.options.hiding_contest or all(_wins(table, battle, action, *each) for each in CONTESTS)
    laying.spend_one_roll_effects(table, action)
    if is_hidden:
        hider.concealments += 0 if action.technique else 1
        conditions.mark(table, hider, "hidden")


def _wins(table: Table, battle: Battle, action: Action, own_skill: str, their_skill: str) -> bool:
    if seeking := keenest(battle, action.fighter, their_skill):
        with table.needing(seeking.fighter):
            check = rolls.skill(action, own_skill)
            if rolls.contest(table, seeking, check, check.roll(table)).won:
                table.tell(Found(action.fighter.name, seeking.fighter.name))
                return False
    return True


def may_sneak(fighter: Shinobi) -> bool:
    if "hidden" not in fighter.marks or not fighter.options.hiding_contest:
        return False
    return not any(each.bars and "sneak" in each.using for each in fighter.effects)
