"""Signing up, and an entrant's own page: at /entries/ID for an account, and at /e/TOKEN by a private link."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from dicefight.brackets import schedules
from dicefight.core.rules.sheets import filled
from dicefight.rulebooks import rulebook
from dicefight.service.accounts import characters
from dicefight.service.tournaments import entering, scheduling
from dicefight.service.tournaments.overview import overview
from dicefight.service.tournaments.plans import Availability, Entry
from dicefight.store.tournaments import Entrant
from dicefight.web.pages.organiser import desk_page
from dicefight.web.pages.tournaments import Shown
from dicefight.web.presenters.forms import Posted, Posting
from dicefight.web.site import SignedIn, Visiting, see, signed_in

router = APIRouter()


def _availability(posted: Posted) -> dict[str, Any]:
    return {"availability": posted["availability"], "zone": posted["zone"].strip(), "hours": posted.all("hours")}


@router.get("/t/{tournament_id}/enter")
def sign_up_page(visit: Visiting, account: SignedIn, tournament: Shown) -> Response:
    models = {label: label for each in tournament.brackets for label in rulebook(each.plan.rules).ready_made}
    own = characters.of_account(visit.community, account.id)
    return visit.page("tournament/enter.html", tournament=tournament, own=own, models=models, zones=schedules.zones())


@router.post("/t/{tournament_id}/enter")
def sign_up(visit: Visiting, account: SignedIn, tournament: Shown, posted: Posting) -> Response:
    with visit.trying(posted):
        given = {key: posted[key] for key in ("bracket", "name", "race", "weapon", "player", "ready_made")}
        made = entering.enter(visit.community, account, tournament.id, filled(Entry, given | _availability(posted), ""))
        if made.token:
            return desk_page(visit, account, tournament.id, {made.entrant.name: made.token})
        return see(f"/entries/{made.entrant.id}")
    return sign_up_page(visit, account, tournament)


def _entrant(visit: Visiting) -> Entrant:
    path = visit.request.path_params
    if "token" in path:
        return entering.by_link(visit.community, path["token"])
    return entering.own(visit.community, signed_in(visit), path["entrant_id"])


Own = Annotated[Entrant, Depends(_entrant)]


@router.get("/e/{token}")
@router.get("/entries/{entrant_id}")
def entry_page(visit: Visiting, entrant: Own) -> Response:
    tournament = overview(visit.community, entrant.tournament_id)
    bracket = next(each for each in tournament.brackets if each.id == entrant.bracket_id)
    bouts = [each for each in bracket.bouts if entrant.id in each.entrants]
    bout = next((each for each in bouts if not each.decided), None)
    duel = bout and bout.status == "ready" and len(bout.fighters) == 2
    times = scheduling.times_that_suit(visit.community, tournament.id, bracket.id, bout.key) if bout and duel else []
    shown = {
        "tournament": tournament,
        "bracket": bracket,
        "entrant": entrant,
        "bouts": bouts,
        "bout": bout,
        "times": times,
    }
    is_out = bracket.format in ("single", "double") and not any(
        entrant.name in each.fighters for each in bracket.bouts if each.status == "waiting"
    )
    return visit.page(
        "tournament/entry.html", is_out=is_out, zones=schedules.zones(), local=schedules.local_time, **shown
    )


@router.post("/e/{token}")
@router.post("/entries/{entrant_id}")
def act(visit: Visiting, entrant: Own, posted: Posting) -> Response:
    community, token = visit.community, visit.request.path_params.get("token")
    with visit.trying(posted):
        if posted["fight"] and token:
            return see(f"/s/{entering.seat_token(visit.fights, token, posted['fight'])}")
        if posted["at"] or posted["typed_at"]:
            scheduling.propose(
                community, entrant, posted["bout"], schedules.moment(posted["at"] or posted["typed_at"], entrant.zone)
            )
        elif posted["do"] == "withdraw":
            entering.withdraw(visit.fights, entrant)
        elif posted["do"] == "check-in":
            entering.check_in(community, entrant)
        elif posted["do"] == "availability":
            entering.set_availability(community, entrant, filled(Availability, _availability(posted), ""))
        return see(visit.request.url.path)
    return entry_page(visit, entrant)
