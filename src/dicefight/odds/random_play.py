"""Legal moves picked at random, from the offers alone."""

from collections.abc import Sequence
from random import Random

from dicefight.core.offers import Argument, Choice, Number, Offer, Rest, Values, Word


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
