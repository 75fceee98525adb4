"""N1 to N3, N12: the order of turns, a turn, and the end of the fight."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import is_

from dicefight.core.engine.initiative import is_caught_off_guard, next_in_round, settle_order
from dicefight.core.engine.table import Dropped, Table
from dicefight.core.errors import IllegalMoveError
from dicefight.core.moves.offers import Move, Offer
from dicefight.core.story.events import Modifier
from dicefight.rulebooks.nwn import actions, effects, offers
from dicefight.rulebooks.nwn.attacks import attack
from dicefight.rulebooks.nwn.conditions import FOR_ONE_TURN
from dicefight.rulebooks.nwn.events import Moved, TurnLost
from dicefight.rulebooks.nwn.magic import summons
from dicefight.rulebooks.nwn.magic.casting import cast
from dicefight.rulebooks.nwn.magic.spells import REACH
from dicefight.rulebooks.nwn.modifiers import total_check
from dicefight.rulebooks.nwn.saves import fail_saves
from dicefight.rulebooks.nwn.state import Character, Combat, Effect

_ACTIONS: Mapping[str, Callable[[Table, Combat, Character, Move], object]] = {
    "attack": attack,
    "shoot": attack,
    "cast": cast,
    "favour": actions.invoke,
    "divine-shield": actions.invoke,
    "lay-on-hands": actions.lay_on_hands,
    "drink": actions.drink,
    "pickup": actions.pick_up,
    "persuade": actions.persuade,
    "coup": actions.coup,
}
_CONFUSION_DC = 15


def turn(table: Table, combat: Combat) -> None:
    if combat.teams_left < 2:
        conclude(table, combat)
        return
    summons.dismiss_the_ownerless(table, combat)
    if settle_order(table, combat, "N1", _initiative):
        return
    round_before, fighter = combat.round, next_in_round(table, combat)
    if combat.round != round_before:
        begin_round(table, combat)
    effects.expire(table, combat, fighter.name)
    if fighter.in_fight:
        # N21: only a dodge that was spent before this turn comes back with its end.
        regained = not fighter.epic_dodge and "epic dodge" in fighter.sheet.standard_feats
        with table.needing(fighter):
            if not (is_caught_off_guard(table, fighter) or loses_turn(table, combat, fighter)):
                take_turn(table, combat, fighter)
        fighter.epic_dodge |= regained


def _initiative(fighter: Character) -> list[Modifier]:
    return total_check(fighter, "initiative").modifiers


def begin_round(table: Table, combat: Combat) -> None:
    effects.expire(table, combat, "")
    for fighter in combat.fighters:
        fighter.moved, fighter.acted = 0, False


def _costs_one_turn(effect: Effect) -> bool:
    return effect.name in FOR_ONE_TURN and not effect.until


def loses_turn(table: Table, combat: Combat, fighter: Character) -> bool:
    """N24, N28, and the conditions that spells lay."""
    if not fighter.effects:
        return False
    cause = fighter.disabled
    if (
        not cause
        and fighter.has("confused")
        and not table.roll(fighter, "against confusion", (), "N17", _CONFUSION_DC).passed
    ):
        cause = "confused"
    if not cause:
        return False
    table.tell(TurnLost(fighter.name, cause))
    effects.lift(table, fighter, _costs_one_turn)
    for hold in [effect for effect in fighter.effects if effect.save]:
        if not fail_saves(table, [fighter], hold.save, hold.dc):
            effects.lift(table, fighter, partial(is_, hold))
    if all(any(e.condition.loses_turns and not _costs_one_turn(e) for e in each.effects) for each in combat.standing()):
        # With nobody able to act, the rounds would run on with no chance to yield or to make a ruling.
        table.ask(fighter, "turn", lambda: [Offer("pass", (), "nobody can act")])
    return True


def take_turn(table: Table, combat: Combat, fighter: Character) -> None:
    """N3: movement comes first. An action, a pass or going past one's speed ends the turn."""
    while (move := table.ask(fighter, "turn", lambda: offers.turn(combat, fighter))).verb != "pass":
        if move.verb in _ACTIONS:
            fighter.acted = True
            _ACTIONS[move.verb](table, combat, fighter, move)
            if combat.options.move_after:
                move_after(table, combat, fighter)
            return
        if move.verb == "drop":
            effects.lay(table, combat, fighter, Effect("disarmed"), "N25")
        elif go(table, fighter, destination(combat, fighter, move)):
            return


def move_after(table: Table, combat: Combat, fighter: Character) -> None:
    """R11: the feet that are left of one's speed may be used after the action."""
    while fighter.in_fight and fighter.walk_left and not fighter.disabled and combat.teams_left > 1:
        move = table.ask(fighter, "turn", lambda: offers.after_action(combat, fighter))
        if move.verb == "pass":
            return
        go(table, fighter, destination(combat, fighter, move))


def destination(combat: Combat, fighter: Character, move: Move) -> int:
    """N2."""
    if move.verb == "move":
        return move.number("position")
    other = combat.named(move.one("target"))
    away = -1 if other.position > fighter.position else 1
    if move.verb == "retreat":
        return fighter.position + away * move.number("feet")
    most = move.number("feet") if move.has("feet") else fighter.walk_left
    return fighter.position - away * min(most, max(0, fighter.distance(other) - REACH))


def go(table: Table, fighter: Character, position: int) -> bool:
    """N3: whether that has taken them past their speed."""
    if (feet := abs(position - fighter.position)) > fighter.feet_left:
        raise IllegalMoveError(f"That is {feet} feet, and {fighter.name} can go {fighter.feet_left} more this turn.")
    fighter.moved += feet
    ran = fighter.moved > fighter.speed
    table.tell(Moved(fighter.name, fighter.position, position, ran))
    fighter.position = position
    return ran


def conclude(table: Table, combat: Combat) -> None:
    """N12: whoever landed the last hit first decides the fate of those who lie unconscious."""
    combat.decided = True
    victor = next((each for each in combat.standing() if each.name == combat.last_hitter), None)
    if victor and combat.options.lethal:
        with table.needing(victor):
            while combat.fallen_opponents(victor):
                if (move := table.ask(victor, "mercy", partial(offers.mercy, combat, victor))).verb == "spare":
                    break
                actions.coup(table, combat, victor, move)
    table.finish(combat, "defeat", combat.survivor, "N12")


def review(table: Table, combat: Combat, outcome: str) -> None:
    if combat.decided and combat.teams_left > 1:  # a ruling has brought someone back
        combat.decided = False
        raise Dropped
    if combat.teams_left < (1 if combat.decided else 2):
        table.finish(combat, outcome, combat.survivor)
