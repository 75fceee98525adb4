"""Entries in a tournament. An entry's own routes take its account's token, its organiser's, or that of its link."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import AwareDatetime, BaseModel, Field

from dicefight.brackets import schedules
from dicefight.service.errors import ForbiddenError
from dicefight.service.tournaments import entering, scheduling
from dicefight.service.tournaments.overview import EntryShown, entry_shown
from dicefight.service.tournaments.plans import Availability, Correction, Entry
from dicefight.store.tournaments import Entrant, EntryStatus
from dicefight.web.api.revisions import Revision
from dicefight.web.api.schemas import Body
from dicefight.web.api.seated import Bearer, bearer
from dicefight.web.site import SignedIn, Visit, Visiting, signed_in

router = APIRouter(tags=["entries"], dependencies=[Depends(bearer)])
_ONE = "/entries/{entrant_id}"


def _entrant(visit: Visiting, entrant_id: str, token: Bearer) -> Entrant:
    if visit.account or not token:
        return entering.own(visit.community, signed_in(visit), entrant_id)
    if (entrant := entering.by_link(visit.community, token.credentials)).id != entrant_id:
        raise ForbiddenError("That token is for another entry.")
    return entrant


Own = Annotated[Entrant, Depends(_entrant)]


class EnteredOut(BaseModel):
    entry: EntryShown
    url: str | None = Field(None, description="A private link, shown only this once. Its last part is its token.")


def _out(visit: Visit, entrant_id: str, token: str = "") -> EnteredOut:
    entry = entry_shown(entering.read(visit.community, entrant_id))
    return EnteredOut(entry=entry, url=visit.link(f"/e/{token}") if token else None)


@router.post("/tournaments/{tournament_id}/entries", status_code=201)
def enter(visit: Visiting, account: SignedIn, tournament_id: str, entry: Entry) -> EnteredOut:
    made = entering.enter(visit.community, account, tournament_id, entry)
    return _out(visit, made.entrant.id, made.token)


@router.get(_ONE)
def read_entry(visit: Visiting, entrant: Own) -> EnteredOut:
    return _out(visit, entrant.id)


@router.patch(_ONE)
def correct_entry(
    visit: Visiting, account: SignedIn, entrant_id: str, changes: Correction, revision: Revision = None
) -> EnteredOut:
    """For the organiser."""
    entering.correct(visit.fights, account, entrant_id, changes, revision)
    return _out(visit, entrant_id)


class StatusIn(Body):
    status: EntryStatus
    reason: str = ""


@router.put(_ONE + "/status")
def decide_entry(
    visit: Visiting, account: SignedIn, entrant_id: str, body: StatusIn, revision: Revision = None
) -> EnteredOut:
    """For the organiser."""
    entering.decide(visit.fights, account, entrant_id, body.status, body.reason, revision)
    return _out(visit, entrant_id)


@router.post(_ONE + "/link")
def make_entry_link(visit: Visiting, account: SignedIn, entrant_id: str) -> EnteredOut:
    """For the organiser. The old link stops working."""
    return _out(visit, entrant_id, entering.new_link(visit.fights, account, entrant_id))


@router.post(_ONE + "/withdraw")
def withdraw(visit: Visiting, entrant: Own) -> EnteredOut:
    entering.withdraw(visit.fights, entrant)
    return _out(visit, entrant.id)


@router.post(_ONE + "/check-in")
def check_in(visit: Visiting, entrant: Own) -> EnteredOut:
    entering.check_in(visit.community, entrant)
    return _out(visit, entrant.id)


@router.put(_ONE + "/availability")
def set_availability(
    visit: Visiting, entrant: Own, availability: Availability, revision: Revision = None
) -> EnteredOut:
    entering.set_availability(visit.community, entrant, availability, revision)
    return _out(visit, entrant.id)


@router.get(_ONE + "/bouts/{bout}/times")
def list_times(visit: Visiting, entrant: Own, bout: str) -> list[float]:
    """Times that suit both, and are clear of their other bouts."""
    return scheduling.times_that_suit(visit.community, entrant.tournament_id, entrant.bracket_id, bout)


class ProposalIn(Body):
    at: AwareDatetime


@router.post(_ONE + "/bouts/{bout}/proposal", status_code=204)
def propose_time(visit: Visiting, entrant: Own, bout: str, body: ProposalIn) -> None:
    """Naming the time that the other has proposed confirms it."""
    scheduling.propose(visit.community, entrant, bout, schedules.moment(body.at.isoformat()))


class SeatTokenOut(BaseModel):
    token: str


@router.post(_ONE + "/seats/{fight_id}")
def make_seat_token(visit: Visiting, entrant: Own, token: Bearer, fight_id: str) -> SeatTokenOut:
    """For an entry by link: the token of its seat in its present bout."""
    return SeatTokenOut(token=entering.seat_token(visit.fights, token.credentials if token else "", fight_id))
