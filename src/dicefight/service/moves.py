"""Making a move: once, and only for one's own seat."""

from collections.abc import Sequence

from dicefight.core import grammar
from dicefight.core.events import Event
from dicefight.service import standing_orders
from dicefight.service.bout import Bout
from dicefight.service.errors import ConflictError
from dicefight.service.events import ByStandingOrder
from dicefight.service.fights import Fights
from dicefight.service.record import Ticket
from dicefight.service.seats import check_holds, seat_latecomers, sit
from dicefight.store import fights as stored
from dicefight.store.fights import Entry


def play(fights: Fights, ticket: Ticket, seat: str, text: str, key: int | None) -> tuple[Bout, Entry]:
    """`key` is the seat's key as the player last saw it. A repeat under one key gives the first move's entry again."""
    with fights.changing(ticket.fight_id) as change:
        bout = change.bout
        check_holds(sit(bout, ticket), seat)
        if seat not in bout.playing.seats:
            raise ConflictError(f"{seat} has not entered the fight yet.")
        if key is not None and key != bout.key(seat):
            for earlier in stored.answer_to(change.connection, bout.id, seat, key):
                if earlier.text == text:
                    return bout, earlier
            if not _is_emote(text):
                raise ConflictError(f"The fight has moved on, so that move was not made. {bout.awaiting}".strip())
        entry = make(bout, seat, text, key=key)
    return follow_orders(fights, bout), entry


def _is_emote(text: str) -> bool:
    words = grammar.split_emote(text)[0]
    return not words or grammar.said_verb(words, ["emote"]) is not None


def make(bout: Bout, seat: str, text: str, before: Sequence[Event] = (), key: int | None = None) -> Entry:
    match = bout.playing
    proposal, latecomers = match.position.proposal, len(match.fight.latecomers)
    step = match.play(seat, text, bout.next_entry)
    if len(match.fight.latecomers) > latecomers:
        agreed = proposal and step.move and step.move.verb == "agree"
        seat_latecomers(bout, sponsor=proposal.move.seat if proposal and agreed else seat)
    return bout.write(step, text, before, key)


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
            if answer := standing_orders.next_answer(bout):
                make(bout, *answer, before=[ByStandingOrder(answer[0])])
    return bout
