"""Making a move: once, and only for one's own seat."""

from collections.abc import Sequence
from dataclasses import replace

from dicefight.core import grammar
from dicefight.core.dice import Seed
from dicefight.core.events import Event
from dicefight.core.faults import RuleFaultError
from dicefight.core.log import Entry, context_of
from dicefight.core.names import REFEREE
from dicefight.core.offers import Move
from dicefight.core.pasted import cleaned
from dicefight.service import carried, clocks, standing_orders
from dicefight.service.bout import Bout
from dicefight.service.errors import ConflictError
from dicefight.service.events import ByStandingOrder, FromTheLog
from dicefight.service.fights import Change, Fights
from dicefight.service.record import Ticket
from dicefight.service.seats import check_holds, meant, seat_latecomers, sit
from dicefight.store import fights as stored


def play(fights: Fights, ticket: Ticket, seat: str, text: str, key: int | None) -> tuple[Bout, Entry]:
    """`key` is the seat's key as the player last saw it. A repeat under one key gives the first move's entry again."""
    text = cleaned(text)
    with fights.changing(ticket.fight_id) as change:
        bout = change.bout
        check_holds(sit(bout, ticket), seat := meant(bout, ticket, seat))
        if seat not in bout.playing.seats:
            raise ConflictError(f"{seat} has not entered the fight yet.")
        if key is not None and key != bout.key(seat):
            for earlier in stored.answer_to(change.connection, bout.id, seat, key):
                if earlier.text == text:
                    return bout, earlier
            if not _is_emote(text):
                raise ConflictError(f"The fight has moved on, so that move was not made. {bout.awaiting}".strip())
        if bout.record.billing and bout.status == "finished" and not _is_emote(text):
            raise ConflictError("The result has gone into the bracket. Its organiser can correct it.")
        carry_in(change)
        entry = make(change, seat, text, key=key)
    try:
        return follow_orders(fights, bout), entry
    except RuleFaultError:  # the move stands, and its player must hear so. The keeper tries the order again
        return fights.read(bout.id), entry


def _is_emote(text: str) -> bool:
    words = grammar.split_emote(text)[0]
    return not words or grammar.said_verb(words, ["emote"]) is not None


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
    match = change.bout.playing
    match.seat(match.dice, replace(match.terms, rulings_by_agreement=False))
    make(change, REFEREE, ruling)
    change.bout.reseat()


def carry_in(change: Change) -> None:
    for ruling in carried.corrections(change):
        impose(change, ruling)


def leave_orders(fights: Fights, ticket: Ticket, seat: str, orders: dict[str, str]) -> None:
    """Replaces the seat's standing orders, which map a topic to its answer."""
    with fights.changing(ticket.fight_id) as change:
        bout = change.bout
        check_holds(sit(bout, ticket), seat)
        standing_orders.check(bout.setup.rulebook, orders)
        bout.record.orders[seat] = orders
    follow_orders(fights, bout)


def follow_orders(fights: Fights, bout: Bout) -> Bout:
    """Gives every answer that a standing order has ready, each in a transaction of its own."""
    while standing_orders.next_answer(bout):
        with fights.changing(bout.id) as change:
            bout = change.bout
            carry_in(change)
            if answer := standing_orders.next_answer(bout):
                make(change, *answer, before=[ByStandingOrder(answer[0])])
    return bout
