"""`dicefight run`."""

import json
from collections.abc import Sequence
from pathlib import Path

from dicefight.cli.house_rules import read_under
from dicefight.core.errors import SetupError
from dicefight.core.text.words import harmless
from dicefight.files.archive import archive_text, paper_archive
from dicefight.files.fight_file import Played, play_file
from dicefight.files.text import write_text


def run_files(paths: Sequence[Path], as_json: bool, archive: Path | None = None, house_rules: str = "") -> bool:
    """Whether every file was valid, and played to its last move."""
    sound = True
    for path in paths:
        outcome: Played | SetupError
        try:
            outcome = play_file(file := read_under(path, house_rules))
        except SetupError as error:
            outcome = error
        if archive and isinstance(outcome, Played):
            write_text(archive, archive_text(paper_archive(file, outcome)))
        sound = sound and isinstance(outcome, Played) and not outcome.refused
        if as_json:
            print(json.dumps(outcome.summary() if isinstance(outcome, Played) else _invalid(outcome)))
        else:
            _print_story(path, outcome)
    return sound


def _invalid(error: SetupError) -> dict[str, object]:
    nothing: dict[str, object] = {"outcome": None, "winners": [], "waiting_on": [], "order": [], "fighters": {}}
    return {"status": "invalid", "error": str(error), **nothing}


def _print_story(path: Path, outcome: Played | SetupError) -> None:
    from dicefight.cli.terminal import open_console, print_events, print_standing

    console = open_console()
    if isinstance(outcome, SetupError):
        console.print(harmless("\n  ".join([f"{path} cannot be played:", *outcome.problems])), style="red")
        return
    console.print(harmless(f"{path}: {outcome.match.setup.rulebook.title}"), style="bold")
    print_events(console, outcome.match, (event for step in outcome.steps for event in step.events))
    print_standing(console, outcome.match)
    for warning in outcome.match.setup.warnings:
        console.print(harmless(f"Warning: {warning}"), style="yellow")
    if outcome.refused:
        console.print(harmless(f"Move {outcome.refused.move} is refused. {outcome.refused.reason}"), style="red")
    console.print()
