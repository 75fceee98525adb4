"""A fight, formatted for a terminal."""

import sys
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from dicefight.core.engine.match import Match
from dicefight.core.story.events import Event
from dicefight.core.story.spans import Line
from dicefight.core.text.words import harmless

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


def open_console() -> Console:
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=not sys.stdout.isatty())


def format_line(line: Line) -> Text:
    text = Text("" if line.tone in ("move", "heading", "end") else "  ", _LINE_STYLES.get(line.tone, ""))
    for span in line.spans:
        text.append(harmless(span.plain).replace("\n", "\n    "), _SPAN_STYLES.get(span.kind))
    return text.append(f" ({line.rule})", "dim") if line.rule else text


def print_events(console: Console, match: Match, events: Iterable[Event]) -> None:
    for event in events:
        console.print(format_line(match.setup.rulebook.narrator.narrate(event)))


def print_standing(console: Console, match: Match) -> None:
    console.print()
    for fighter in match.fight.fighters:
        card = match.setup.rulebook.card_of(match.fight, fighter)
        console.print(Text.assemble((harmless(fighter.name), _SPAN_STYLES["name"]), ": ", harmless(card.plain)))
    if match.awaiting:
        console.print(Text(harmless(match.awaiting), "bold"))
