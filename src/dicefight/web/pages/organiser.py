"""The organiser's desk."""

from collections.abc import Callable
from itertools import islice
from typing import Any, get_args

from fastapi import APIRouter, Response

from dicefight.brackets import schedules
from dicefight.core.errors import SetupError
from dicefight.core.rules.sheets import filled
from dicefight.rulebooks import all_rulebooks
from dicefight.service import house_rules
from dicefight.service.accounts import accounts
from dicefight.service.tournaments import entering, organising, running, scheduling
from dicefight.service.tournaments.overview import overview
from dicefight.service.tournaments.plans import BracketPlan, Plan
from dicefight.store.accounts import Account
from dicefight.store.tournaments import EntryStatus
from dicefight.web.pages.tournaments import tournaments_page
from dicefight.web.presenters.forms import CLOCKS, Posted, Posting
from dicefight.web.site import SignedIn, Visit, Visiting, see

router = APIRouter()
_MOST_AWAITED = 256
_STATUSES: dict[str, EntryStatus] = {each: each for each in get_args(EntryStatus)}
_SEEDINGS: dict[str, running.Seeding] = {each: each for each in get_args(running.Seeding)}
_UNDECIDED: dict[str, running.Undecided] = {f"|{each}": each for each in get_args(running.Undecided)}


@router.post("/tournaments")
def create(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    accounts.require_organiser(account)
    with visit.trying(posted):
        plans = [filled(BracketPlan, {"rules": each, "format": posted["format"]}, "") for each in posted.all("rules")]
        made = organising.create(visit.community, account, filled(Plan, {"name": posted["name"]}, ""), plans)
        return see(f"/t/{made}/desk")
    return tournaments_page(visit)


def desk_page(visit: Visit, account: Account, tournament_id: str, links: dict[str, str] | None = None) -> Response:
    """Draws the organiser's desk. `links` are private links to show this once, by entrant."""
    with organising.reading(visit.community, tournament_id) as held:
        held.require(account)
    tournament = overview(visit.community, tournament_id, account)
    ready = (bout.fight for each in tournament.brackets for bout in each.bouts if bout.status == "ready" and bout.fight)
    awaiting = {
        stored_fight.id: stored_fight.awaiting for stored_fight in visit.fights.read_all(islice(ready, _MOST_AWAITED))
    }
    sets = house_rules.saved(visit.community)
    return visit.page(
        "tournament/desk.html",
        tournament=tournament,
        links=links or {},
        awaiting=awaiting,
        rulebooks=all_rulebooks(),
        sets=sets,
        clocks=CLOCKS,
    )


@router.get("/t/{tournament_id}/desk")
def desk(visit: Visiting, account: SignedIn, tournament_id: str) -> Response:
    return desk_page(visit, account, tournament_id)


def _moment(posted: Posted, name: str) -> float | None:
    return schedules.moment(posted[name], posted["zone"] or "UTC") if posted[name] else None


def _plan(posted: Posted) -> dict[str, Any]:
    return posted.under("plan.") | {key: _moment(posted, key) for key in ("opens", "closes")}


@router.post("/t/{tournament_id}/desk")
def act(visit: Visiting, account: SignedIn, tournament_id: str, posted: Posting) -> Response:
    fights, community, entrant, bout = visit.fights, visit.community, posted["entrant"], posted["bout"]
    tournament, where = (community, account, tournament_id), (fights, account, tournament_id, posted["bracket"])
    winner, own = posted["winner"], {key: value for key, value in posted.under("bracket.").items() if value}
    actions: dict[str, Callable[[], object]] = {
        "plan": lambda: organising.amend(*tournament, _plan(posted)),
        "open": lambda: organising.amend(*tournament, {"opens": None, "closes": None}),
        "close": lambda: organising.amend(*tournament, {"closes": community.clock()}),
        "bracket": lambda: organising.save_bracket(*tournament, filled(BracketPlan, own, "")),
        "remove": lambda: organising.remove_bracket(*tournament, posted["bracket"]),
        "approve-all": lambda: entering.approve_all(*tournament),
        "check-in": lambda: entering.check_in(community, entering.own(community, account, entrant)),
        "start": lambda: running.start(
            *where, _SEEDINGS.get(posted["seeding"], "random"), posted["seed"], posted.lines("order")
        ),
        "begin": lambda: running.give_the_order(*where, bout),
        "record": lambda: running.record(*where, bout, "" if winner in _UNDECIDED else winner, _UNDECIDED.get(winner)),
        "schedule": lambda: scheduling.set_time(*tournament, posted["bracket"], bout, _moment(posted, "at")),
        "swap": lambda: running.swap(*where, posted["one"], posted["other"]),
        "substitute": lambda: running.substitute(*where, posted["one"], posted["other"]),
    }
    with visit.trying(posted):
        if posted["do"] == "new-link":
            links = {entering.read(community, entrant).name: entering.new_link(fights, account, entrant)}
            return desk_page(visit, account, tournament_id, links)
        if posted["do"] in _STATUSES:
            entering.decide(fights, account, entrant, _STATUSES[posted["do"]], posted["reason"])
        elif posted["do"] in actions:
            actions[posted["do"]]()
        else:
            raise SetupError("Press one of the form's buttons.")
        return see(f"/t/{tournament_id}/desk#{posted['bracket'] if posted['bracket'].isalnum() else ''}")
    return desk_page(visit, account, tournament_id)
