"""Characters: finding one, its record, and its sheets."""

from fastapi import APIRouter, Response

from dicefight.core.errors import SetupError
from dicefight.rulebooks import all_rulebooks, rulebook
from dicefight.service import imports
from dicefight.service.accounts import accounts, characters
from dicefight.service.fights import lobby
from dicefight.web.presenters.draft import Draft, Row
from dicefight.web.presenters.forms import Posting, in_full
from dicefight.web.site import SignedIn, Visiting, see

router = APIRouter(prefix="/characters")


@router.get("")
def characters_page(visit: Visiting, search: str = "") -> Response:
    found = characters.find(visit.community, search)
    own = characters.of_account(visit.community, visit.account.id) if visit.account else []
    owners = accounts.names_of(visit.community, [each.account_id for each in found])
    return visit.page("account/characters.html", own=own, found=found, owners=owners, search=search)


@router.post("")
def add_character(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying(posted):
        return see(f"/characters/{characters.create(visit.community, account, posted['name']).id}")
    return characters_page(visit)


@router.get("/{character_id}")
def character_page(visit: Visiting, character_id: str, before: float | None = None) -> Response:
    character = characters.read(visit.community, character_id)
    tally, fought = lobby.record(visit.community, character, visit.account, before)
    return visit.page(
        "account/character.html",
        character=character,
        owner=accounts.names_of(visit.community, [character.account_id])[character.account_id],
        mine=visit.account and visit.account.id == character.account_id,
        tally=tally,
        fought=fought,
        burdens=characters.burdens(visit.community, character),
        books=[(book, characters.fights_by(character, book)) for book in all_rulebooks()],
        in_full=in_full,
    )


@router.post("/{character_id}")
def change_character(visit: Visiting, account: SignedIn, character_id: str, posted: Posting) -> Response:
    with visit.trying(posted):
        characters.change(visit.community, account, character_id, posted["name"], posted["retired"] == "on")
        return see(f"/characters/{character_id}")
    return character_page(visit, character_id)


@router.get("/{character_id}/sheets/{rules}")
def sheet_page(visit: Visiting, account: SignedIn, character_id: str, rules: str) -> Response:
    character, book = characters.own(visit.community, account, character_id), rulebook(rules)
    row = Row(book, character.sheets.get(book.key, {}), left_out=characters.keys_not_kept(book))
    return visit.page("account/sheet.html", character=character, row=row)


@router.post("/{character_id}/sheets/{rules}")
def save_sheet(visit: Visiting, account: SignedIn, character_id: str, rules: str, posted: Posting) -> Response:
    character, book = characters.own(visit.community, account, character_id), rulebook(rules)
    row = Row.posted(book, posted, "fighters.0")
    if posted.files:
        with visit.trying(posted):
            read = imports.sheets_to_fight_with(visit.community, book, posted.files)
            if len(read.rows) > 1:
                raise SetupError(f"That is {len(read.rows)} sheets. To keep several characters, use Import sheets.")
            [row] = Row.imported(book, read) or [row]
            if read.problems:
                raise SetupError(*read.problems)
    row.left_out = characters.keys_not_kept(book)
    if not Draft.still_editing(book, posted):
        with visit.trying(posted):
            characters.save_sheet(visit.community, account, character_id, book, None if posted["delete"] else row.sheet)
            return see(f"/characters/{character_id}")
    return visit.page("account/sheet.html", character=character, row=row)
