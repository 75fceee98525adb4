"""Making a move: once, and only for one's own seat."""

from functools import partial

from dicefight.core import grammar
from dicefight.core.log import Entry
from dicefight.core.pasted import cleaned
from dicefight.service import standing_orders
from dicefight.service.bout import Bout
from dicefight.service.errors import ConflictError
from dicefight.service.fights import Fights
from dicefight.service.making import carry_in, make
from dicefight.service.record import Ticket
from dicefight.service.seats import check_holds, meant, sit
from dicefight.store import fights as stored


def play(fights: Fights, ticket: Ticket, seat: str, text: str, key: int | None) -> tuple[Bout, Entry]:
    """`key` is the seat's key as the player last saw it. A repeat under one key gives the first move's entry again."""
    bout, entry = fights.batches.run(partial(_play, fights, ticket, seat, cleaned(text), key))
    return fights.read(bout.id) if bout.record.orders else bout, entry  # a standing order may have answered it


def _play(fights: Fights, ticket: Ticket, seat: str, text: str, key: int | None) -> tuple[Bout, Entry]:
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
    return bout, entry


def _is_emote(text: str) -> bool:
    words = grammar.split_emote(text)[0]
    return not words or grammar.said_verb(words, ["emote"]) is not None


def leave_orders(fights: Fights, ticket: Ticket, seat: str, orders: dict[str, str]) -> None:
    """Replaces the seat's standing orders, which map a topic to its answer."""
    with fights.changing(ticket.fight_id) as change:
        bout = change.bout
        check_holds(sit(bout, ticket), seat)
        standing_orders.check(bout.setup.rulebook, orders)
        bout.record.orders[seat] = orders
