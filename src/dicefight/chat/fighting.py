"""Moves in chat, and what can be asked about a fight."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from dicefight.chat.buttons import buttons_for
from dicefight.chat.command import Command, shareable, tag
from dicefight.chat.messages import Message, Reply
from dicefight.core import limits
from dicefight.core.moves import hints
from dicefight.core.moves.grammar import said_verb, split_emote
from dicefight.core.moves.offers import Move
from dicefight.core.story.events import Said
from dicefight.core.story.spans import line, name
from dicefight.core.text.names import find_speaker, has_speaker
from dicefight.odds.chances import odds_lines
from dicefight.service.errors import ConflictError
from dicefight.service.fights import forecasts
from dicefight.service.fights.record import Ticket
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges, seats


def speaking_seat(stored_fight: StoredFight, ticket: Ticket) -> str:
    """Picks one of the player's seats that is asked something, and otherwise their first."""
    own = stored_fight.player(ticket).seats
    return next((seat for seat in stored_fight.playing.asked if seat in own), own[0])


def is_open(command: Command) -> bool:
    """Whether the command is a move that the speaker can make now."""
    return any(
        offer.verb == command.verb
        for stored_fight, ticket in command.own
        if stored_fight.match
        for section in stored_fight.match.menu(speaking_seat(stored_fight, ticket))
        for offer in section.open
    )


def owes_a_die(command: Command) -> bool:
    return any(
        stored_fight.match and any(map(stored_fight.match.wanted, stored_fight.player(ticket).seats))
        for stored_fight, ticket in command.own
    )


@dataclass
class Mover:
    """Makes moves, and keeps what players have acted out since their last."""

    acted: dict[Ticket, str] = field(default_factory=dict)
    seen_here: set[tuple[str, int]] = field(default_factory=set)  # entries whose emote the channel has read already

    def move(self, command: Command, key: int | None = None) -> Reply:
        stored_fight, ticket = command.seat()
        seat, text, everyone = speaking_seat(stored_fight, ticket), command.text, stored_fight.playing.seats
        if has_speaker(text, everyone):
            seat, text = find_speaker(text, everyone)
        words, emote = split_emote(text)
        if command.verb in ("emote", "me") and not emote:
            words, emote = "emote", command.rest
        acting = said_verb(words, stored_fight.setup.rulebook.verbs)
        emote = "\n".join(filter(None, [self.acted.get(ticket, "") if acting else "", emote]))[-limits.EMOTE_LENGTH :]
        self._play(command, ticket, seat, f"{words} | {emote}" if emote else words, key)
        if acting:
            self.acted.pop(ticket, None)
        return Reply()

    def _play(self, command: Command, ticket: Ticket, seat: str, text: str, key: int | None = None) -> None:
        entry = moves.play(command.fights, ticket, seat, text, key)[1]
        if command.in_irc and command.heard.channel:
            self.seen_here.add((ticket.fight_id, entry.number))

    def act(self, command: Command) -> Reply:
        """Takes a `/me` line. Just after a defence it describes the result, and otherwise it joins the next move."""
        for stored_fight, ticket in command.own[:1]:
            text = command.heard.text
            if seat := _seat_that_just_answered(command, stored_fight, ticket):
                self._play(command, ticket, seat, f"emote | {text}")
            elif stored_fight.status == "live":
                self.acted[ticket] = f"{self.acted.get(ticket, '')}\n{text}".strip()[-limits.EMOTE_LENGTH :]
        return Reply()


def _seat_that_just_answered(command: Command, stored_fight: StoredFight, ticket: Ticket) -> str:
    turn, own = stored_fight.record.turn_entry, stored_fight.player(ticket).seats
    entries = command.fights.log(stored_fight, turn - 1) if turn else []
    theirs = [each for each in entries if each.seat in own]
    if not theirs or entries[0].seat in own or (theirs[-1].event(Said) or {}).get("words") == "":
        return ""
    next_turn_begun = any(isinstance(each, Move) for each in stored_fight.playing.position.answers)
    return "" if next_turn_begun and not stored_fight.fight.result else theirs[-1].seat


def step_out(command: Command) -> Reply:
    stored_fight, ticket = command.seat()
    challenges.accept(command.fights, ticket, consents=[each.key for each in stored_fight.setup.consents])
    return Reply()


def status(command: Command) -> Reply:
    stored_fight = command.stored_fight()
    fight = stored_fight.fight
    cards = [
        line(name(each.name), f": {stored_fight.card(fight, each).plain}.") for each in fight.in_order(fight.fighters)
    ]
    return Reply(
        [
            Message(
                [
                    line(f"{tag(stored_fight.id)} {stored_fight.setup.title}."),
                    *cards,
                    line(stored_fight.awaiting or "It is over."),
                ]
            )
        ]
    )


def legal_moves(command: Command) -> Reply:
    stored_fight, ticket = command.seat()
    if not stored_fight.match:
        return Reply.aside(f"{stored_fight.awaiting} To step out, say {command.prefix}accept.")
    seat = speaking_seat(stored_fight, ticket)
    menu = stored_fight.match.menu(seat)
    if command.in_irc and not command.rest:
        return Reply.aside(f"{hints.hint(seat, menu)} Put a ! before it. For more on one, say !help VERB.")
    asked = [each for each in menu if command.rest or each.topic in stored_fight.setup.rulebook.topics] or menu
    each = (
        f"{usage}: {note}" if note else usage
        for usage, note in hints.explained(asked)
        if usage.startswith(command.rest.lower())
    )
    return Reply(private=[Message.of(*islice(each, 30), buttons=buttons_for(stored_fight, seat))])


def completions(command: Command) -> Iterator[str]:
    for stored_fight, ticket in command.own[:1]:
        if stored_fight.match:
            yield from (
                text
                for text, _ in hints.suggestions(
                    stored_fight.match.menu(speaking_seat(stored_fight, ticket)), command.heard.text
                )
            )


def odds(command: Command) -> Reply:
    answer = forecasts.chances(command.fights, command.stored_fight())
    return Reply(later=lambda: Reply.aloud(*odds_lines(answer.result())))


def hint(command: Command) -> Reply:
    answer = forecasts.hint(command.fights, *command.seat())
    return Reply(later=lambda: Reply.aside(*islice(odds_lines(answer.result()), 8)))


def page(command: Command) -> Reply:
    stored_fight, link = command.stored_fight(), partial(shareable, command.community)
    if not link(f"/f/{stored_fight.id}"):
        raise ConflictError("This referee's pages can be opened only on its own computer.")
    reply = Reply.aloud(f"{tag(stored_fight.id)} {stored_fight.setup.title}: {link(f'/f/{stored_fight.id}')}")
    if (ticket := command.holds.ticket(command.heard.who, stored_fight)) and not stored_fight.player(ticket).account:
        token = seats.new_seat_token(command.fights, ticket)
        reply.private.append(Message.of(f"Your own seat, which is for you alone: {link(f'/s/{token}')}"))
    return reply
