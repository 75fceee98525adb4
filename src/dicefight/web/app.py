"""Puts the site together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from dicefight.core import limits
from dicefight.service.keeper import Keeper
from dicefight.web import failures
from dicefight.web.api import fights as fights_api
from dicefight.web.api import rulebooks as rulebooks_api
from dicefight.web.headers import SafeHeaders
from dicefight.web.pages import fight, rules, start
from dicefight.web.site import Site


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with Keeper(site.fights):
            yield

    # FastAPI's documentation pages load scripts from another host, so only /openapi.json is served.
    app = FastAPI(title="dicefight", version=version("dicefight"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.site = site
    for api in (fights_api, rulebooks_api):
        app.include_router(api.router, prefix="/api/v1", responses=failures.DOCUMENTED)
    for pages in (start, fight, rules):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("dicefight.web", "static")]))
    failures.install(app)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=limits.REQUEST_BYTES)
    app.add_middleware(SafeHeaders)
    return app
