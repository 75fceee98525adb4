"""The fight page, and all that a seat can do on it."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fastapi import Response
from fastapi.responses import JSONResponse

from dicefight.core.engine.log import LogEntry
from dicefight.core.errors import DicefightError, MoveError
from dicefight.core.moves.latecomers import write_join
from dicefight.core.text.names import REFEREE, find_speaker, has_speaker
from dicefight.service.fights import fair_dice
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.service.play import moves, timeouts
from dicefight.service.setting_up import challenges, seats
from dicefight.web.http.once import page_router
from dicefight.web.http.refusals import classify
from dicefight.web.http.streams import PAGE, After, Audience, EntryNumber, Stream, catch_up, event, follow
from dicefight.web.pages.account import change_subscription
from dicefight.web.pages.new_links import NewLinks, show
from dicefight.web.pages.seated import Seated, Viewing, both, view_of
from dicefight.web.presenters.draft import Draft, Row
from dicefight.web.presenters.posted import Posted, Posting
from dicefight.web.presenters.view import View
from dicefight.web.site import Visit, Visiting, see

router = page_router()
_ENTRIES_SHOWN = 100


def _page(visit: Visit, view: View, before: int = 0, status: int = 200, **form: str) -> Response:
    last = min(before - 1, view.stored_fight.record.last_entry) if before else view.stored_fight.record.last_entry
    entries = visit.fights.log(view.stored_fight, max(0, last - _ENTRIES_SHOWN), last)
    return visit.page("fight/fight.html", status, view=view, entries=entries, earlier=bool(before), form=form)


@both(router, "GET")
def fight(visit: Visiting, view: Viewing, before: EntryNumber = 0) -> Response:
    return _page(visit, view, before)


@both(router, "GET", "/update")
def update(visit: Visiting, view: Viewing, after: After) -> dict[str, Any]:
    return view.update(visit.fights.log(view.stored_fight, after, after + PAGE))


@both(router, "GET", "/live")
async def live(visit: Visiting, view: Viewing, after: After) -> Response:
    def draw(stored_fight: StoredFight, entries: list[LogEntry]) -> bytes:
        return event(
            json.dumps(replace(view, stored_fight=stored_fight).update(entries)),
            entries[-1].number if entries else None,
        )

    def admitted() -> bool:
        return view_of(visit.fresh()).viewer == view.viewer

    arrangement = view.stored_fight.record.arrangement
    if view.ticket or view.moderates or arrangement.visibility == "private":
        audience = Audience((view.base, visit.cookie), draw, admitted, shows_time=bool(arrangement.clock))
    else:
        audience = Audience(view.base, draw, shows_time=bool(arrangement.clock))
    return Stream(follow(visit.fights, view.stored_fight.id, after, audience))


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
    stored_fight, entries = catch_up(visit.fights, view.stored_fight.id, posted.number("after") or 0)
    return JSONResponse(replace(view, stored_fight=stored_fight).update(entries))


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
        seats = view.stored_fight.playing.seats
        return find_speaker(typed, seats) if has_speaker(typed, seats) else (seat, typed)
    return posted[f"seat.{pressed.partition('.')[0]}"] or seat, " ".join(posted.all(f"words.{pressed}"))


@both(router, "POST", "/answer")
def answer(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    """Takes all that a player says besides moves.

    Taking the seat is a POST too, so that a link preview cannot take it.
    """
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
    return _act(
        visit, view, posted, lambda: moves.leave_orders(visit.fights, ticket, posted["seat"], given, posted.revision)
    )


@both(router, "POST", "/hand-over")
def hand_over(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    token = seats.hand_over(visit.fights, ticket, posted["seat"])
    replaces_this_page = "token" in visit.request.path_params and visit.fights.ticket(token) == ticket
    back = f"/s/{token}" if replaces_this_page else view.base
    advice = "Send it privately to whoever is to hold the seat."
    links = {posted["seat"]: visit.link(f"/s/{token}")}
    return show(visit, NewLinks(f"A new link for {posted['seat']}", advice, links, {"Back to the fight": back}))


@both(router, "GET", "/terms")
def terms(visit: Visiting, view: Viewing, ticket: Seated) -> Response:
    return visit.page("fight/terms.html", view=view, draft=Draft.of(view.stored_fight.setup))


@both(router, "POST", "/terms")
def amend(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    draft = Draft.posted(view.rulebook, posted)
    if not Draft.still_editing(view.rulebook, posted):
        with visit.trying():
            options = view.stored_fight.setup.options.written() | draft.shown_options
            challenges.amend(visit.fights, ticket, draft.sheets, options, posted.number("revision"))
            return see(view.base)
    return visit.page("fight/terms.html", view=view, draft=draft)


@both(router, "GET", "/latecomer")
def latecomer(visit: Visiting, view: Viewing, ticket: Seated) -> Response:
    return visit.page("fight/latecomer.html", view=view, draft=Draft(view.rulebook, [Row(view.rulebook)]))


@both(router, "POST", "/latecomer")
def let_in(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    draft = Draft.posted(view.rulebook, posted)
    with visit.trying():
        if posted.files:
            draft.take_files(visit.community, posted.files)
        elif not Draft.still_editing(view.rulebook, posted):
            seat = REFEREE if REFEREE in view.seats else view.seats[0]
            ruling = write_join([(row.sheet, row.copies) for row in draft.rows])
            moves.play(visit.fights, ticket, seat, f"{ruling} | {posted['reason']}", None)
            return see(view.base)
    return visit.page("fight/latecomer.html", view=view, draft=draft)


@both(router, "POST", "/push")
def hear_of_turns(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> dict[str, str]:
    return change_subscription(visit, ticket, posted)
