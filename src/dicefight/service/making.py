"""Making a move within a change, with all that follows from it: clocks, seats and what characters carry."""

from collections.abc import Sequence
from dataclasses import replace

from dicefight.core.dice import Seed
from dicefight.core.events import Event
from dicefight.core.log import Entry, context_of
from dicefight.core.names import REFEREE
from dicefight.core.offers import Move
from dicefight.service import carried, clocks
from dicefight.service.bout import Change
from dicefight.service.events import FromTheLog
from dicefight.service.seating import seat_latecomers


def make(change: Change, seat: str, text: str, before: Sequence[Event] = (), key: int | None = None) -> Entry:
    """Plays a move and logs it. `before` says who made it for the player, if it was not the player."""
    bout, match = change.bout, change.bout.playing
    earlier, over, latecomers = match.position, match.fight.result, match.fight.latecomers
    burdens, context, decides = list(carried.burdens(change)), context_of(match), match.decides(seat)
    if over:  # its seed is known, so whatever reopens the fight has to roll from another
        match.dice = replace(match.dice, seed=replace(Seed.new(), phrases=bout.record.seed.phrases))
    step = match.play(seat, text, bout.next_entry)
    assert step.move
    if bout.record.arrangement.clock:
        clocks.answered(bout, step.move, in_person=all(isinstance(each, FromTheLog) for each in before))
    if over and match.dice.seed and (step.throws or not match.fight.result):
        before = [bout.reseal(match.dice.seed), *before]
    if step.move.topic in bout.setup.rulebook.topics and not any(isinstance(each, Move) for each in earlier.answers):
        bout.record.turn_entry = bout.next_entry
    entry = bout.write(step, text, before, key, context)
    if len(match.fight.latecomers) > len(latecomers):
        known = {*bout.setup.names, *(sheet["name"] for sheet in latecomers)}
        arriving = [sheet for sheet in bout.setup.sheets_of(match.fight) if sheet.name not in known]
        sponsor = earlier.proposal.move.seat if earlier.proposal and step.move.verb == "agree" else seat
        seat_latecomers(bout, arriving, sponsor)
    carried.keep(change, burdens, by_referee=decides and not bout.record.arrangement.solo)
    return entry


def impose(change: Change, ruling: str) -> None:
    """A ruling of the service's own, which needs nobody's agreement."""
    with change.bout.without_agreement():
        make(change, REFEREE, ruling)


def carry_in(change: Change) -> None:
    for ruling in carried.corrections(change):
        impose(change, ruling)
