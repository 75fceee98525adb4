"""The admin's page."""

from typing import get_args
from urllib.parse import urlencode

from fastapi import Response

from dicefight.service.accounts import admin
from dicefight.service.chat import bots
from dicefight.store.accounts import Role
from dicefight.web.http.once import page_router
from dicefight.web.pages.new_links import NewLinks, show
from dicefight.web.presenters.posted import Posting
from dicefight.web.site import SignedIn, Visit, Visiting, see

router = page_router("/admin")
_ROLES: dict[str, Role] = {role: role for role in get_args(Role)}


@router.get("")
def admin_page(visit: Visiting, account: SignedIn, search: str = "") -> Response:
    return visit.page(
        "account/admin.html",
        settings=admin.read_settings(visit.community, account),
        accounts=[
            (each, admin.account_revision(each)) for each in admin.find_accounts(visit.community, account, search)
        ],
        roles=_ROLES,
        search=search,
    )


@router.post("/settings")
def change_settings(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying():
        settings = admin.Settings(posted["sign_up_open"] == "on", posted["push_services"].split())
        admin.write_settings(visit.community, account, settings, posted.revision)
        return see("/admin")
    return admin_page(visit, account)


def _show_reset_link(visit: Visit, name: str, token: str) -> Response:
    advice = f"Send it to {name} privately. It sets their password, and works once, for two days."
    links = {f"Reset link for {name}": visit.link(f"/reset/{token}")}
    return show(visit, NewLinks("A link to set a password", advice, links, {"Back to the accounts": "/admin"}))


@router.post("/accounts")
def change_account(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    community, name, role, search = visit.community, posted["name"], _ROLES.get(posted["role"]), posted["search"]
    with visit.trying():
        match posted["do"]:
            case "add":
                added, token = admin.add_account(community, account, name, role or "player")
                return _show_reset_link(visit, added.name, token)
            case "reset":
                return _show_reset_link(visit, name, admin.reset_token(community, account, name))
            case "ban" | "unban":
                admin.change_account(community, account, name, None, posted["do"] == "ban", posted.revision)
            case _:
                admin.change_account(community, account, name, role, None, posted.revision)
        return see(f"/admin?{urlencode({'search': search})}" if search else "/admin")
    return admin_page(visit, account, search)


@router.get("/bots")
def bots_page(visit: Visiting, account: SignedIn) -> Response:
    return visit.page(
        "account/bots.html", bots={kind: bots.shown(visit.community, account, kind) for kind in bots.KINDS}
    )


@router.post("/bots")
def set_up_bot(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying():
        running = posted["do"] == "start"
        bots.set_up(visit.community, account, posted["kind"], posted.under("bot."), running, posted.revision)
        return see("/admin/bots")
    return bots_page(visit, account)
