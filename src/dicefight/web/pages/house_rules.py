"""Saved sets of house rules."""

from fastapi import APIRouter, Response

from dicefight.rulebooks import all_rulebooks, rulebook
from dicefight.service import house_rules
from dicefight.service.accounts import accounts
from dicefight.web.presenters.draft import Draft
from dicefight.web.presenters.forms import Posting, in_full
from dicefight.web.site import SignedIn, Visiting, see

router = APIRouter(prefix="/house-rules")


@router.get("")
def house_rules_page(visit: Visiting) -> Response:
    sets = [(each, house_rules.may_change(visit.account, each)) for each in house_rules.saved(visit.community)]
    return visit.page("account/house_rules.html", sets=sets, rulebooks=all_rulebooks(), in_full=in_full)


@router.get("/{rules}")
def editor(visit: Visiting, account: SignedIn, rules: str, name: str = "") -> Response:
    accounts.require_organiser(account)
    book = rulebook(rules)
    options = house_rules.named(visit.community, book, name).options if name else {}
    return visit.page("account/house_rules_form.html", draft=Draft(book, [], options, unfolded=True), name=name)


@router.post("/{rules}")
def save(visit: Visiting, account: SignedIn, rules: str, posted: Posting) -> Response:
    accounts.require_organiser(account)
    book, name = rulebook(rules), posted["name"]
    draft = Draft.posted(book, posted)
    draft.unfolded = True
    if not Draft.still_editing(book, posted):
        with visit.trying(posted):
            if posted["delete"]:
                house_rules.delete(visit.community, account, book, name)
            else:
                house_rules.save(visit.community, account, book, name, draft.options)
            return see("/house-rules")
    return visit.page("account/house_rules_form.html", draft=draft, name=name)
