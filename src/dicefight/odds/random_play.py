"""Legal moves picked at random, from the offers alone."""

from collections.abc import Sequence
from random import Random

from dicefight.core.offers import Argument, Choice, Number, Offer, Rest, Values, Word

_STOCK_EMOTE = ("presses", "forward", "and", "looks", "for", "an", "opening")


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


def written(offer: Offer, values: Values) -> str:
    """The move as it would be typed, with a stock emote where the rules ask for one."""
    emote = " ".join(_STOCK_EMOTE[word % len(_STOCK_EMOTE)] for word in range(offer.emote_words))
    return f"{offer.write(values)} | {emote}" if emote else offer.write(values)
