"""Moves that are made for a player: by a standing order, by a clock, or by the computer."""

import secrets

from dicefight.core import limits
from dicefight.core.engine.match import Match
from dicefight.core.engine.table import Wanted
from dicefight.core.errors import MoveError
from dicefight.core.moves import menu
from dicefight.core.moves.offers import Offer, Values
from dicefight.core.moves.ways import least_values
from dicefight.core.text.words import count_words

_STOCK_EMOTES = (
    "presses forward and looks for an opening.",
    "feints low, then strikes high.",
    "circles, and comes in fast.",
    "sees a gap and goes for it.",
    "waits a breath, then attacks.",
)


def stock_emote(words: int, variety: int = 0) -> str:
    """Makes up an emote in whole sentences, of at least that many words."""
    sentences: list[str] = []
    while words > 0:
        sentences.append(_STOCK_EMOTES[(variety + len(sentences)) % len(_STOCK_EMOTES)])
        words -= count_words(sentences[-1])
    return " Then ".join(sentences)


def written(offer: Offer, values: Values, variety: int = 0) -> str:
    """The move as it would be typed, with a stock emote where the rules ask for one."""
    emote = stock_emote(offer.emote_words, variety)
    return f"{offer.write(values)} | {emote}" if emote else offer.write(values)


def stock_move(match: Match, seat: str, topic: str, words: str) -> str | None:
    """Writes `words` as a legal answer to that topic, with whatever they leave open filled in.

    None if there is none.
    """
    offers = (offer for section in match.menu(seat) if section.topic == topic for offer in section.open)
    for text in (words, *(written(offer, least_values(offer)) for offer in offers if offer.title == words)):
        try:
            if menu.read_move(match, seat, text).topic == topic:
                return text
        except MoveError:
            continue
    return None


def plain_move(match: Match, seat: str, topic: str) -> str:
    """The answer that takes no decision, or failing that the first on offer."""
    if text := stock_move(match, seat, topic, match.setup.rulebook.topics[topic].plainly):
        return text
    offer = next(offer for section in match.menu(seat) if section.topic == topic for offer in section.open)
    return written(offer, least_values(offer))


def unemoted(move: str, words: str) -> str:
    """Rewrites a move whose emote is hidden, such that it plays the same.

    `words` is its standard spelling, if it has one.
    """
    # An emote can name a jutsu, which the standard words then hold. A latecomer's sheet is only in the move as typed.
    return f"{words if words and not words.startswith('join ') else move} | {stock_emote(limits.EMOTE_WORDS)}"


def random_roll(wanted: Wanted) -> str:
    """Makes up a roll for one whose dice are rolled at the table, and who is not there to roll them."""
    return "roll " + " ".join(str(secrets.randbelow(wanted.sides) + 1) for _ in range(wanted.count))
