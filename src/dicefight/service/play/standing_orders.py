"""Answers that a player leaves in advance. An order only ever answers a question: it never starts anything."""

from collections.abc import Mapping
from typing import Any

from dicefight.core.engine.match import Match
from dicefight.core.errors import IllegalMoveError
from dicefight.core.moves.stock_moves import stock_move
from dicefight.core.rules.rulebook import Rulebook
from dicefight.core.text.words import listed, quoted
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.service.fights.waiting import holding_up
from dicefight.service.revisions import revision_of


def on_offer(rulebook: Rulebook[Any]) -> dict[str, Mapping[str, str]]:
    """Gives the standing orders that can be left, as labels by topic and answer."""
    return {key: topic.standing for key, topic in rulebook.topics.items() if topic.standing}


def revision(stored_fight: StoredFight, seat: str) -> str:
    return revision_of(stored_fight.record.orders.get(seat, {}))


def check(rulebook: Rulebook[Any], orders: Mapping[str, str]) -> None:
    offered = on_offer(rulebook)
    for topic, answer in orders.items():
        if answer not in offered.get(topic, ()):
            known = listed(f"{key}: {each}" for key, answers in offered.items() for each in answers) or "none"
            raise IllegalMoveError(f"{quoted(f'{topic}: {answer}')} is not a standing order. There are: {known}.")


def next_answer(stored_fight: StoredFight) -> tuple[str, str] | None:
    """The seat and move of the first order that can be carried out now."""
    match, orders = stored_fight.match, stored_fight.record.orders
    if not match or not orders:
        return None
    return _ordered_answer(match, stored_fight.orders)


def _ordered_answer(match: Match, orders: Mapping[str, Mapping[str, str]]) -> tuple[str, str] | None:
    for question in match.questions:
        seat, topic = question.fighter.name, question.topic
        order = orders.get(seat, {}).get(topic)
        if not order or holding_up(match, question):
            continue
        text = stock_move(match, seat, topic, order)
        if not text and not question.must:
            text = stock_move(match, seat, topic, match.setup.rulebook.topics[topic].plainly)
        if text:
            return seat, text
    return None
