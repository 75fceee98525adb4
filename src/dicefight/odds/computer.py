"""The computer's move, in words."""

from dicefight.core.errors import MoveError
from dicefight.core.match import Match
from dicefight.core.menu import read_move
from dicefight.core.offers import Move
from dicefight.core.stock_moves import plain_move, written
from dicefight.odds.playouts import computer_for


def spoken(match: Match, move: Move) -> str | None:
    """Words that make just that move, if it is legal."""
    for offer in (offer for section in match.menu(move.seat) for offer in section.open if offer.verb == move.verb):
        try:
            text = written(offer, move.values, variety=match.fight.round)
            if read_move(match, move.seat, text).values == move.values:
                return text
        except MoveError:
            continue
    return None


def computer_move(match: Match, seat: str) -> str | None:
    """`match` is blind. None if nothing is asked of the seat."""
    question = match.question_for(seat)
    if question is None:
        return None
    move = computer_for(match.setup.rulebook)(match.fight, question)
    return spoken(match, move) or plain_move(match, seat, question.topic)
