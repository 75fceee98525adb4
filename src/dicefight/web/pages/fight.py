"""The fight page, and all that a seat can do on it."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from dicefight.core.errors import DicefightError, MoveError, SetupError
from dicefight.core.latecomers import write_join
from dicefight.core.log import Entry
from dicefight.core.names import REFEREE, find_speaker, has_speaker
from dicefight.service import challenges, fair_dice, moves, seats, timeouts
from dicefight.service.bout import Bout
from dicefight.web.following import PAGE, After, EntryNumber, Stream, catch_up, event, follow
from dicefight.web.forms import Posted, Posting
from dicefight.web.pages.account import change_subscription
from dicefight.web.pages.draft import Draft, Row
from dicefight.web.pages.seated import Seated, Viewing, both, view_of
from dicefight.web.pages.view import View
from dicefight.web.refusals import classify
from dicefight.web.site import Visit, Visiting, see

router = APIRouter()
_ENTRIES_SHOWN = 100


def _page(visit: Visit, view: View, before: int = 0, status: int = 200, **form: str) -> Response:
    last = min(before - 1, view.bout.record.last_entry) if before else view.bout.record.last_entry
    entries = visit.fights.log(view.bout, max(0, last - _ENTRIES_SHOWN), last)
    return visit.page("fight.html", status, view=view, entries=entries, earlier=bool(before), form=form)


@both(router, "GET")
def fight(visit: Visiting, view: Viewing, before: EntryNumber = 0) -> Response:
    return _page(visit, view, before)


@both(router, "GET", "/update")
def update(visit: Visiting, view: Viewing, after: After) -> dict[str, Any]:
    return view.update(visit.fights.log(view.bout, after, after + PAGE))


@both(router, "GET", "/live")
async def live(visit: Visiting, view: Viewing, after: After) -> Response:
    def draw(bout: Bout, entries: list[Entry]) -> bytes:
        return event(json.dumps(replace(view, bout=bout).update(entries)), entries[-1].number if entries else None)

    return Stream(follow(visit.fights, view.bout.id, after, draw, (view.base, view.ticket, view.moderates)))


def _act(visit: Visit, view: View, posted: Posted, action: Callable[[], object]) -> Response:
    """Answers the script with what has changed, and a plain form with the page. A refusal keeps what was typed."""
    try:
        action()
    except DicefightError as error:
        if visit.scripted:
            raise
        kept = {"error": str(error), "emote": posted["emote"], "typed": posted["typed"]}
        return _page(visit, view_of(visit), 0, classify(error)[0], **kept)
    if not visit.scripted:
        return see(view.base)
    bout, entries = catch_up(visit.fights, view.bout.id, posted.number("after") or 0)
    return JSONResponse(replace(view, bout=bout).update(entries))


@both(router, "POST", "/move")
def move(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    def play() -> None:
        seat, text = _spoken(view, posted)
        if posted["emote"].strip():
            text += f"{' ' if '|' in text else ' | '}{posted['emote']}"
        key = posted.number(f"key.{seat}") or 0
        try:
            moves.play(visit.fights, ticket, seat, text, key)
        except MoveError as error:
            error.hint = error.hint if posted["do"] in ("", "typed") else ""  # buttons need no syntax
            raise

    return _act(visit, view, posted, play)


def _spoken(view: View, posted: Posted) -> tuple[str, str]:
    pressed, typed = posted["do"], posted["typed"].strip()
    seat = posted["seat"] or view.seats[0]
    if pressed == "emote":
        return seat, "emote"
    if pressed in ("", "typed"):
        seats = view.bout.playing.seats
        return find_speaker(typed, seats) if has_speaker(typed, seats) else (seat, typed)
    return posted[f"seat.{pressed.partition('.')[0]}"] or seat, " ".join(posted.all(f"words.{pressed}"))


@both(router, "POST", "/answer")
def answer(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    """All that a player says besides moves. Taking the seat is a POST too, so that a link preview cannot take it."""
    fights = visit.fights
    actions: dict[str, Callable[[], object]] = {
        "accept": lambda: challenges.accept(
            fights, ticket, posted.number("terms"), posted.all("consent"), posted["phrase"]
        ),
        "decline": lambda: challenges.decline(fights, ticket),
        "pause": lambda: timeouts.pause(fights, ticket, paused=True),
        "resume": lambda: timeouts.pause(fights, ticket, paused=False),
        "stir": lambda: fair_dice.add_phrase(fights, ticket, posted["phrase"]),
        "begin": lambda: challenges.give_the_word(fights, ticket),
    }
    return _act(visit, view, posted, actions.get(posted["answer"], lambda: seats.take(fights, ticket)))


@both(router, "POST", "/orders")
def orders(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    given = {topic: answer for topic, answer in posted.under("order.").items() if answer}
    return _act(visit, view, posted, lambda: moves.leave_orders(visit.fights, ticket, posted["seat"], given))


@both(router, "POST", "/hand-over")
def hand_over(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    token = seats.hand_over(visit.fights, ticket, posted["seat"])
    return visit.page("handed.html", view=view, seat=posted["seat"], token=token)


@both(router, "GET", "/terms")
def terms(visit: Visiting, view: Viewing, ticket: Seated) -> Response:
    return visit.page("terms.html", view=view, draft=Draft.of(view.bout.setup), problems=())


@both(router, "POST", "/terms")
def amend(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    draft = Draft.posted(view.rulebook, posted)
    if Draft.still_editing(view.rulebook, posted):
        return visit.page("terms.html", view=view, draft=draft, problems=())
    try:
        challenges.amend(visit.fights, ticket, draft.sheets, view.bout.setup.options.written() | draft.options)
    except SetupError as error:
        return visit.page("terms.html", 422, view=view, draft=draft, problems=error.problems)
    return see(view.base)


@both(router, "GET", "/latecomer")
def latecomer(visit: Visiting, view: Viewing, ticket: Seated) -> Response:
    return visit.page("latecomer.html", view=view, draft=Draft(view.rulebook, [Row(view.rulebook)]), reason="")


@both(router, "POST", "/latecomer")
def let_in(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    draft = Draft.posted(view.rulebook, posted)
    with visit.trying(posted):
        if posted.files:
            draft.take_files(visit.community, posted.files)
        elif not Draft.still_editing(view.rulebook, posted):
            seat = REFEREE if REFEREE in view.seats else view.seats[0]
            ruling = write_join([(row.sheet, row.copies) for row in draft.rows])
            moves.play(visit.fights, ticket, seat, f"{ruling} | {posted['reason']}", None)
            return see(view.base)
    return visit.page("latecomer.html", 422 if visit.problems else 200, view=view, draft=draft, reason=posted["reason"])


@both(router, "POST", "/push")
def hear_of_turns(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> dict[str, str]:
    return change_subscription(visit, ticket, posted)
