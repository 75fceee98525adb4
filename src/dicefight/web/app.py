"""Puts the site together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from dicefight.service.background.scheduler import Scheduler
from dicefight.web.api import routers as api
from dicefight.web.http import failures, health
from dicefight.web.http.cookies import guard_forms
from dicefight.web.http.gate import Gate
from dicefight.web.http.headers import SafeHeaders
from dicefight.web.pages import routers as pages
from dicefight.web.site import Site


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with Scheduler(site.fights, site.public_url):
            yield

    # FastAPI's documentation pages load scripts from another host, so only /openapi.json is served.
    app = FastAPI(
        title="dicefight",
        version=version("dicefight"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site = site
    for router in api.ROUTERS:
        app.include_router(router, prefix="/api/v1", responses=failures.DOCUMENTED)
    for router in pages.ROUTERS:
        app.include_router(router, include_in_schema=False, dependencies=[Depends(guard_forms)])
    app.include_router(health.router)
    app.mount("/static", StaticFiles(packages=[("dicefight.web", "static")]))
    failures.install(app)
    app.add_middleware(Gate)
    app.add_middleware(SafeHeaders)
    return app
