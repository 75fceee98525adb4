"""The ways into an account: signing in and up, a reset link, and the first admin's link."""

from fastapi import Depends, Response

from dicefight.service.accounts import accounts
from dicefight.web.http import cookies
from dicefight.web.http.once import page_router
from dicefight.web.presenters.posted import Posting
from dicefight.web.site import Visiting

router = page_router()
_OWN_FORM = [Depends(cookies.require_own_form)]


@router.get("/sign-in")
def sign_in_page(visit: Visiting, next: str = "/") -> Response:
    return cookies.doorway(
        visit, "account/auth.html", door="sign-in", then=next, open=accounts.sign_up_is_open(visit.community)
    )


@router.post("/sign-in", dependencies=_OWN_FORM)
def sign_in(visit: Visiting, posted: Posting) -> Response:
    with visit.trying():
        account = accounts.authenticate(visit.community, posted["name"], posted["password"], visit.address)
        return cookies.sign_in(visit, account, posted["next"])
    return sign_in_page(visit, posted["next"])


@router.get("/sign-up")
def sign_up_page(visit: Visiting, next: str = "/characters") -> Response:
    return cookies.doorway(
        visit, "account/auth.html", door="sign-up", then=next, open=accounts.sign_up_is_open(visit.community)
    )


@router.post("/sign-up", dependencies=_OWN_FORM)
def sign_up(visit: Visiting, posted: Posting) -> Response:
    with visit.trying():
        account = accounts.sign_up(visit.community, posted["name"], posted["password"], visit.address)
        return cookies.sign_in(visit, account, posted["next"])
    return sign_up_page(visit, posted["next"])


@router.get("/welcome/{secret}")
def welcome_page(visit: Visiting) -> Response:
    return cookies.doorway(visit, "account/auth.html", door="welcome", then="", open=True)


@router.post("/welcome/{secret}", dependencies=_OWN_FORM)
def welcome(visit: Visiting, secret: str, posted: Posting) -> Response:
    with visit.trying():
        account = accounts.become_first_admin(visit.community, secret, posted["name"], posted["password"])
        return cookies.sign_in(visit, account, "/admin")
    return welcome_page(visit)


@router.get("/reset/{secret}")
def reset_page(visit: Visiting, secret: str) -> Response:
    name = accounts.resetting(visit.community, secret).name
    return cookies.doorway(visit, "account/auth.html", door="reset", then="", open=True, name=name)


@router.post("/reset/{secret}", dependencies=_OWN_FORM)
def reset(visit: Visiting, secret: str, posted: Posting) -> Response:
    with visit.trying():
        return cookies.sign_in(visit, accounts.reset_password(visit.community, secret, posted["password"]))
    return reset_page(visit, secret)


@router.post("/sign-out", dependencies=_OWN_FORM)
def sign_out(visit: Visiting) -> Response:
    return cookies.sign_out(visit)
