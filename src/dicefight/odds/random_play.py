"""Legal moves picked at random, from the offers alone."""

from collections.abc import Callable
from random import Random
from typing import Any

from dicefight.core.engine.match import Match
from dicefight.core.engine.table import Question
from dicefight.core.moves.offers import Move
from dicefight.core.moves.stock_moves import written
from dicefight.core.moves.ways import random_values
from dicefight.core.rules.rulebook import Rulebook
from dicefight.core.rules.state import FightState


def random_move(match: Match, random: Random) -> tuple[str, str]:
    """Picks a seat that must answer, and an answer for it. It never gives up or runs away."""
    seat, ways_out = next(iter(match.duties)), match.setup.rulebook.ways_out
    section = next(each for each in match.menu(seat) if each.must)
    offer = random.choice([each for each in section.open if each.verb not in ways_out])
    return seat, written(offer, random_values(offer, random))


def random_player(book: Rulebook[Any], random: Random) -> Callable[[FightState[Any], Question], Move]:
    """The same, for a playout."""

    def choose(fight: FightState[Any], question: Question) -> Move:
        offer = random.choice([each for each in question.offers() if each.open and each.verb not in book.ways_out])
        return Move(question.fighter.name, question.topic, offer.verb, random_values(offer, random))

    return choose
