"""A fight, dressed for a terminal."""

import re
import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from dicefight.core.events import Event
from dicefight.core.match import Match
from dicefight.core.story import Line

_SPAN_STYLES = {
    "name": "bold cyan",
    "strong": "bold",
    "move": "magenta",
    "emote": "italic",
    "die": "bold yellow",
    "spare-die": "dim",
    "modifier": "green",
}
_LINE_STYLES = {"heading": "bold underline", "note": "dim", "end": "bold green"}


def harmless(text: str) -> str:
    """Users' text must not move the cursor or recolour the screen."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "�", text)


def open_console() -> Console:
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a console that cannot show a name should not stop the fight
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=not sys.stdout.isatty())


def dress(line: Line) -> Text:
    text = Text("" if line.tone in ("move", "heading", "end") else "  ", _LINE_STYLES.get(line.tone, ""))
    for span in line.spans:
        text.append(harmless(span.plain).replace("\n", "\n    "), _SPAN_STYLES.get(span.kind))
    return text.append(f" ({line.rule})", "dim") if line.rule else text


def print_events(console: Console, match: Match, events: Iterable[Event]) -> None:
    for event in events:
        console.print(dress(match.setup.rulebook.narrator.narrate(event)))


def print_standing(console: Console, match: Match) -> None:
    console.print()
    for fighter in match.fight.fighters:
        card = match.setup.rulebook.card(match.fight, fighter)
        console.print(Text.assemble((harmless(fighter.name), _SPAN_STYLES["name"]), ": ", harmless(card.plain)))
    if match.awaiting:
        console.print(Text(harmless(match.awaiting), "bold"))
