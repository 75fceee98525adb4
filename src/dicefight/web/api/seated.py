"""Who an API request is, in one fight: a seat's token, an account's token, or nobody."""

from typing import Annotated

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from dicefight.service.errors import ForbiddenError
from dicefight.service.fights.record import Ticket
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.web.site import Visiting

bearer = HTTPBearer(auto_error=False, description="An account's API token, or a seat's: the last part of its link.")
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)]


def ticket_if_any(visit: Visiting, fight_id: str, token: Bearer) -> Ticket | None:
    if not token or visit.account:
        return visit.fights.visible(fight_id, visit.account).ticket_of(visit.account)
    if (ticket := visit.fights.ticket(token.credentials)).fight_id != fight_id:
        raise ForbiddenError("That token is for another fight.")
    return ticket


MaybeSeated = Annotated[Ticket | None, Depends(ticket_if_any)]


def seat_of(ticket: Ticket | None) -> Ticket:
    if ticket is None:
        raise ForbiddenError("This needs the token of a seat in this fight, sent as: Authorization: Bearer TOKEN.")
    return ticket


async def _seated(ticket: MaybeSeated) -> Ticket:
    return seat_of(ticket)  # async, or FastAPI would change threads for it


def _stored_fight(visit: Visiting, fight_id: str, ticket: MaybeSeated) -> StoredFight:
    return visit.fights.read(fight_id).seen_by(ticket)


def _by_token(visit: Visiting, token: Bearer) -> Ticket:
    return visit.fights.ticket(token.credentials if token else "")


ByToken = Annotated[Ticket, Depends(_by_token)]
Seated = Annotated[Ticket, Depends(_seated)]
Watching = Annotated[StoredFight, Depends(_stored_fight)]
