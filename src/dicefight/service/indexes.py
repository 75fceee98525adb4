"""The rows that follow from a fight, kept in the same transaction: whose lists it is on, and who is to be told."""

from sqlalchemy import Connection

from dicefight.core.names import REFEREE
from dicefight.service.bout import Bout
from dicefight.store.listings import SEATS, Seat
from dicefight.store.pushes import NOTICES, Notice


def keep_up(connection: Connection, bout: Bout, before: Bout | None) -> None:
    players = bout.record.players
    if not any(player.account or player.listens for player in (*players, *(before.record.players if before else ()))):
        return
    was, now = _seats(before) if before else {}, _seats(bout)
    for seat in was.keys() - now.keys():
        SEATS.remove(connection, fight_id=bout.id, seat=seat)
    for seat, row in now.items():
        if row != was.get(seat):
            SEATS.put(connection, row)
    for number in bout.asked - (before.asked if before else set()):
        if players[number].account or players[number].listens:
            NOTICES.add(connection, Notice(bout.id, number, "turn"))


def _seats(bout: Bout) -> dict[str, Seat]:
    waiting_on = bout.waiting_on
    return {
        seat: Seat(bout.id, seat, player.account, bout.record.characters.get(seat), _standing(bout, seat, waiting))
        for player in bout.record.players
        if player.account
        for waiting in [any(seat in waiting_on for seat in player.seats)]
        for seat in player.seats
    }


def _standing(bout: Bout, seat: str, waited_for: bool) -> str:
    if bout.match is None:
        return "declined" if bout.record.declined else "challenged" if waited_for else "accepted"
    if (result := bout.match.fight.result) is None:
        return "to-move" if waited_for else "waiting"
    if seat == REFEREE:
        return "refereed"
    if bout.record.arrangement.solo or bout.record.arrangement.computer_runs:
        return "practice"
    if not result.winners:
        return "drawn"
    owner = next((each.owner for each in bout.match.fight.fighters if each.name == seat), "")
    return "won" if (owner or seat) in result.winners else "lost"
