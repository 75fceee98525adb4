"""The sign-in cookie, and the check that a form came from a page of ours."""

import hmac

from fastapi import Response

from dicefight.service import tokens
from dicefight.service.accounts import credentials
from dicefight.service.errors import ForbiddenError
from dicefight.store.accounts import Account
from dicefight.web.presenters.posted import Posting
from dicefight.web.site import COOKIE, Visit, Visiting, see


def _set(visit: Visit, response: Response, value: str) -> Response:
    secure = visit.link("").startswith("https:")
    response.set_cookie(COOKIE, value, credentials.LIFETIMES["sign-in"], secure=secure, httponly=True, samesite="lax")
    return response


def doorway(visit: Visit, template: str, **values: object) -> Response:
    """Draws a page that signs someone in. It needs a cookie of no account first, for its form's token to come from."""
    if visit.cookie:
        return visit.page(template, **values)
    cookie = tokens.new_token()
    visit.csrf = tokens.derived_token(cookie, "csrf")
    return _set(visit, visit.page(template, **values), cookie)


def sign_in(visit: Visit, account: Account, then: str = "/") -> Response:
    credentials.end_sign_in(visit.community, visit.cookie)
    ours = then.startswith("/") and then[1:2] not in ("/", "\\") and then.isprintable()
    return _set(visit, see(then if ours else "/"), credentials.issue(visit.community, "sign-in", account.id))


def sign_out(visit: Visit) -> Response:
    credentials.end_sign_in(visit.community, visit.cookie)
    response = see("/")
    response.delete_cookie(COOKIE)
    return response


def require_own_form(visit: Visiting, posted: Posting) -> None:
    if not visit.csrf or not hmac.compare_digest(posted["csrf"].encode(errors="replace"), visit.csrf.encode()):
        raise ForbiddenError("That form is out of date, or is not this site's. Go back, reload it, and send it again.")


def guard_forms(visit: Visiting, posted: Posting) -> None:
    """Checks the token of every posted form, and keeps its values in case its page is drawn again.

    A seat's link is proof in itself, and a visitor with no account has nothing to forge.
    """
    visit.posted = posted
    if visit.request.method == "POST" and "token" not in visit.request.path_params and visit.account:
        require_own_form(visit, posted)
