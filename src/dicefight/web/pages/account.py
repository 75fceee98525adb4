"""One's own account: its password, API tokens and notifications."""

from fastapi import APIRouter, Response

from dicefight.service.accounts import accounts, credentials
from dicefight.service.background import push
from dicefight.service.fights.record import Ticket
from dicefight.store.accounts import Account
from dicefight.web.http import cookies
from dicefight.web.presenters.forms import Posted, Posting
from dicefight.web.site import SignedIn, Visit, Visiting, see

router = APIRouter(prefix="/account")


def _page(visit: Visit, account: Account, new_token: str = "", chat_code: str = "") -> Response:
    return visit.page(
        "account/account.html",
        tokens=credentials.api_tokens(visit.community, account),
        new_token=new_token,
        chat_code=chat_code,
    )


@router.get("")
def account_page(visit: Visiting, account: SignedIn) -> Response:
    return _page(visit, account)


@router.post("/password")
def change_password(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    with visit.trying(posted):
        accounts.change_password(visit.community, account, posted["old"], posted["new"], visit.address)
        return cookies.sign_in(visit, account, "/account?changed")
    return _page(visit, account)


@router.post("/tokens")
def make_token(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    return _page(visit, account, credentials.issue(visit.community, "api", account.id, posted["label"]))


@router.post("/revoke")
def revoke_token(visit: Visiting, account: SignedIn, posted: Posting) -> Response:
    credentials.revoke(visit.community, account, posted["id"])
    return see("/account")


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
    return _page(visit, account, chat_code=credentials.issue(visit.community, "chat-code", account.id))
