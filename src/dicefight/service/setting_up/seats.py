"""Who holds which seat, and the links that prove it."""

from dataclasses import replace

from dicefight.core.text.names import REFEREE, find_name
from dicefight.core.text.words import fold
from dicefight.service import tokens
from dicefight.service.context import Fights
from dicefight.service.errors import ConflictError, ForbiddenError
from dicefight.service.fights.events import HandedOver, SeatTaken
from dicefight.service.fights.record import HOST, FightRecord, Player, Ticket
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.store import fights as stored
from dicefight.store.pushes import SUBSCRIPTIONS, seat_listener


def links(fights: Fights, host_token: str) -> tuple[StoredFight, list[tuple[Player, str]]]:
    """Gives each player with their token, for whoever set the fight up. A link that was replaced is left out."""
    ticket = fights.ticket(host_token)
    if ticket.player != HOST:
        raise ForbiddenError("Only whoever set the fight up can see its links.")
    stored_fight = fights.read(ticket.fight_id)
    first = [
        (player, tokens.derived_token(host_token, number)) for number, player in enumerate(stored_fight.record.players)
    ]
    with fights.database.reading() as connection:
        return stored_fight, [
            (player, token) for player, token in first if stored.ticket(connection, tokens.digest(token))
        ]


def sit(stored_fight: StoredFight, ticket: Ticket) -> Player:
    """The ticket's player. The log shows the first time that they appear."""
    player = stored_fight.player(ticket)
    if not player.taken:
        player = replace(player, taken=True)
        stored_fight.change_player(ticket.player, player)
        stored_fight.note(SeatTaken(player.seats))
    return player


def take(fights: Fights, ticket: Ticket) -> None:
    with fights.changing(ticket.fight_id) as change:
        sit(change.stored_fight, ticket)


def meant(stored_fight: StoredFight, ticket: Ticket, typed: str) -> str:
    """The seat that a player names, or else their first."""
    everyone = [seat for player in stored_fight.record.players for seat in player.seats]
    if typed in everyone:
        return typed
    return find_name(typed, everyone) if typed else stored_fight.player(ticket).seats[0]


def check_holds(player: Player, seat: str) -> None:
    if seat not in player.seats:
        raise ForbiddenError(f"You do not hold the seat of {seat}, so you cannot speak for it.")


def new_seat_token(fights: Fights, ticket: Ticket) -> str:
    """Issues a new link for a player who has proved their seat some other way, as in chat.

    Any earlier link stops working.
    """
    with fights.changing(ticket.fight_id) as change:
        stored.issue_ticket(
            change.connection, tokens.digest(token := tokens.new_token()), ticket.fight_id, ticket.player
        )
    return token


def may_hand_over(record: FightRecord, player: Player, seat: str) -> bool:
    holder = record.players[record.holder(seat)]
    overseeing = player.referees and not record.arrangement.referee_fights and not holder.account
    return seat in player.seats or overseeing or bool(player.account and player.account == holder.linked_by)


def hand_over(fights: Fights, ticket: Ticket, seat: str) -> str:
    """Issues a new link for one of the player's seats, or from the referee, for any player whose link is lost."""
    with fights.changing(ticket.fight_id) as change:
        stored_fight, record = change.stored_fight, change.stored_fight.record
        player = sit(stored_fight, ticket)
        if seat == REFEREE or not any(seat in each.seats for each in record.players):
            raise ConflictError("Only a fighter's seat can be handed over.")
        if not may_hand_over(record, player, seat):
            check_holds(player, seat)
        number = record.holder(seat)
        holder = record.players[number]
        summons = [
            each.name for each in stored_fight.setup.sheets_of(stored_fight.fight) if fold(each.owner) == fold(seat)
        ]
        going = (seat, *(name for name in summons if name in holder.seats))
        if number == ticket.player and (staying := tuple(each for each in holder.seats if each not in going)):
            stored_fight.change_player(number, replace(holder, seats=staying))
            number, holder = len(record.players), Player(going, linked_by=player.account or player.linked_by)
        stored_fight.change_player(number, replace(holder, taken=False, listens=False, computer=False))
        SUBSCRIPTIONS.remove(change.connection, listener=seat_listener(stored_fight.id, number))
        stored.issue_ticket(change.connection, tokens.digest(token := tokens.new_token()), stored_fight.id, number)
        stored_fight.note(HandedOver(seat))
    return token
