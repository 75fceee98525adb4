"""`dicefight tournament rehearse`."""

import json
import secrets

from dicefight.cli.progress import progress_bar
from dicefight.core.sheets import filled
from dicefight.core.words import counted
from dicefight.service.clocks import duration
from dicefight.service.tournaments.plans import BracketPlan
from dicefight.service.tournaments.rehearsal import rehearse


def rehearse_event(format_: str, entrants: int, rules: str, seed: str | None, as_json: bool) -> None:
    plan = filled(BracketPlan, {"rules": rules, "format": format_}, "")
    with progress_bar("Bouts") as report:
        event = rehearse(plan, entrants, secrets.token_hex(4) if seed is None else seed or "0", report)
    if as_json:
        bouts = [{"round": each.round, "fighters": each.fighters, "winner": each.winner} for each in event.bouts]
        print(json.dumps({"champion": event.champion, "bouts": bouts}))
        return
    for bout in event.bouts:
        print(f"{bout.title}: {bout.billed} — {bout.outcome}, in {counted(event.moves[bout.key], 'move')}")
    total, rounds = sum(event.moves.values()), len({each.round for each in event.bouts})
    print(f"\nChampion: {event.champion}.")
    print(f"That took {counted(len(event.bouts), 'bout')} in {counted(rounds, 'round')}, and {total:,} moves.")
    print(
        f"At a minute a move, that is {duration(60 * total)} one bout at a time, "
        f"or {duration(60 * event.moves_end_to_end)} with each round's bouts side by side."
    )
