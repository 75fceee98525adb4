"""A form acts once, however often it is sent: by a double tap, a reload or Back.

Each form is drawn with a random `once` field. The first request with it claims a receipt, and keeps its redirect there.
A repeat is given that redirect. A refusal or a preview has changed nothing, so it gives the claim up.
"""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from dicefight.core.engine.log import canonical, digest
from dicefight.service import receipts
from dicefight.service.community import Community
from dicefight.service.errors import ConflictError
from dicefight.web.presenters.posted import read_posted
from dicefight.web.site import COOKIE

_SECONDS_BETWEEN_LOOKS, _MOST_LOOKS = 0.1, 300


class _OnceRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_once(request: Request) -> Response:
            if request.method != "POST" or not (key := await _key(request)):
                return await handle(request)
            community = request.app.state.site.fights.community
            if earlier := await _claim_or_repeat(community, key):
                return earlier
            try:
                response = await handle(request)
            except Exception:
                await run_in_threadpool(receipts.release, community, key)
                raise
            if response.status_code == 303:
                await run_in_threadpool(receipts.keep, community, key, response.headers.items())
            else:
                await run_in_threadpool(receipts.release, community, key)
            return response

        return handle_once


async def _key(request: Request) -> str:
    """Identifies one sending of one form by one browser. With anything in it changed, it is another."""
    posted = await read_posted(request)
    if not posted["once"]:
        return ""
    values = [(name, value if isinstance(value, str) else value.filename) for name, value in posted.form.multi_items()]
    return digest(canonical([request.url.path, request.cookies.get(COOKIE, ""), values]))


async def _claim_or_repeat(community: Community, key: str) -> Response | None:
    """Gives None if this request is the one to act, and otherwise the first one's answer, once that is known."""
    for _ in range(_MOST_LOOKS):
        if await run_in_threadpool(receipts.claim, community, key):
            return None
        if headers := await run_in_threadpool(receipts.read, community, key):
            return Response(status_code=303, headers=dict(headers))
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    raise ConflictError("This form was sent before, and may have taken effect. Open its page again to see.")


def page_router(prefix: str = "") -> APIRouter:
    """Makes a router whose forms act once."""
    return APIRouter(prefix=prefix, route_class=_OnceRoute)
