"""A whole fight in one JSON file, which anyone can check. docs/dice.md describes the format."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from dicefight.core.dice.faces import Seed
from dicefight.core.engine import log
from dicefight.core.engine.log import LogEntry
from dicefight.core.engine.match import Match
from dicefight.core.engine.situation import Seating
from dicefight.core.rules.setup import Setup
from dicefight.core.rules.state import Result
from dicefight.core.story.events import SeedSealed
from dicefight.files.fight_file import FightFile, Played

FORMAT = 1


def archive(
    fight_id: str,
    setup: Setup,
    seeds: Sequence[str],
    result: Result | None,
    entries: Sequence[LogEntry],
    hidden: Collection[str] = (),
) -> dict[str, Any]:
    """Writes a fight's archive.

    `seeds` are the secrets, the last one last. `hidden` are the digests of emotes to leave out.
    """

    def shown(prose: str) -> object:
        return {"hidden": log.digest(prose)} if hidden and log.digest(prose) in hidden else prose

    return {
        "format": FORMAT,
        "fight": fight_id,
        "rules": setup.rulebook.key,
        **setup.written(),
        "seed": seeds[-1] if seeds else None,
        "earlier_seeds": list(seeds[:-1]),
        "result": {"outcome": result.outcome, "winners": list(result.winners)} if result else None,
        "hash": entries[-1].hash,
        "entries": [log.with_prose(entry.published(), shown) | {"hash": entry.hash} for entry in entries],
    }


def paper_archive(file: FightFile, played: Played) -> dict[str, Any]:
    seed: Seed | None = file.dice.seed
    seated = Match(file.setup, file.dice, Seating(dice_in_advance=True))
    opening = replace(
        LogEntry.of(1, 0, played.steps[0], before=[SeedSealed(seed.hash)] if seed else []),
        context={"fight": "", **log.opening_context(file.setup), **log.context_of(seated)},
    )
    entries = [opening.chained("")]
    for number, (line, step) in enumerate(zip(file.moves, played.steps[1:], strict=False), 2):
        entries.append(LogEntry.of(number, 0, step, line.partition(":")[2].strip()).chained(entries[-1].hash))
    return archive("", file.setup, [seed.secret] if seed else [], played.match.fight.result, entries)


def archive_text(document: dict[str, Any]) -> str:
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"
