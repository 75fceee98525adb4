"""Legal moves picked at random, from the offers alone."""

from collections.abc import Callable
from random import Random
from typing import Any

from dicefight.core.fight import Fight
from dicefight.core.match import Match
from dicefight.core.offers import Move
from dicefight.core.rulebook import Rulebook
from dicefight.core.stock_moves import written
from dicefight.core.table import Question
from dicefight.core.ways import random_values


def random_move(match: Match, random: Random) -> tuple[str, str]:
    """A seat that must answer, and an answer for it. It never gives up or runs away."""
    seat, ways_out = next(iter(match.duties)), match.setup.rulebook.ways_out
    section = next(each for each in match.menu(seat) if each.must)
    offer = random.choice([each for each in section.open if each.verb not in ways_out])
    return seat, written(offer, random_values(offer, random))


def random_player(book: Rulebook[Any], random: Random) -> Callable[[Fight[Any], Question], Move]:
    """The same, for a playout."""

    def choose(fight: Fight[Any], question: Question) -> Move:
        offer = random.choice([each for each in question.offers() if each.open and each.verb not in book.ways_out])
        return Move(question.fighter.name, question.topic, offer.verb, random_values(offer, random))

    return choose
