"""The page that shows links and codes that have just been made. Reloading it makes no new ones."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from fastapi import Response

from dicefight.service import receipts, tokens
from dicefight.service.errors import NotFoundError
from dicefight.web.http.once import page_router
from dicefight.web.site import Visit, Visiting, see

router = page_router()


@dataclass(frozen=True)
class NewLinks:
    title: str
    advice: str
    links: Mapping[str, str]  # by label
    onward: Mapping[str, str]  # paths to go on to, by label


def show(visit: Visit, shown: NewLinks) -> Response:
    """Sends a browser on to a page that it can reload. A program, whose form has no `once`, gets the page at once."""
    if not visit.posted["once"]:
        return visit.page("new_links.html", shown=shown)
    key = tokens.new_token()
    receipts.keep(visit.community, key + visit.cookie, asdict(shown))
    return see(f"/new-links/{key}")


@router.get("/new-links/{key}")
def new_links_page(visit: Visiting, key: str) -> Response:
    if not isinstance(kept := receipts.read(visit.community, key + visit.cookie), dict):
        raise NotFoundError("New links are shown for a day, and only in the browser that made them. Make them again.")
    return visit.page("new_links.html", shown=NewLinks(**kept))
