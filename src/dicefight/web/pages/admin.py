"""The admin's page."""

from typing import get_args

from fastapi import APIRouter, Response

from dicefight.service.accounts import admin
from dicefight.service.chat import bots
from dicefight.store.accounts import Account, Role
from dicefight.web.presenters.forms import Posting
from dicefight.web.site import SignedIn, Visit, Visiting, see

router = APIRouter(prefix="/admin")
_ROLES: dict[str, Role] = {role: role for role in get_args(Role)}


def _page(visit: Visit, account: Account, search: str = "", reset: tuple[str, str] | None = None) -> Response:
    settings = admin.read_settings(visit.community, account)
    found = admin.find_accounts(visit.community, account, search)
    return visit.page("account/admin.html", settings=settings, accounts=found, roles=_ROLES, search=search, reset=reset)


@router.get("")
def admin_page(visit: Visiting, account: SignedIn, search: str = "") -> Response:
    return _page(visit, account, search)


@router.post("/settings")
def change_settings(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying(posted):
        settings = admin.Settings(posted["sign_up_open"] == "on", posted["push_services"].split())
        admin.write_settings(visit.community, account, settings)
        return see("/admin")
    return _page(visit, account)


@router.post("/accounts")
def change_account(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying(posted):
        name = posted["name"]
        if posted["do"] == "reset":
            return _page(visit, account, reset=(name, admin.reset_token(visit.community, account, name)))
        banned = {"ban": True, "unban": False}.get(posted["do"])
        admin.change_account(visit.community, account, name, _ROLES.get(posted["role"]), banned)
        return see("/admin")
    return _page(visit, account)


@router.get("/bots")
def bots_page(visit: Visiting, account: SignedIn) -> Response:
    return visit.page(
        "account/bots.html", bots={kind: bots.shown(visit.community, account, kind) for kind in bots.KINDS}
    )


@router.post("/bots")
def set_up_bot(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying(posted):
        bots.set_up(visit.community, account, posted["kind"], posted.under("bot."), running=posted["do"] == "start")
        return see("/admin/bots")
    return bots_page(visit, account)
