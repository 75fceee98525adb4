"""Odds: of a fight, of a bracket, and the balance lab."""

from fastapi import APIRouter, Response
from markupsafe import Markup

from dicefight.core.rules.setup import Setup
from dicefight.odds import plots
from dicefight.odds.chances import percent
from dicefight.rulebooks import KEYS, all_rulebooks, rulebook
from dicefight.service.fights import forecasts
from dicefight.service.tournaments.prospects import prospects
from dicefight.web.http.waiting import worked_out
from dicefight.web.pages.seated import Seated, Viewing, both
from dicefight.web.pages.tournaments import Shown
from dicefight.web.presenters.draft import Draft
from dicefight.web.presenters.forms import Posting
from dicefight.web.site import Visiting

router = APIRouter()


@both(router, "GET", "/odds")
async def odds_page(visit: Visiting, view: Viewing) -> Response:
    history = await worked_out(forecasts.history, visit.fights, view.stored_fight) if view.stored_fight.match else None
    odds = await worked_out(forecasts.chances, visit.fights, view.stored_fight)
    return visit.page("odds/odds.html", view=view, odds=odds, history=history, percent=percent)


@both(router, "GET", "/hint")
async def hint_page(visit: Visiting, view: Viewing, ticket: Seated) -> Response:
    return visit.page(
        "odds/hint.html",
        view=view,
        odds=await worked_out(forecasts.hint, visit.fights, view.stored_fight, ticket),
        percent=percent,
    )


@router.get("/t/{tournament_id}/chances")
async def chances_page(visit: Visiting, tournament: Shown, bracket: str = "") -> Response:
    return visit.page(
        "odds/chances.html",
        tournament=tournament,
        found=await worked_out(prospects, visit.fights, tournament.id, bracket),
    )


@router.get("/lab")
def lab_page(visit: Visiting, rules: str = KEYS[0]) -> Response:
    draft = Draft.blank(rulebook(rules))
    for row, name in zip(draft.rows, ("Ana", "Bo"), strict=True):
        row.sheet = {**next(iter(draft.rulebook.ready_made.values()), {}), "name": name}
    return visit.page("odds/lab.html", rulebooks=all_rulebooks(), draft=draft, findings=())


@router.post("/lab")
async def run_lab(visit: Visiting, posted: Posting) -> Response:
    book = rulebook(posted["rules"])
    draft, visit.posted = Draft.posted(book, posted), posted
    if not Draft.still_editing(book, posted):
        with visit.trying(posted):
            setup, count = Setup.checked(book, draft.sheets, draft.options), posted.number("fights") or 0
            found = await worked_out(
                forecasts.simulate, visit.fights, setup, posted["vary"], count, "lab", visit.address
            )
            shown = {"findings": found, "plot": Markup(plots.plot(found)), "percent": percent}
            return visit.page("odds/lab.html", rulebooks=all_rulebooks(), draft=draft, **shown)
    return visit.page("odds/lab.html", rulebooks=all_rulebooks(), draft=draft, findings=())
