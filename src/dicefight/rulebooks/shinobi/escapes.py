"""S25: running away, and stopping a runner."""

from collections.abc import Iterator
from functools import partial

from dicefight.core.engine.table import Question, Table
from dicefight.core.moves.offers import Choice, Move, Offer, fixed
from dicefight.rulebooks.shinobi import conditions, costs, rolls, techniques
from dicefight.rulebooks.shinobi.events import Noted, Prevailed
from dicefight.rulebooks.shinobi.hits import Hit, land
from dicefight.rulebooks.shinobi.jutsu import STRIKE, Jutsu
from dicefight.rulebooks.shinobi.state import Battle, Shinobi


def escape(table: Table, battle: Battle, runner: Shinobi, move: Move) -> None:
    jutsu = techniques.named(battle, runner, move)
    costs.pay(table, runner, jutsu)
    stops = _gather(table, battle, runner)
    if stops and _stopped(table, battle, rolls.escape(runner, jutsu), stops):
        return
    if jutsu and jutsu.note:
        table.tell(Noted(jutsu.name, runner.name, jutsu.note))
    conditions.leave(table, battle, runner, "escaped")
    if battle.teams_left < 2:
        table.finish(battle, "escape", rule="S25")


def _gather(table: Table, battle: Battle, runner: Shinobi) -> dict[Shinobi, Jutsu | None]:
    """Asks for those who try to stop it, in the order of turns, each with their technique or none if harmless."""
    said: dict[Shinobi, Move] = {}
    while asked := [
        each for each in battle.opponents(runner) if not each.stun and each.has_a_turn_to_give and each not in said
    ]:
        questions = [Question(each, "stop", partial(_offers, battle, each)) for each in asked]
        if isinstance(move := table.wait(questions), Move):
            said[battle.named(move.seat)] = move
    return {
        each: None if said[each].has("manner") else techniques.named(battle, each, said[each]) or STRIKE
        for each in battle.opponents(runner)
        if each in said and said[each].verb == "stop"
    }


def _offers(battle: Battle, fighter: Shinobi) -> Iterator[Offer]:
    def stop(technique: Jutsu | None, *naming: Choice) -> Offer:
        hint = techniques.hint(rolls.stop(fighter, technique), technique, costs.turn_to_give(fighter))
        return Offer("stop", naming, hint, costs.unusable(fighter, technique) if technique else "")

    yield stop(STRIKE)
    yield stop(None, fixed("manner", "harmless"))
    yield from techniques.offers(battle, fighter, "stop", ["attack"], stop)
    yield Offer("pass", (), "let them go")


def _stopped(table: Table, battle: Battle, check: rolls.Check, stops: dict[Shinobi, Jutsu | None]) -> bool:
    runner, roll, stopped = check.fighter, check.roll(table), False
    for stopper, technique in stops.items():
        if not (stopper.in_fight and runner.in_fight):
            continue
        with table.needing(stopper):
            costs.pay(table, stopper, technique)
            costs.give_turn(table, stopper, "S25")
            conditions.unmark(table, stopper, "hidden")
            contest = rolls.contest(table, rolls.stop(stopper, technique), check, roll)
            if contest.won:
                stopped = True
                table.tell(Prevailed(stopper.name, "stop"))
            if contest.won and technique:
                land(table, battle, stopper, technique, contest.first_total, [Hit(runner, contest.last_die, runner.dr)])
    return stopped
