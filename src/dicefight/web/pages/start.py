"""The home page, where a fight is set up, and the page of links that follows."""

from fastapi import APIRouter, Response

from dicefight.core.errors import SetupError
from dicefight.rulebooks import KEYS, all_rulebooks, rulebook
from dicefight.service import challenges, seats
from dicefight.service.record import Arrangement
from dicefight.web.forms import Posting
from dicefight.web.pages.draft import Draft
from dicefight.web.site import Visit, Visiting, see

router = APIRouter()


def _form(visit: Visit, draft: Draft, ways: dict[str, str], problems: tuple[str, ...] = ()) -> Response:
    status = 422 if problems else 200
    return visit.page("start.html", status, rulebooks=all_rulebooks(), draft=draft, ways=ways, problems=problems)


@router.get("/")
def home(visit: Visiting, rules: str = KEYS[0]) -> Response:
    return _form(visit, Draft.blank(rulebook(rules)), {"referee_server_dice": "on"})


@router.post("/")
def set_up(visit: Visiting, posted: Posting) -> Response:
    book = rulebook(posted["rules"])
    draft, ways = Draft.posted(book, posted), posted.under("way.")
    if Draft.still_editing(book, posted):
        return _form(visit, draft, ways)
    try:
        setup = draft.setup()
        arrangement = Arrangement(
            table_dice=ways.get("table_dice") == "on",
            solo=ways.get("solo") == "on",
            referee_fights=ways.get("referee_fights") == "on",
            referee_runs=draft.run_by_referee(),
            referee_server_dice=ways.get("referee_server_dice") == "on",
        )
        created = challenges.create(visit.fights, setup, arrangement)
    except SetupError as error:
        return _form(visit, draft, ways, error.problems)
    return see(f"/s/{created.token(setup.names[0])}" if arrangement.solo else f"/links/{created.host_token}")


@router.post("/sheet-notes")
def sheet_notes(posted: Posting) -> list[list[str]]:
    """What follows from each sheet on the form, as it is being filled in."""
    return [row.notes for row in Draft.posted(rulebook(posted["rules"]), posted).rows]


@router.get("/links/{host_token}")
def links(visit: Visiting, host_token: str) -> Response:
    bout, tokens = seats.links(visit.fights, host_token)
    return visit.page("links.html", bout=bout, tokens=tokens)
