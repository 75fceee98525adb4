"""The templates, and what all of them can use."""

from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dicefight.core.text.words import counted
from dicefight.rulebooks import title_of
from dicefight.service.play.clocks import duration


def iso(seconds: float) -> str:
    return datetime.fromtimestamp(int(seconds), UTC).isoformat()


def when(seconds: float) -> Markup:
    """The page's script rewrites it in the reader's own time."""
    moment = datetime.fromtimestamp(int(seconds), UTC)
    return Markup('<time datetime="{}">{} UTC</time>').format(moment.isoformat(), f"{moment:%d %b %Y, %H:%M}")


templates = Environment(
    loader=PackageLoader("dicefight.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {"iso": iso, "when": when, "duration": duration, "counted": counted, "rulebook_title": title_of}
