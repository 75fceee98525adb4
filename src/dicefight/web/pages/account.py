"""One's own account: its password, API tokens and notifications."""

from fastapi import Response

from dicefight.service.accounts import accounts, credentials
from dicefight.service.background import push
from dicefight.service.fights.record import Ticket
from dicefight.store.accounts import Account
from dicefight.web.http import cookies
from dicefight.web.http.once import page_router
from dicefight.web.pages.new_links import NewLinks, show
from dicefight.web.presenters.posted import Posted, Posting
from dicefight.web.site import SignedIn, Visit, Visiting, see

router = page_router("/account")

_BACK = {"Back to your account": "/account"}


@router.get("")
def account_page(visit: Visiting, account: SignedIn) -> Response:
    return visit.page("account/account.html", tokens=credentials.api_tokens(visit.community, account))


@router.post("/password")
def change_password(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying():
        accounts.change_password(visit.community, account, posted["old"], posted["new"], visit.address)
        return cookies.sign_in(visit, account, "/account?changed")
    return account_page(visit, account)


@router.post("/tokens")
def make_token(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying():
        token = credentials.issue(visit.community, "api", account.id, posted["label"])
        advice = "A program that has it can do all that you can, until you revoke it."
        return show(visit, NewLinks("A new API token", advice, {"New token": token}, _BACK))
    return account_page(visit, account)


@router.post("/revoke")
def revoke_token(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying():
        credentials.revoke(visit.community, account, posted["id"])
        return see("/account")
    return account_page(visit, account)


@router.post("/push")
def hear_of_turns(visit: Visiting, account: SignedIn, posted: Posting) -> dict[str, str]:
    return change_subscription(visit, account, posted)


def change_subscription(visit: Visit, who: Account | Ticket, posted: Posted) -> dict[str, str]:
    """The script asks with no endpoint first, for the key that it needs to get one."""
    if posted["p256dh"]:
        push.subscribe(visit.fights, who, posted["endpoint"], posted["p256dh"], posted["auth"])
    elif posted["endpoint"]:
        push.unsubscribe(visit.community, who, posted["endpoint"])
    return {"key": push.public_key(visit.community)}


@router.post("/chat-code")
def make_chat_code(visit: Visiting, account: SignedIn) -> Response:
    code = {"Tell the bot": f"link {credentials.issue(visit.community, 'chat-code', account.id)}"}
    advice = "Give it as /link in Discord, or in a private message in IRC. It works once, for 15 minutes."
    return show(visit, NewLinks("A code for chat", advice, code, _BACK))
