"""Whom a fight is really waiting for, once standing orders are counted."""

from collections.abc import Collection, Mapping

from dicefight.core.engine.match import Match
from dicefight.core.engine.table import Question

Orders = Mapping[str, Mapping[str, str]]  # seat: topic: answer


def orders_in_force(orders: Orders, choosing: Collection[str]) -> Orders:
    return {seat: each for seat, each in orders.items() if seat not in choosing}


def holding_up(match: Match, question: Question) -> list[Question]:
    """The questions of teammates who could step in. The fight does not wait for them, so a standing order must."""
    if not question.must:
        return []
    return [each for each in match.questions if not each.must and each.fighter.side == question.fighter.side]


def duties(match: Match, orders: Orders) -> dict[str, str]:
    """Who must answer, and what. One whose order is ready is not waited for, and the teammates who hold it up are."""
    asked, topics = match.duties, match.setup.rulebook.topics
    for question in match.questions if orders else ():
        if orders.get(question.fighter.name, {}).get(question.topic) and (teammates := holding_up(match, question)):
            del asked[question.fighter.name]
            asked |= {each.fighter.name: topics[each.topic].duty for each in teammates}
    return asked
