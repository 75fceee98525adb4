"""`dicefight play`: everyone at one keyboard."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from rich.console import Console

from dicefight.cli.terminal import harmless, open_console, print_events, print_standing
from dicefight.core import hints
from dicefight.core.dice import Dice, Seed
from dicefight.core.errors import MoveError, SetupError
from dicefight.core.match import Match
from dicefight.core.names import has_speaker
from dicefight.core.rulebook import Rulebook
from dicefight.core.setup import Setup
from dicefight.core.words import quoted
from dicefight.rulebooks import rulebook

_HOW = (
    "Type a move, with an emote after a |. Tab completes. Start with “Name:” or “Referee:” to speak for another seat. "
    "“help” explains the moves, and “quit” leaves."
)


def play_at_keyboard(
    rules: str, names: Sequence[str], options: Sequence[str], table_dice: bool, seed: str | None
) -> None:
    book = rulebook(rules)
    setup = Setup.checked(book, [_sheet(book, name) for name in names], dict(map(_option, options)))
    match = Match(setup, Dice(None if table_dice else Seed.new() if seed is None else Seed(seed)))
    console, ask = open_console(), _prompter()
    console.print(book.title, style="bold")
    console.print(_HOW, style="dim")
    print_events(console, match, match.begin().events)
    moved = True
    while not match.fight.result:
        if moved:
            _print_turn(console, match)
        seat = next(iter(match.duties))
        try:
            line = ask(match, seat).strip()
        except (EOFError, KeyboardInterrupt):
            return
        if line.lower() in ("quit", "exit"):
            return
        moved = _obey(console, match, seat, line)
    print_standing(console, match)


def _sheet(book: Rulebook[Any], name: str) -> dict[str, Any]:
    return {"name": name}


def _option(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise SetupError(f"{quoted(text)} should be KEY=VALUE, such as hits=5.")
    return key, value


def _prompter() -> Callable[[Match, str], str]:
    if not sys.stdin.isatty():
        return lambda match, seat: input()
    from prompt_toolkit import PromptSession

    from dicefight.cli.completion import MoveCompleter

    session: PromptSession[str] = PromptSession()
    return lambda match, seat: session.prompt([("bold ansicyan", f"{seat}: ")], completer=MoveCompleter(match, seat))


def _print_turn(console: Console, match: Match) -> None:
    print_standing(console, match)
    for seat in dict.fromkeys([*match.duties, *(question.fighter.name for question in match.prompt.questions)]):
        console.print(harmless(hints.hint(seat, match.menu(seat))), style="dim")


def _obey(console: Console, match: Match, seat: str, line: str) -> bool:
    """Whether the fight has moved on."""
    if line.lower() in ("", "help", "?"):
        for usage, note in hints.explained(match.menu(seat)):
            console.print(harmless(f"  {usage:<40} {note}"))
        return False
    try:
        step = match.say(line) if has_speaker(line) else match.play(seat, line)
    except MoveError as error:
        console.print(harmless(str(error)), style="red")
        return False
    print_events(console, match, step.events)
    return step.position is not None
