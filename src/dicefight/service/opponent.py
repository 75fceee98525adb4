"""The computer's seats in stored fights."""

from dicefight.odds import jobs
from dicefight.service import making
from dicefight.service.analysts import Analyst
from dicefight.service.fights import Fights


def answer(fights: Fights, analyst: Analyst, fight_id: str) -> None:
    """Makes one move, if one is due. It agrees to every request."""
    bout = fights.read(fight_id)
    if not (seat := bout.computer_seat):
        return
    position = bout.playing.position
    text: str | None = "agree"
    if not position.proposal:
        key = bout.id, bout.revision
        text = analyst.ask(key, jobs.move_of, jobs.Written.of(bout.setup), position, seat).result()
    with fights.changing(fight_id) as change:
        if text and change.bout.playing.position.entry == position.entry:  # or someone else has moved meanwhile
            making.make(change, seat, text)
