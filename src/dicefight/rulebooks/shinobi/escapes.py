"""S25: running away, and stopping a runner."""

from collections.abc import Iterator
from functools import partial

from dicefight.core.engine.table import Question, Table
from dicefight.core.moves.offers import Choice, Move, Offer, fixed
from dicefight.rulebooks.shinobi import conditions, costs, laying, rolls, techniques
from dicefight.rulebooks.shinobi.actions import Action, dr_against
from dicefight.rulebooks.shinobi.events import Noted, Prevailed
from dicefight.rulebooks.shinobi.hits import Hit, land
from dicefight.rulebooks.shinobi.jutsu import STRIKE, Jutsu
from dicefight.rulebooks.shinobi.state import Battle, Shinobi


def escape(table: Table, battle: Battle, runner: Shinobi, move: Move) -> None:
    action = techniques.declared(battle, move)
    jutsu = action.technique
    costs.pay(table, battle, action)
    stops = _gather(table, battle, runner)
    if stops and _stopped(table, battle, action, stops):
        return
    if jutsu and jutsu.note:
        table.tell(Noted(jutsu.name, runner.name, jutsu.note))
    conditions.leave(table, battle, runner, "escaped")
    if battle.teams_left < 2:
        table.finish(battle, "escape", rule="S25")


def _gather(table: Table, battle: Battle, runner: Shinobi) -> list[Action]:
    """Asks for those who try to stop it, in the order of turns. A harmless stop has no technique."""
    said: dict[Shinobi, Move] = {}
    while asked := [
        each for each in battle.opponents(runner) if not each.stun and each.has_a_turn_to_give and each not in said
    ]:
        questions = [Question(each, "stop", partial(_offers, battle, each)) for each in asked]
        if isinstance(move := table.wait(questions), Move):
            said[battle.named(move.seat)] = move
    return [
        techniques.declared(battle, said[each], None if said[each].has("manner") else STRIKE)
        for each in battle.opponents(runner)
        if each in said and said[each].verb == "stop"
    ]


def _offers(battle: Battle, fighter: Shinobi) -> Iterator[Offer]:
    def stop(technique: Jutsu | None, *naming: Choice) -> Offer:
        action = Action(fighter, "stop", technique)
        hint = techniques.hint(rolls.stop(action), action, costs.turn_to_give(fighter))
        return Offer("stop", naming, hint, costs.unusable(action))

    yield stop(STRIKE)
    yield stop(None, fixed("manner", "harmless"))
    yield from techniques.offers(battle, fighter, "stop", ["attack"], stop)
    yield Offer("pass", (), "let them go")


def _stopped(table: Table, battle: Battle, running: Action, stops: list[Action]) -> bool:
    runner, check, stopped = running.fighter, rolls.escape(running), False
    roll = check.roll(table)
    laying.spend_one_roll_effects(table, running)
    for stop in stops:
        if not (stop.fighter.in_fight and runner.in_fight):
            continue
        with table.needing(stop.fighter):
            costs.pay(table, battle, stop)
            costs.give_turn(table, stop.fighter, "S25")
            conditions.unmark(table, stop.fighter, "hidden")
            contest = rolls.contest(table, rolls.stop(stop), check, roll)
            if contest.won:
                stopped = True
                table.tell(Prevailed(stop.fighter.name, "stop"))
            if contest.won and stop.technique:
                land(
                    table, battle, stop, contest.first_total, [Hit(runner, contest.last_die, dr_against(runner, stop))]
                )
            laying.spend_one_roll_effects(table, stop)
    return stopped
