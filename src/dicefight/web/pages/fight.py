"""The fight page, at /f/ID for spectators and at /s/TOKEN for whoever holds a seat."""

from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from dicefight.core.errors import DicefightError, SetupError
from dicefight.core.latecomers import write_join
from dicefight.core.names import REFEREE, find_speaker, has_speaker
from dicefight.service import challenges, moves, seats
from dicefight.service.record import Ticket
from dicefight.web.failures import classify, problems_of
from dicefight.web.following import PAGE, After, EntryNumber, catch_up, follow
from dicefight.web.forms import Posted, Posting
from dicefight.web.pages.draft import Draft, Row
from dicefight.web.pages.view import View
from dicefight.web.site import Visit, Visiting, see

router = APIRouter()


def _view(visit: Visiting) -> View:
    path = visit.request.path_params
    if "token" in path:
        ticket = visit.fights.ticket(path["token"])
        bout = visit.fights.read(ticket.fight_id)
        bout.player(ticket)
        return View(bout, f"/s/{path['token']}", ticket)
    return View(visit.fights.read(path["fight_id"]), f"/f/{path['fight_id']}")


Viewing = Annotated[View, Depends(_view)]


def _ticket(view: View) -> Ticket:
    assert view.ticket
    return view.ticket


def _page(visit: Visit, view: View, before: int = 0, status: int = 200, **form: str) -> Response:
    last = min(before - 1, view.bout.record.last_entry) if before else view.bout.record.last_entry
    entries = visit.fights.log(view.bout, max(0, last - PAGE), last)
    return visit.page("fight.html", status, view=view, entries=entries, earlier=bool(before), form=form)


@router.get("/f/{fight_id}")
@router.get("/s/{token}")
def fight(visit: Visiting, view: Viewing, before: EntryNumber = 0) -> Response:
    return _page(visit, view, before)


@router.get("/f/{fight_id}/update")
@router.get("/s/{token}/update")
def update(visit: Visiting, view: Viewing, after: After) -> dict[str, Any]:
    return view.update(visit.fights.log(view.bout, after, after + PAGE))


@router.get("/f/{fight_id}/live", response_class=EventSourceResponse)
@router.get("/s/{token}/live", response_class=EventSourceResponse)
async def live(visit: Visiting, view: Viewing, after: After) -> AsyncIterator[ServerSentEvent]:
    async for bout, entries in follow(visit.fights, view.bout.id, after):
        data = View(bout, view.base, view.ticket).update(entries)
        yield ServerSentEvent(data=data, id=str(entries[-1].number) if entries else None, retry=1000)


def _act(visit: Visit, view: View, posted: Posted, action: Callable[[], object]) -> Response:
    """Answers the script with what has changed, and a plain form with the page. A refusal keeps what was typed."""
    try:
        action()
    except DicefightError as error:
        if visit.scripted:
            raise
        kept = {"error": str(error), "emote": posted["emote"], "typed": posted["typed"]}
        return _page(visit, _view(visit), 0, classify(error)[0], **kept)
    if not visit.scripted:
        return see(view.base)
    bout, entries = catch_up(visit.fights, view.bout.id, posted.number("after") or 0)
    return JSONResponse(View(bout, view.base, view.ticket).update(entries))


@router.post("/s/{token}/move")
def move(visit: Visiting, view: Viewing, posted: Posting) -> Response:
    def play() -> None:
        seat, text = _spoken(view, posted)
        if posted["emote"].strip():
            text += f"{' ' if '|' in text else ' | '}{posted['emote']}"
        moves.play(visit.fights, _ticket(view), seat, text, posted.number(f"key.{seat}") or 0)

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


@router.post("/s/{token}/answer")
def answer(visit: Visiting, view: Viewing, posted: Posting) -> Response:
    """Whatever can be said to a challenge. Taking the seat is a POST too, so that a link preview cannot take it."""
    fights, ticket = visit.fights, _ticket(view)
    actions: dict[str, Callable[[], object]] = {
        "accept": lambda: challenges.accept(fights, ticket, posted.number("terms"), posted.all("consent")),
        "decline": lambda: challenges.decline(fights, ticket),
        "begin": lambda: challenges.give_the_word(fights, ticket),
    }
    return _act(visit, view, posted, actions.get(posted["answer"], lambda: seats.take(fights, ticket)))


@router.post("/s/{token}/orders")
def orders(visit: Visiting, view: Viewing, posted: Posting) -> Response:
    given = {topic: answer for topic, answer in posted.under("order.").items() if answer}
    return _act(visit, view, posted, lambda: moves.leave_orders(visit.fights, _ticket(view), posted["seat"], given))


@router.post("/s/{token}/hand-over")
def hand_over(visit: Visiting, view: Viewing, posted: Posting) -> Response:
    token = seats.hand_over(visit.fights, _ticket(view), posted["seat"])
    return visit.page("handed.html", view=view, seat=posted["seat"], token=token)


@router.get("/s/{token}/terms")
def terms(visit: Visiting, view: Viewing) -> Response:
    return visit.page("terms.html", view=view, draft=Draft.of(view.bout.setup), problems=())


@router.post("/s/{token}/terms")
def amend(visit: Visiting, view: Viewing, posted: Posting) -> Response:
    draft = Draft.posted(view.rulebook, posted)
    if Draft.still_editing(view.rulebook, posted):
        return visit.page("terms.html", view=view, draft=draft, problems=())
    try:
        challenges.amend(visit.fights, _ticket(view), draft.sheets, view.bout.setup.options.written() | draft.options)
    except SetupError as error:
        return visit.page("terms.html", 422, view=view, draft=draft, problems=error.problems)
    return see(view.base)


@router.get("/s/{token}/latecomer")
def latecomer(visit: Visiting, view: Viewing) -> Response:
    return visit.page("latecomer.html", view=view, row=Row(view.rulebook), reason="", problems=())


@router.post("/s/{token}/latecomer")
def let_in(visit: Visiting, view: Viewing, posted: Posting) -> Response:
    row, problems = Row.posted(view.rulebook, posted, "fighters.0"), []
    if not Draft.still_editing(view.rulebook, posted):
        seat = REFEREE if REFEREE in view.seats else view.seats[0]
        try:
            moves.play(
                visit.fights, _ticket(view), seat, f"{write_join(row.sheet, row.copies)} | {posted['reason']}", None
            )
            return see(view.base)
        except DicefightError as error:
            problems = problems_of(error)
    return visit.page(
        "latecomer.html", 422 if problems else 200, view=view, row=row, reason=posted["reason"], problems=problems
    )
