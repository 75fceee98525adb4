"""S2 to S4, S23, S24: the order of turns, a turn, and the end of the fight."""

from dicefight.core.dice.notation import notation
from dicefight.core.engine.initiative import is_caught_off_guard, next_in_round, settle_order
from dicefight.core.engine.table import Question, Table
from dicefight.core.moves.offers import Move
from dicefight.core.story.events import Modifier
from dicefight.rulebooks.shinobi import conditions, costs, effects, events, hiding, laying, techniques
from dicefight.rulebooks.shinobi.actions import Action
from dicefight.rulebooks.shinobi.attacks import attack
from dicefight.rulebooks.shinobi.escapes import escape
from dicefight.rulebooks.shinobi.state import Battle, Shinobi
from dicefight.rulebooks.shinobi.turn_offers import Turn, on_a_turn


def turn(table: Table, battle: Battle) -> None:
    if battle.teams_left < 2:
        table.finish(battle, "defeat", battle.survivor, "S4")
        return
    if settle_order(table, battle, "S2", _initiative, rolled=battle.options.rolled_initiative):
        return
    fighter = next_in_round(table, battle)
    if not fighter.in_fight:
        effects.count_down_buffs(table, battle, fighter)
        return
    with table.needing(fighter):
        if _begin_turn(table, battle, fighter) and not is_caught_off_guard(table, fighter):
            _take_turn(table, Turn(battle, fighter))
    if fighter.in_fight and not battle.result:
        effects.expire(table, fighter)


def _initiative(fighter: Shinobi) -> list[Modifier]:
    return fighter.best("dex") + fighter.best("initiative") + fighter.ruled_bonuses("initiative")


def _begin_turn(table: Table, battle: Battle, fighter: Shinobi) -> bool:
    """S3: whether there is a turn to take."""
    fighter.has_helped = fighter.has_defended_free = False
    if "groggy" in fighter.marks and fighter.marks["groggy"] is None:  # a ruling's own duration stands
        conditions.unmark(table, fighter, "groggy")
    effects.count_turn(table, fighter)
    effects.count_down_buffs(table, battle, fighter)
    effects.regenerate(table, fighter)
    effects.pay_upkeep(table, battle, fighter)
    effects.suffer_ongoing(table, battle, fighter)
    if fighter.in_fight:
        effects.resist(table, fighter)
    if fighter.stun:
        conditions.try_stun(table, fighter, fighter.stun)
    spent = "turn-spent" in fighter.marks
    if spent and not fighter.marks["turn-spent"]:
        del fighter.marks["turn-spent"]
    if fighter.in_fight and (spent or (fighter.stun and not Turn(battle, fighter).has_a_move)):
        table.tell(events.TurnLost(fighter.name, "stunned" if fighter.stun else "turn-spent"))
        return False
    return fighter.in_fight


def _take_turn(table: Table, turn: Turn) -> None:
    battle, fighter = turn.battle, turn.fighter
    while fighter.in_fight and battle.teams_left > 1 and turn.has_a_move:
        if isinstance(move := table.wait([Question(fighter, "turn", turn.offers, about=turn)]), Move):
            stun, jutsu = fighter.stun, techniques.named(battle, fighter, move)
            free = move.verb == "summon" or bool(jutsu and jutsu.free)
            turn.free_action &= not free
            if move.has("stacked"):
                costs.give_turn(table, fighter, "S23")
            _act(table, battle, fighter, move)
            if not (free or move.has("stacked") or move.verb == "release") or fighter.stun is not stun:
                return


def _act(table: Table, battle: Battle, fighter: Shinobi, move: Move) -> None:
    match move.verb:
        case "attack":
            attack(table, battle, fighter, move)
        case "escape":
            escape(table, battle, fighter, move)
        case "use":
            _use(table, battle, fighter, move)
        case "summon":
            conditions.summon(table, battle, battle.named(move.one("summon")))
        case "hide":
            hiding.hide(table, battle, Action(fighter, "hide"))
        case "release":
            effects.release(table, battle, fighter, move.one("buff"))
        case "stack":
            conditions.mark(table, fighter, "stacked")


def _use(table: Table, battle: Battle, user: Shinobi, move: Move) -> None:
    """S24."""
    action, target = techniques.declared(battle, move), battle.named(move.one("target"))
    jutsu = action.technique
    assert jutsu
    action.verb = on_a_turn(jutsu)
    costs.pay(table, battle, action, None if action.verb == "hide" else target)
    if action.verb == "hide":
        hiding.hide(table, battle, action)
    elif action.verb == "heal" and jutsu.damage:
        with table.needing(target):
            dice, purpose = notation(jutsu.damage), f"healing for {jutsu.name}"
            rolled = sum(table.tally(user, purpose, dice, "S24").total for _ in range(action.strength))
            healed = max(0, min(rolled + action.total("healing"), target.hp_pool - target.hp))
            target.hp += healed
            table.tell(events.Restored(target.name, healed, jutsu=jutsu.name))
            laying.spend_one_roll_effects(table, action)
    if jutsu.note:
        table.tell(events.Noted(jutsu.name, target.name, jutsu.note))


def review(table: Table, battle: Battle, outcome: str) -> None:
    conditions.dismiss_summons(table, battle)
    if battle.teams_left < 2:
        table.finish(battle, outcome, battle.survivor)
