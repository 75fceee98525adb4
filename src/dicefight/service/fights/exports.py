"""A fight told again: as a post, as a fight file, or step by step."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from dicefight.core.engine.log import LogEntry
from dicefight.core.rules.state import FightState
from dicefight.core.story.spans import line
from dicefight.core.text.words import listed, quoted
from dicefight.files.posts import STYLES
from dicefight.files.transcript import transcript
from dicefight.service.context import Fights
from dicefight.service.errors import NotFoundError
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.store import fights as stored

_ENTRIES_SHOWN = 30


def post(fights: Fights, stored_fight: StoredFight, style: str, latest_turn: bool = False) -> str:
    if style not in STYLES:
        raise NotFoundError(f"A post cannot be {quoted(style)}. It can be {listed(STYLES, 'or')}.")
    entries = fights.log(stored_fight, max(0, stored_fight.record.turn_entry - 1) if latest_turn else 0)
    lines = [each for entry in entries for each in stored_fight.story(entry)]
    book, fight = stored_fight.setup.rulebook, stored_fight.fight
    lines += [line(f"{each.name}: {book.card(fight, each).plain}") for each in fight.fighters]
    lines.append(line(f"Last hash: {stored_fight.record.last_hash}" if fight.result else stored_fight.awaiting))
    return STYLES[style].post(stored_fight.setup.title, lines)


def fight_file(fights: Fights, stored_fight: StoredFight) -> str:
    return transcript(stored_fight.playing.setup, fights.log(stored_fight))


@dataclass(frozen=True)
class Moment:
    step: int  # from 1
    steps: int
    fight: FightState[Any]
    entries: list[LogEntry]  # the last few that lead up to it
    entry: int


def moment(fights: Fights, stored_fight: StoredFight, step: int) -> Moment:
    """The fight after that many of the entries that changed it."""
    with fights.database.reading() as connection:
        numbers = stored.changing_entries(connection, stored_fight.id)
    numbers = numbers[: bisect_right(numbers, stored_fight.playing.position.entry)]
    step = min(max(step, 1), len(numbers))
    position, match = fights.position(stored_fight, numbers[step - 1]), stored_fight.new_match(lambda _: position)
    # A turn that was played under earlier rules is shown as it began.
    fight = match.fight if match.resume(position) else stored_fight.setup.restore(position.snapshot)
    last = numbers[step] - 1 if step < len(numbers) else stored_fight.record.last_entry
    return Moment(
        step, len(numbers), fight, fights.log(stored_fight, max(0, last - _ENTRIES_SHOWN), last), numbers[step - 1]
    )
