"""Legal moves picked at random, from the offers alone."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from dicefight.core.fight import Fight
from dicefight.core.match import Match
from dicefight.core.offers import Argument, Choice, Move, Number, Offer, Rest, Values, Word
from dicefight.core.rulebook import Rulebook
from dicefight.core.stock_moves import written
from dicefight.core.table import Question


def random_values(offer: Offer, random: Random) -> Values:
    picked = {argument.name: tuple(_pick(argument, random)) for argument in offer.arguments}
    return {name: words for name, words in picked.items() if words}


def _pick(argument: Argument, random: Random) -> Sequence[str]:
    match argument:
        case Choice():
            labels = [option.label for option in argument.open]
            return random.sample(labels, random.randint(argument.least, min(argument.most, len(labels))))
        case Number():
            count = random.randint(argument.least, argument.most)
            return [str(random.randint(argument.low, argument.high)) for _ in range(count)]
        case Word():
            return [random.choice(argument.suggestions)]
        case Rest():
            return [argument.example]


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
