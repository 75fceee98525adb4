"""The page on which a referee pastes the game's chat log."""

from fastapi import Response

from dicefight.files.chat_logs.played import is_bookmark
from dicefight.service.play import game_logs
from dicefight.web.http.once import page_router
from dicefight.web.pages.seated import Seated, Viewing, both
from dicefight.web.presenters.posted import Posting
from dicefight.web.site import Visiting

router = page_router()


@both(router, "GET", "/log")
@both(router, "POST", "/log")
def game_log(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    log, result, proposed = posted["log"], "", None
    picked = [posted["pick"] or posted["written"].strip()] if posted["pick"] or posted["do"] == "write" else []
    with visit.trying():
        if picked or posted["do"] == "confirm":
            moves, position = picked or posted.lines("moves"), posted.number("position") or 0
            result, log = game_logs.confirm(visit.fights, ticket, moves, position), posted["rest"]
        elif posted["do"] == "skip":
            log = posted["rest-if-skipped"]
    with visit.trying():
        proposed = game_logs.next_exchange(visit.fights, ticket, log)
    proposed = proposed or game_logs.next_exchange(visit.fights, ticket, "")  # raises if the log was not the cause
    return visit.page(
        "fight/game_log.html", view=view, log="" if is_bookmark(log) else log, result=result, proposed=proposed
    )
