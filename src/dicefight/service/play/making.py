"""Making a move within a change, with all that follows from it: clocks, seats and what characters carry."""

from collections.abc import Sequence
from dataclasses import replace

from dicefight.core.dice.faces import Seed
from dicefight.core.engine.log import LogEntry, context_of
from dicefight.core.moves.offers import Move
from dicefight.core.story.events import Event
from dicefight.core.text.names import REFEREE
from dicefight.service.fights.events import FromTheLog
from dicefight.service.fights.stored_fight import Change
from dicefight.service.play import carried, clocks
from dicefight.service.setting_up.seating import seat_latecomers


def make(change: Change, seat: str, text: str, before: Sequence[Event] = (), key: int | None = None) -> LogEntry:
    """Plays a move and logs it. `before` says who made it for the player, if it was not the player."""
    stored_fight, match = change.stored_fight, change.stored_fight.playing
    earlier, over, latecomers = match.position, match.fight.result, match.fight.latecomers
    burdens, context, decides = list(carried.burdens(change)), context_of(match), match.decides(seat)
    if over:  # its seed is known, so whatever reopens the fight has to roll from another
        match.dice = replace(match.dice, seed=replace(Seed.new(), phrases=stored_fight.record.seed.phrases))
    step = match.play(seat, text, stored_fight.next_entry)
    assert step.move
    if stored_fight.record.arrangement.clock:
        clocks.answered(stored_fight, step.move, in_person=all(isinstance(each, FromTheLog) for each in before))
    if over and match.dice.seed and (step.throws or not match.fight.result):
        before = [stored_fight.reseal(match.dice.seed), *before]
    if step.move.topic in stored_fight.setup.rulebook.topics and not any(
        isinstance(each, Move) for each in earlier.answers
    ):
        stored_fight.record.turn_entry = stored_fight.next_entry
    entry = stored_fight.write(step, text, before, key, context)
    if len(match.fight.latecomers) > len(latecomers):
        known = {*stored_fight.setup.names, *(sheet["name"] for sheet in latecomers)}
        arriving = [sheet for sheet in stored_fight.setup.sheets_of(match.fight) if sheet.name not in known]
        sponsor = earlier.proposal.move.seat if earlier.proposal and step.move.verb == "agree" else seat
        seat_latecomers(stored_fight, arriving, sponsor)
    carried.keep(change, burdens, by_referee=decides and not stored_fight.record.arrangement.solo)
    return entry


def impose(change: Change, ruling: str) -> None:
    """Makes a ruling of the service's own, which needs nobody's agreement."""
    with change.stored_fight.without_agreement():
        make(change, REFEREE, ruling)


def carry_in(change: Change) -> None:
    for ruling in carried.corrections(change):
        impose(change, ruling)
