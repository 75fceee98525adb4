"""Every error as a message that names its cause: JSON for programs, a page for people."""

import json
import re
from typing import Any
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.routing import Match

from dicefight.core.engine import faults
from dicefight.core.engine.faults import RuleFaultError
from dicefight.core.errors import DicefightError
from dicefight.core.rules.sheets import plain_words
from dicefight.service.errors import TooOftenError, UnknownVisitorError
from dicefight.web.http.refusals import classify, problems_of
from dicefight.web.site import Visit, see


class Failure(BaseModel):
    error: str
    kind: str
    problems: list[str]


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "Refused. Nothing has changed."},
    503: {"model": Failure, "description": "The database cannot be used just now."},
}


def _respond(request: Request, status: int, kind: str, problems: list[str], headers: Any = None) -> Response:
    visit = Visit(request.app.state.site, request)
    problems = [problem.encode(errors="replace").decode() for problem in problems]
    if visit.scripted or visit.by_api:
        body = json.dumps({"error": " ".join(problems), "kind": kind, "problems": problems})
        return Response(body, status, headers, "application/json")
    sign_in = status == 401 or any(re.search(r"\bsign in\b", each, re.IGNORECASE) for each in problems)
    page = visit.page("failure.html", status, problems=problems, sign_in=_way_to_sign_in(request) if sign_in else "")
    page.headers.update(headers or {})
    return page


def _way_to_sign_in(request: Request) -> str:
    """The address of the sign-in page, which then leads back to this one if it can be opened."""
    path, query = request.url.path, request.url.query
    can_be_opened = any(
        route.matches({**request.scope, "method": "GET"})[0] is Match.FULL for route in request.app.routes
    )
    back = f"{path}?{query}" if query else path
    return f"/sign-in?{urlencode({'next': back})}" if can_be_opened else "/sign-in"


def refusal(request: Request, error: DicefightError) -> Response:
    headers = {"Retry-After": str(error.seconds)} if isinstance(error, TooOftenError) else {}
    if isinstance(error, UnknownVisitorError):
        if request.method == "GET" and not Visit(request.app.state.site, request).by_api:
            return see(_way_to_sign_in(request))
        headers["WWW-Authenticate"] = "Bearer"
    return _respond(request, *classify(error), problems_of(error), headers)


def install(app: FastAPI) -> None:
    @app.exception_handler(DicefightError)
    async def refused(request: Request, error: DicefightError) -> Response:
        return refusal(request, error)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        if Visit(request.app.state.site, request).by_api:
            problems = [f"{'.'.join(map(str, each['loc']))[:200]}: {each['msg']}." for each in error.errors()[:20]]
        else:
            problems = [
                f"This address has a wrong “{each['loc'][-1]}”: {plain_words(each)}." for each in error.errors()
            ]
        return _respond(request, 422, "invalid", problems)

    @app.exception_handler(HTTPException)
    async def unserved(request: Request, error: HTTPException) -> Response:
        message = "There is nothing at this address." if error.status_code == 404 else f"{error.detail}."
        kind = "not-found" if error.status_code == 404 else "invalid"
        return _respond(request, error.status_code, kind, [message], error.headers)

    @app.exception_handler(RuleFaultError)
    async def unruly(request: Request, error: RuleFaultError) -> Response:
        faults.log.error("A rule failed.", exc_info=error)
        return _respond(request, 500, "fault", [str(error)])

    @app.exception_handler(Exception)
    async def broken(request: Request, error: Exception) -> Response:
        message = "That failed through a fault in dicefight, and nothing was changed. The server's log has the details."
        return _respond(request, 500, "fault", [message])
