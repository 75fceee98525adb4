"""Each rulebook's page for players, which the story links into."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from fastapi import Response
from markdown_it import MarkdownIt
from markupsafe import Markup

from dicefight.core.errors import SetupError
from dicefight.core.rules.rulebook import Rulebook
from dicefight.rulebooks import all_rulebooks, rulebook
from dicefight.service.errors import NotFoundError
from dicefight.web.http.once import page_router
from dicefight.web.site import Visiting

router = page_router()


@cache
def rendered(package: str, name: str = "rules.md", appendix: Callable[[], str] = str) -> Markup:
    """Headings get anchors, and so does a list item that starts with a rule's number in bold."""
    text = files(package).joinpath(name).read_text(encoding="utf-8")
    html = MarkdownIt("js-default").render(f"{text}\n{appendix()}")
    html = re.sub(r"<li>(\s*(?:<p>)?<strong>([A-Z]\d+)</strong>)", r'<li class="rule-text" id="\2">\1', html)
    html = re.sub(r"<h2>([\w ]+)</h2>", lambda h: f'<h2 id="{h[1].lower().replace(" ", "-")}">{h[1]}</h2>', html)
    html = html.replace("<table>", '<div class="wide" tabindex="0"><table>').replace("</table>", "</table></div>")
    return Markup(html)


@router.get("/rules")
def index(visit: Visiting) -> Response:
    return visit.page(
        "rules.html", title="Rules", rulebooks=all_rulebooks(), text=rendered("dicefight.core.moves", "moves.md")
    )


def rulebook_at(key: str) -> Rulebook[Any]:
    """Finds the rulebook that an address names."""
    try:
        return rulebook(key)
    except SetupError as error:
        raise NotFoundError(str(error)) from None


@router.get("/rules/{key}")
def rules(visit: Visiting, key: str) -> Response:
    book = rulebook_at(key)
    return visit.page("rules.html", title=book.title, rulebooks=(), text=rendered(book.page, appendix=book.appendix))
