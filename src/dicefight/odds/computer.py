"""The computer's move, in words."""

from dicefight.core.engine.match import Match
from dicefight.core.errors import MoveError
from dicefight.core.moves.menu import read_move
from dicefight.core.moves.offers import Move
from dicefight.core.moves.stock_moves import plain_move, written
from dicefight.odds.playouts import computer_for


def spoken(match: Match, move: Move) -> str | None:
    """Finds words that make just that move, if it is legal."""
    for offer in (offer for section in match.menu(move.seat) for offer in section.open if offer.verb == move.verb):
        try:
            text = written(offer, move.values, variety=match.fight.round)
            if read_move(match, move.seat, text).values == move.values:
                return text
        except MoveError:
            continue
    return None


def computer_move(match: Match, seat: str) -> str | None:
    """Gives the computer's move in words. `match` is blind. None if nothing is asked of the seat."""
    question = match.question_for(seat)
    if question is None:
        return None
    move = computer_for(match.setup.rulebook)(match.fight, question)
    return spoken(match, move) or plain_move(match, seat, question.topic)
