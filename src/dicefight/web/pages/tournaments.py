"""Tournaments, as anyone sees them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response

from dicefight.rulebooks import all_rulebooks, rulebook
from dicefight.service.tournaments import entering, organising, publishing, ratings
from dicefight.service.tournaments.overview import Overview, overview
from dicefight.web import bracket_chart
from dicefight.web.downloads import tournament_download
from dicefight.web.following import Stream, changes
from dicefight.web.site import Visiting

router = APIRouter()


def _event(visit: Visiting, tournament_id: str) -> Overview:
    return overview(visit.community, tournament_id, visit.account)


Event = Annotated[Overview, Depends(_event)]


@router.get("/tournaments")
def tournaments_page(visit: Visiting) -> Response:
    events, hall = organising.latest(visit.community), organising.champions(visit.community)
    entered = (
        {each.tournament_id for each in entering.of_account(visit.community, visit.account)} if visit.account else ()
    )
    return visit.page("tournaments.html", events=events, hall=hall, entered=entered, rulebooks=all_rulebooks())


@router.get("/ratings/{rules}")
def ratings_page(visit: Visiting, rules: str) -> Response:
    book = rulebook(rules)
    return visit.page(
        "ratings.html", book=book, rulebooks=all_rulebooks(), rated=ratings.table(visit.community, book.key)
    )


@router.get("/t/{tournament_id}")
def tournament_page(visit: Visiting, event: Event) -> Response:
    own = entering.of_account(visit.community, visit.account) if visit.account else []
    own = [each for each in own if each.tournament_id == event.id]
    return visit.page("tournament.html", event=event, own=own, charts=bracket_chart)


@router.get("/t/{tournament_id}/live")
async def live(visit: Visiting, event: Event) -> Response:
    return Stream(changes(visit.community.watchers, event.id))


@router.get("/t/{tournament_id}/post")
def post(visit: Visiting, event: Event, style: publishing.Export = "bbcode") -> Response:
    text = publishing.export(event, style)
    if style in ("csv", "roster"):
        return tournament_download(event.id, style, text)
    return visit.page("tournament_post.html", event=event, text=text)


@router.get("/t/{tournament_id}/calendar.ics")
def calendar(visit: Visiting, event: Event, entrant: str = "") -> Response:
    return tournament_download(
        event.id, "ics", publishing.calendar(event, visit.link, visit.community.clock(), entrant)
    )
