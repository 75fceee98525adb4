"""Answers that a player leaves in advance. An order only ever answers a question: it never starts anything."""

from collections.abc import Mapping
from typing import Any

from dicefight.core import menu
from dicefight.core.errors import IllegalMoveError, MoveError
from dicefight.core.match import Match
from dicefight.core.rulebook import Rulebook
from dicefight.core.words import listed, quoted
from dicefight.service.bout import Bout


def on_offer(rulebook: Rulebook[Any]) -> dict[str, Mapping[str, str]]:
    """Topic: answer: label."""
    return {key: topic.standing for key, topic in rulebook.topics.items() if topic.standing}


def check(rulebook: Rulebook[Any], orders: Mapping[str, str]) -> None:
    offered = on_offer(rulebook)
    for topic, answer in orders.items():
        if answer not in offered.get(topic, ()):
            known = listed(f"{key}: {each}" for key, answers in offered.items() for each in answers) or "none"
            raise IllegalMoveError(f"{quoted(f'{topic}: {answer}')} is not a standing order. There are: {known}.")


def next_answer(bout: Bout) -> tuple[str, str] | None:
    """The seat and move of the first order that can be carried out now."""
    match, orders = bout.match, bout.record.orders
    if not match or not orders or match.position.proposal:
        return None
    return _ordered_answer(match, orders)


def _ordered_answer(match: Match, orders: Mapping[str, Mapping[str, str]]) -> tuple[str, str] | None:
    for question in match.prompt.questions:
        seat = question.fighter.name
        if (answer := orders.get(seat, {}).get(question.topic)) and _legal(match, seat, answer):
            return seat, answer
    return None


def _legal(match: Match, seat: str, text: str) -> bool:
    try:
        menu.read_move(match, seat, text)
    except MoveError:
        return False
    return True
