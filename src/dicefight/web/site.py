"""What every route needs: the service, the address to share, and the templates."""

import ipaddress
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from dicefight.service.fights import Fights

templates = Environment(
    loader=PackageLoader("dicefight.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def is_local(url: str) -> bool:
    """Whether a link to this address works only on the computer that serves it."""
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


@dataclass(frozen=True)
class Site:
    fights: Fights
    public_url: str = ""


@dataclass(frozen=True)
class Visit:
    """One request to the site."""

    site: Site
    request: Request

    @property
    def fights(self) -> Fights:
        return self.site.fights

    def link(self, path: str) -> str:
        """An address to give to someone else."""
        return (self.site.public_url or str(self.request.base_url)).rstrip("/") + path

    @property
    def links_are_local(self) -> bool:
        return is_local(self.link(""))

    @property
    def scripted(self) -> bool:
        """Whether the page's script sent this, and wants JSON in place of a new page."""
        return "application/json" in self.request.headers.get("accept", "")

    def page(self, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
        return HTMLResponse(templates.get_template(template).render(visit=self, **values), status)


async def _visit(request: Request) -> Visit:
    return Visit(request.app.state.site, request)


Visiting = Annotated[Visit, Depends(_visit)]


def see(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)
