"""Sheets for a fight that has been made: a change of terms, a player's own sheet, and latecomers."""

from fastapi import Response

from dicefight.core.moves.latecomers import HIDDEN, write_join
from dicefight.core.text.names import REFEREE
from dicefight.service.accounts import characters
from dicefight.service.errors import ForbiddenError
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges
from dicefight.web.http.once import page_router
from dicefight.web.pages.seated import Seated, Viewing, both
from dicefight.web.presenters.draft import Draft
from dicefight.web.presenters.posted import Posting
from dicefight.web.presenters.sheet_row import Row
from dicefight.web.presenters.view import View
from dicefight.web.site import Visit, Visiting, see, signed_in

router = page_router()


@both(router, "GET", "/terms")
def terms(visit: Visiting, view: Viewing, ticket: Seated) -> Response:
    view.stored_fight.require_unveiled("a change to the whole terms")
    return visit.page("fight/terms.html", view=view, draft=Draft.of(view.stored_fight.setup))


@both(router, "POST", "/terms")
def amend(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    draft = Draft.posted(view.rulebook, posted)
    if not Draft.still_editing(view.rulebook, posted):
        with visit.trying():
            options = view.stored_fight.setup.options.written() | draft.shown_options
            challenges.amend(visit.fights, ticket, draft.sheets, options, posted.number("revision"))
            return see(view.base)
    return visit.page("fight/terms.html", view=view, draft=draft.opened_at(visit.problems))


def _own_characters(visit: Visit, view: View) -> dict[str, str]:
    own = characters.of_account(visit.community, visit.account.id) if visit.account else []
    return {each.id: each.name for each in own if characters.fights_by(each, view.rulebook)}


def _fill_from_character(visit: Visit, row: Row) -> None:
    """Copies in the sheet of the stored character that has just been picked. The fight does not go on its record."""
    if row.character:
        stored = characters.own(visit.community, signed_in(visit), row.character)
        team = {"team": row.sheet["team"]} if row.sheet.get("team") else {}
        row.sheet, row.character = characters.sheet_of(stored, row.rulebook) | team, ""


def _own_sheet_page(visit: Visit, view: View, seat: str, row: Row) -> Response:
    row.is_open, row.left_out = True, characters.keys_not_kept(view.rulebook)
    return visit.page(
        "fight/own_sheet.html",
        view=view,
        seat=seat,
        row=row.opened_at(visit.problems, 1),
        characters=_own_characters(visit, view),
        revision=challenges.sheet_revision(view.stored_fight, seat),
    )


@both(router, "GET", "/sheet")
def own_sheet(visit: Visiting, view: Viewing, ticket: Seated, seat: str = "") -> Response:
    seat = seat or view.seats[0]
    if seat not in view.seats or seat not in view.stored_fight.setup.names:
        raise ForbiddenError("That is no fighter of yours.")
    [sheet] = (each.changed() for each in view.stored_fight.setup.sheets if each.name == seat)
    wanted = seat in view.stored_fight.record.sheets_wanted
    return _own_sheet_page(visit, view, seat, Row(view.rulebook, {} if wanted else sheet))


@both(router, "POST", "/sheet")
def bring_sheet(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    row, seat = Row.posted(view.rulebook, posted, "fighters.0"), posted["seat"]
    with visit.trying():
        _fill_from_character(visit, row)
        if posted.files:
            row.fill_from(visit.community, posted.files)
        elif not Draft.still_editing(view.rulebook, posted):
            challenges.bring_sheet(visit.fights, ticket, seat, row.sheet, posted.revision)
            return see(view.base)
    return _own_sheet_page(visit, view, seat, row)


def _latecomer_page(visit: Visit, view: View, draft: Draft) -> Response:
    may_hide = REFEREE in view.seats and view.stored_fight.record.refereed and view.rulebook.powers.scenes
    own = _own_characters(visit, view)
    return visit.page("fight/latecomer.html", view=view, draft=draft, characters=own, may_hide=may_hide)


@both(router, "GET", "/latecomer")
def latecomer(visit: Visiting, view: Viewing, ticket: Seated) -> Response:
    return _latecomer_page(visit, view, Draft(view.rulebook, [Row(view.rulebook, is_open=True)]))


@both(router, "POST", "/latecomer")
def let_in(visit: Visiting, view: Viewing, ticket: Seated, posted: Posting) -> Response:
    draft = Draft.posted(view.rulebook, posted)
    with visit.trying():
        for row in draft.rows:
            _fill_from_character(visit, row)
        if posted.files:
            draft.take_files(visit.community, posted.files)
        elif not Draft.still_editing(view.rulebook, posted):
            seat = REFEREE if REFEREE in view.seats else view.seats[0]
            ruling = write_join(
                [(row.sheet | ({HIDDEN: True} if row.hidden else {}), row.copies) for row in draft.rows]
            )
            moves.play(visit.fights, ticket, seat, f"{ruling} | {posted['reason']}", None)
            return see(view.base)
    return _latecomer_page(visit, view, draft.opened_at(visit.problems))
