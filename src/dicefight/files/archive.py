"""A whole fight in one JSON file, which anyone can check. docs/dice.md describes the format."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from dicefight.core import log
from dicefight.core.dice import Seed
from dicefight.core.events import SeedSealed
from dicefight.core.fight import Result
from dicefight.core.log import Entry
from dicefight.core.match import Match
from dicefight.core.setup import Setup
from dicefight.core.situation import Terms
from dicefight.files.fight_file import FightFile, Played

FORMAT = 1


def archive(
    fight_id: str,
    setup: Setup,
    seeds: Sequence[str],
    result: Result | None,
    entries: Sequence[Entry],
    hidden: Collection[str] = (),
) -> dict[str, Any]:
    """`seeds` are the secrets, the last one last. `hidden` are the digests of emotes to leave out."""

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
    seated = Match(file.setup, file.dice, Terms(dice_in_advance=True))
    opening = replace(
        Entry.of(1, 0, played.steps[0], before=[SeedSealed(seed.hash)] if seed else []),
        context={"fight": "", **log.opening_context(file.setup), **log.context_of(seated)},
    )
    entries = [opening.chained("")]
    for number, (line, step) in enumerate(zip(file.moves, played.steps[1:], strict=False), 2):
        entries.append(Entry.of(number, 0, step, line.partition(":")[2].strip()).chained(entries[-1].hash))
    return archive("", file.setup, [seed.secret] if seed else [], played.match.fight.result, entries)


def archive_text(document: dict[str, Any]) -> str:
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"
