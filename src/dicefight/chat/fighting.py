"""Moves in chat, and what can be asked about a fight."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from dicefight.chat.buttons import buttons_for
from dicefight.chat.messages import Message, Reply
from dicefight.chat.parley import Parley, shareable, tag
from dicefight.core import hints, limits
from dicefight.core.events import Said
from dicefight.core.grammar import said_verb, split_emote
from dicefight.core.names import find_speaker, has_speaker
from dicefight.core.offers import Move
from dicefight.core.story import line, name
from dicefight.odds.telling import odds_lines
from dicefight.service import challenges, forecasts, moves, seats
from dicefight.service.bout import Bout
from dicefight.service.errors import ConflictError
from dicefight.service.record import Ticket


def speaking_seat(bout: Bout, ticket: Ticket) -> str:
    """Of the player's seats, one that is asked something, and otherwise their first."""
    own = bout.player(ticket).seats
    return next((seat for seat in bout.playing.asked if seat in own), own[0])


def is_open(parley: Parley) -> bool:
    """Whether the command is a move that the speaker can make now."""
    return any(
        offer.verb == parley.verb
        for bout, ticket in parley.own
        if bout.match
        for section in bout.match.menu(speaking_seat(bout, ticket))
        for offer in section.open
    )


def owes_a_die(parley: Parley) -> bool:
    return any(bout.match and any(map(bout.match.wanted, bout.player(ticket).seats)) for bout, ticket in parley.own)


@dataclass
class Mover:
    """Makes moves, and keeps what players have acted out since their last."""

    acted: dict[Ticket, str] = field(default_factory=dict)
    seen_here: set[tuple[str, int]] = field(default_factory=set)  # entries whose emote the channel has read already

    def move(self, parley: Parley, key: int | None = None) -> Reply:
        bout, ticket = parley.seat()
        seat, text, everyone = speaking_seat(bout, ticket), parley.text, bout.playing.seats
        if has_speaker(text, everyone):
            seat, text = find_speaker(text, everyone)
        words, emote = split_emote(text)
        if parley.verb in ("emote", "me") and not emote:
            words, emote = "emote", parley.rest
        acting = said_verb(words, bout.setup.rulebook.verbs)
        emote = "\n".join(filter(None, [self.acted.get(ticket, "") if acting else "", emote]))[-limits.EMOTE_LENGTH :]
        self._play(parley, ticket, seat, f"{words} | {emote}" if emote else words, key)
        if acting:
            self.acted.pop(ticket, None)
        return Reply()

    def _play(self, parley: Parley, ticket: Ticket, seat: str, text: str, key: int | None = None) -> None:
        entry = moves.play(parley.fights, ticket, seat, text, key)[1]
        if parley.in_irc and parley.heard.channel:
            self.seen_here.add((ticket.fight_id, entry.number))

    def act(self, parley: Parley) -> Reply:
        """A `/me` line. Just after a defence it describes the result, and otherwise it joins the next move."""
        for bout, ticket in parley.own[:1]:
            text = parley.heard.text
            if seat := _seat_that_just_answered(parley, bout, ticket):
                self._play(parley, ticket, seat, f"emote | {text}")
            elif bout.status == "live":
                self.acted[ticket] = f"{self.acted.get(ticket, '')}\n{text}".strip()[-limits.EMOTE_LENGTH :]
        return Reply()


def _seat_that_just_answered(parley: Parley, bout: Bout, ticket: Ticket) -> str:
    turn, own = bout.record.turn_entry, bout.player(ticket).seats
    entries = parley.fights.log(bout, turn - 1) if turn else []
    theirs = [each for each in entries if each.seat in own]
    if not theirs or entries[0].seat in own or (theirs[-1].event(Said) or {}).get("words") == "":
        return ""
    next_turn_begun = any(isinstance(each, Move) for each in bout.playing.position.answers)
    return "" if next_turn_begun and not bout.fight.result else theirs[-1].seat


def step_out(parley: Parley) -> Reply:
    bout, ticket = parley.seat()
    challenges.accept(parley.fights, ticket, consents=[each.key for each in bout.setup.consents])
    return Reply()


def status(parley: Parley) -> Reply:
    bout = parley.bout()
    book, fight = bout.setup.rulebook, bout.fight
    cards = [line(name(each.name), f": {book.card(fight, each).plain}.") for each in fight.in_order(fight.fighters)]
    return Reply([Message([line(f"{tag(bout.id)} {bout.setup.title}."), *cards, line(bout.awaiting or "It is over.")])])


def legal_moves(parley: Parley) -> Reply:
    bout, ticket = parley.seat()
    if not bout.match:
        return Reply.aside(f"{bout.awaiting} To step out, say {parley.prefix}accept.")
    seat = speaking_seat(bout, ticket)
    menu = bout.match.menu(seat)
    if parley.in_irc and not parley.rest:
        return Reply.aside(f"{hints.hint(seat, menu)} Put a ! before it. For more on one, say !help VERB.")
    asked = [each for each in menu if parley.rest or each.topic in bout.setup.rulebook.topics] or menu
    each = (
        f"{usage}: {note}" if note else usage
        for usage, note in hints.explained(asked)
        if usage.startswith(parley.rest.lower())
    )
    return Reply(private=[Message.of(*islice(each, 30), buttons=buttons_for(bout, seat))])


def completions(parley: Parley) -> Iterator[str]:
    for bout, ticket in parley.own[:1]:
        if bout.match:
            yield from (
                text for text, _ in hints.suggestions(bout.match.menu(speaking_seat(bout, ticket)), parley.heard.text)
            )


def odds(parley: Parley) -> Reply:
    answer = forecasts.chances(parley.fights, parley.bout())
    return Reply(later=lambda: Reply.aloud(*odds_lines(answer.result())))


def hint(parley: Parley) -> Reply:
    answer = forecasts.hint(parley.fights, *parley.seat())
    return Reply(later=lambda: Reply.aside(*islice(odds_lines(answer.result()), 8)))


def page(parley: Parley) -> Reply:
    bout, link = parley.bout(), partial(shareable, parley.community)
    if not link(f"/f/{bout.id}"):
        raise ConflictError("This referee's pages can be opened only on its own computer.")
    reply = Reply.aloud(f"{tag(bout.id)} {bout.setup.title}: {link(f'/f/{bout.id}')}")
    if (ticket := parley.holds.ticket(parley.heard.who, bout)) and not bout.player(ticket).account:
        token = seats.new_seat_token(parley.fights, ticket)
        reply.private.append(Message.of(f"Your own seat, which is for you alone: {link(f'/s/{token}')}"))
    return reply
