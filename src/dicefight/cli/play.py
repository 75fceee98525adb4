"""`dicefight play`: everyone at one keyboard."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from dicefight.cli.flags import read_pairs
from dicefight.cli.house_rules import laid_over, read_under
from dicefight.cli.terminal import open_console, print_events, print_standing
from dicefight.core.dice.faces import Dice, Seed
from dicefight.core.engine.match import Match, Step
from dicefight.core.errors import DicefightError, SetupError
from dicefight.core.moves import hints
from dicefight.core.moves.latecomers import read_entrants
from dicefight.core.moves.stock_moves import random_roll
from dicefight.core.rules.setup import Setup
from dicefight.core.text.names import find_name, has_speaker
from dicefight.core.text.words import harmless
from dicefight.files.fight_file import play_file
from dicefight.odds.blind import blind
from dicefight.odds.chances import odds, odds_lines
from dicefight.odds.computer import computer_move
from dicefight.rulebooks import rulebook

_HOW = (
    "Type a move, with an emote after a |. Tab completes. Start with “Name:” or “Referee:” to speak for another seat. "
    "“help” explains the moves, “odds” weighs them, and “quit” leaves."
)


def play_at_keyboard(
    rules: str,
    names: Sequence[str],
    options: Sequence[str],
    table_dice: bool,
    seed: str | None,
    computer: Sequence[str],
    house_rules: str = "",
) -> None:
    if (
        len(names) == 1
        and not Path(rules).suffix
        and len(read_entrants(book := rulebook(rules), names[0])) < book.fighters[0]
    ):
        names, computer = [*names, "Computer"], ["Computer"]
    match, steps = _start(rules, names, read_pairs(options), table_dice, seed, house_rules)
    computer = [find_name(name, match.seats[:-1]) for name in computer]
    console, ask = open_console(), _prompter()
    console.print(match.setup.rulebook.title, style="bold")
    console.print(_HOW, style="dim")
    for warning in match.setup.warnings:
        console.print(harmless(f"Warning: {warning}"), style="yellow")
    print_events(console, match, (event for step in steps for event in step.events))
    moved = True
    while not match.fight.result:
        if answer := _computers_answer(match, computer):
            print_events(console, match, match.play(*answer).events)
            continue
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


def _start(
    rules: str, names: Sequence[str], options: dict[str, str], table_dice: bool, seed: str | None, house_rules: str
) -> tuple[Match, list[Step]]:
    """Starts a new fight, or a fight file's from where it stops."""
    dice = Dice(None if table_dice else Seed.new() if seed is None else Seed(seed))
    if not Path(rules).suffix:
        book = rulebook(rules)
        sheets = [sheet for name in names for sheet in read_entrants(book, name)]
        match = Match(Setup.checked(book, sheets, laid_over(book, house_rules, options)), dice)
        return match, [match.begin()]
    if names or options:
        raise SetupError("A fight file has its own fighters and house rules. Give it alone.")
    file = read_under(Path(rules), house_rules)
    if not file.dice.seed and not file.moves:
        file = replace(file, dice=replace(dice, reported=file.dice.reported))
    played = play_file(file).to_the_end()
    return played.match, played.steps


def _prompter() -> Callable[[Match, str], str]:
    if not sys.stdin.isatty():
        return lambda match, seat: input()
    from prompt_toolkit import PromptSession

    from dicefight.cli.completion import MoveCompleter

    session: PromptSession[str] = PromptSession()
    return lambda match, seat: session.prompt([("bold ansicyan", f"{seat}: ")], completer=MoveCompleter(match, seat))


def _computers_answer(match: Match, seats: Sequence[str]) -> tuple[str, str] | None:
    """The next thing that the computer has to say, for its fighters or their summons."""
    for seat in (each.name for each in match.fight.fighters if each.name in seats or each.owner in seats):
        if match.position.proposal:
            text = "agree" if seat in match.duties else None
        elif wanted := match.wanted(seat):
            text = random_roll(wanted)
        else:
            text = computer_move(blind(match.setup, match.position), seat)
        if text:
            return seat, text
    return None


def _print_turn(console: Console, match: Match) -> None:
    print_standing(console, match)
    for seat in match.asked:
        console.print(harmless(hints.hint(seat, match.menu(seat))), style="dim")


def _obey(console: Console, match: Match, seat: str, line: str) -> bool:
    """Whether the fight has moved on."""
    if line.lower() in ("", "help", "?"):
        for usage, note in hints.explained(match.menu(seat)):
            console.print(harmless(f"  {usage:<40} {note}"))
        return False
    try:
        if line.lower() in ("odds", "hint"):
            console.print(harmless("\n".join(odds_lines(odds(blind(match.setup, match.position), seat, seconds=4)))))
            return False
        step = match.say(line) if has_speaker(line, match.seats) else match.play(seat, line)
    except DicefightError as error:
        console.print(harmless(str(error)), style="red")
        return False
    print_events(console, match, step.events)
    return step.position is not None
