"""The page on which a referee pastes the game's chat log."""

from fastapi import APIRouter, Response

from dicefight.service import game_logs
from dicefight.web.forms import Posting
from dicefight.web.pages.seated import Seated, Viewing, both
from dicefight.web.site import Visiting

router = APIRouter()


@both(router, "GET", "/log")
@both(router, "POST", "/log")
def game_log(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    log, result, proposed = posted["log"], "", None
    with visit.trying(posted):
        if posted["do"] == "confirm":
            result = game_logs.confirm(visit.fights, ticket, posted.lines("moves"), posted.number("position") or 0)
        log = {"confirm": posted["rest"], "skip": posted["rest-if-skipped"]}.get(posted["do"], log)
    with visit.trying(posted):
        proposed = game_logs.next_exchange(visit.fights, ticket, log)
    proposed = proposed or game_logs.next_exchange(visit.fights, ticket, "")  # raises if the log was not the cause
    return visit.page("game_log.html", view=view, log=log, result=result, proposed=proposed)
