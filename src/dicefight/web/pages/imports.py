"""Uploading or pasting a file, with a preview before anything is stored."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Response
from starlette.datastructures import UploadFile

from dicefight.core.errors import SetupError
from dicefight.files import rosters
from dicefight.files.rule_tables import TABLES, rule_table
from dicefight.files.sheet_lists import read_sheets
from dicefight.files.tables.reading import Upload
from dicefight.rulebooks import all_rulebooks, rulebook
from dicefight.service import accounts, house_rules, imports
from dicefight.service.imports import Imported, Keep
from dicefight.service.tournaments import organising
from dicefight.web.forms import Posted, Posting, in_full
from dicefight.web.pages.draft import Draft, Row
from dicefight.web.pages.organiser import desk_page
from dicefight.web.pages.start import start_form
from dicefight.web.site import SignedIn, Visit, Visiting, see

router = APIRouter()
_KEEPS: dict[str, Keep] = {"all": "all", "good": "good"}


@dataclass
class Offered:
    """What was uploaded or pasted. A file comes back with each later form, so the server keeps nothing meanwhile."""

    upload: Upload
    is_new: bool = False

    @classmethod
    def of(cls, posted: Posted) -> "Offered":
        if isinstance(file := posted.form.get("file"), UploadFile) and file.filename:
            with file.file as spooled:
                return cls(Upload(spooled.read(), file.filename), is_new=True)
        if posted["text"].strip():
            return cls(Upload(posted["text"].encode(errors="replace")))
        try:
            return cls(Upload(b64decode(posted["kept"]), posted["kept-name"]))
        except ValueError:
            return cls(Upload(b""))

    @property
    def kept(self) -> str:
        return b64encode(self.upload.data).decode()


def _tried(visit: Visit, posted: Posted, work: Callable[[Upload, Keep], Imported]) -> tuple[Offered, Imported | None]:
    offered, done = Offered.of(posted), None
    visit.posted = posted
    with visit.trying(posted):
        if offered.upload.data or offered.upload.name:
            done = work(offered.upload, "nothing" if offered.is_new else _KEEPS.get(posted["keep"], "nothing"))
        elif visit.request.method == "POST":
            raise SetupError("Choose a file, or paste some text.")
    return offered, done


def _fills(posted: Posted) -> rosters.Fills:
    fills: dict[str, dict[str, str]] = {}
    fresh = bool(getattr(posted.form.get("file"), "filename", ""))
    for name, text in posted.under("fill.").items():
        row, _, key = name.partition(".")
        if not (row and fresh):
            fills.setdefault(row, {})[key] = text
    return fills


@router.api_route("/t/{tournament_id}/roster", methods=["GET", "POST"])
def roster(visit: Visiting, account: SignedIn, tournament_id: str, posted: Posting) -> Response:
    with organising.reading(visit.community, tournament_id) as held:
        held.require(account)
        event, brackets = held.tournament, [each.plan["name"] for each in held.brackets]
    fills = _fills(posted)
    offered, done = _tried(
        visit, posted, lambda file, keep: imports.roster(visit.community, account, tournament_id, file, keep, fills)
    )
    if done and done.stored:
        return desk_page(visit, account, tournament_id, done.links)
    return visit.page(
        "import_roster.html", offered=offered, done=done, event=event, names=brackets, fills=fills, keys=rosters.KEYS
    )


@router.api_route("/import/sheets", methods=["GET", "POST"])
def sheets(visit: Visiting, posted: Posting, rules: str = "nwn") -> Response:
    book, account = rulebook(posted["rules"] or rules), visit.account

    def work(file: Upload, keep: Keep) -> Imported:
        if account and not posted["fight"]:
            return imports.sheets(visit.community, account, book, file, keep)
        return Imported(read_sheets(file, book))

    def described(values: dict[str, Any]) -> dict[str, Any]:
        return book.sheet.model_validate(values).changed()

    offered, done = _tried(visit, posted, work)
    if done and done.stored:
        return see("/characters")
    if done and posted["fight"] and not offered.is_new:
        rows = [Row(book, described(each.values)) for each in done.reading.good]
        if len(rows) <= book.fighters[-1]:
            return start_form(visit, Draft(book, rows + [Row(book) for _ in range(len(rows), book.fighters[0])]))
        visit.problems = [f"That is {len(rows)} sheets, and such a fight takes at most {book.fighters[-1]}."]
    books = {each.key: each.title for each in all_rulebooks()}
    return visit.page(
        "import_sheets.html", offered=offered, done=done, book=book, books=books, described=described, in_full=in_full
    )


@router.api_route("/import/tables", methods=["GET", "POST"])
def tables(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    accounts.require_organiser(account)

    def work(file: Upload, keep: Keep) -> Imported:
        return imports.table(visit.community, account, rule_table(posted["kind"]), posted["into"], file, keep)

    offered, done = _tried(visit, posted, work)
    if done and done.stored:
        return see("/house-rules")
    own = [each.name for each in house_rules.saved(visit.community) if house_rules.may_change(account, each)]
    return visit.page("import_table.html", offered=offered, done=done, kinds=TABLES, own=own, in_full=in_full)
