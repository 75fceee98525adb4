"""S2 to S4, S23, S24: the order of turns, a turn, and the end of the fight."""

from dicefight.core.dice.notation import notation
from dicefight.core.engine.initiative import is_caught_off_guard, next_in_round, settle_order
from dicefight.core.engine.table import Question, Table
from dicefight.core.moves.offers import Move
from dicefight.rulebooks.shinobi import conditions, costs, effects, events, hits, techniques
from dicefight.rulebooks.shinobi.attacks import attack
from dicefight.rulebooks.shinobi.escapes import escape
from dicefight.rulebooks.shinobi.state import Battle, Effect, Shinobi
from dicefight.rulebooks.shinobi.turn_offers import Turn


def turn(table: Table, battle: Battle) -> None:
    if battle.teams_left < 2:
        table.finish(battle, "defeat", battle.survivor, "S4")
        return
    if settle_order(table, battle, "S2", lambda each: each.best("dex") + each.ruled_bonuses("initiative")):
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


def _begin_turn(table: Table, battle: Battle, fighter: Shinobi) -> bool:
    """S3: whether there is a turn to take."""
    fighter.has_helped = fighter.has_defended_free = False
    if "groggy" in fighter.marks and fighter.marks["groggy"] is None:  # a ruling's own duration stands
        conditions.unmark(table, fighter, "groggy")
    effects.count_turn(fighter)
    effects.count_down_buffs(table, battle, fighter)
    effects.regenerate(table, fighter)
    effects.pay_upkeep(table, battle, fighter)
    effects.suffer_ongoing(table, battle, fighter)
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
            if not (free or move.has("stacked")) or fighter.stun is not stun:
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
        case "stack":
            conditions.mark(table, fighter, "stacked")


def _use(table: Table, battle: Battle, user: Shinobi, move: Move) -> None:
    """S24."""
    jutsu, target = techniques.named(battle, user, move), battle.named(move.one("target"))
    assert jutsu
    costs.pay(table, user, jutsu)
    if jutsu.use == "buff":
        hits.lay(table, target, Effect(jutsu.name, dict(jutsu.grants), jutsu.rounds, user.name, jutsu.upkeep))
    elif jutsu.use == "hide":
        conditions.mark(table, user, "hidden")
    elif jutsu.damage:
        with table.needing(target):
            rolled = table.tally(user, f"healing for {jutsu.name}", notation(jutsu.damage), "S24").total
            healed = max(0, min(rolled, target.hp_pool - target.hp))
            target.hp += healed
            table.tell(events.Restored(target.name, healed, jutsu=jutsu.name))
    if jutsu.note:
        table.tell(events.Noted(jutsu.name, target.name, jutsu.note))


def review(table: Table, battle: Battle, outcome: str) -> None:
    conditions.dismiss_summons(table, battle)
    if battle.teams_left < 2:
        table.finish(battle, outcome, battle.survivor)
