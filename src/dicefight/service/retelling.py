"""A fight told again: as a post, as a fight file, or step by step."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from dicefight.core.fight import Fight
from dicefight.core.log import Entry
from dicefight.core.story import line
from dicefight.core.words import listed, quoted
from dicefight.files.posts import STYLES
from dicefight.files.transcript import transcript
from dicefight.service.bout import Bout
from dicefight.service.errors import NotFoundError
from dicefight.service.fights import Fights
from dicefight.store import fights as stored

_ENTRIES_SHOWN = 30


def post(fights: Fights, bout: Bout, style: str, latest_turn: bool = False) -> str:
    if style not in STYLES:
        raise NotFoundError(f"A post cannot be {quoted(style)}. It can be {listed(STYLES, 'or')}.")
    entries = fights.log(bout, max(0, bout.record.turn_entry - 1) if latest_turn else 0)
    lines = [each for entry in entries for each in bout.story(entry)]
    book, fight = bout.setup.rulebook, bout.fight
    lines += [line(f"{each.name}: {book.card(fight, each).plain}") for each in fight.fighters]
    lines.append(line(f"Last hash: {bout.record.last_hash}" if fight.result else bout.awaiting))
    return STYLES[style].post(bout.setup.title, lines)


def fight_file(fights: Fights, bout: Bout) -> str:
    return transcript(bout.playing.setup, fights.log(bout))


@dataclass(frozen=True)
class Moment:
    step: int  # from 1
    steps: int
    fight: Fight[Any]
    entries: list[Entry]  # the last few that lead up to it
    entry: int


def moment(fights: Fights, bout: Bout, step: int) -> Moment:
    """The fight after that many of the entries that changed it."""
    with fights.database.reading() as connection:
        numbers = stored.changing_entries(connection, bout.id)
    numbers = numbers[: bisect_right(numbers, bout.playing.position.entry)]
    step = min(max(step, 1), len(numbers))
    position, match = fights.position(bout, numbers[step - 1]), bout.new_match(lambda _: position)
    # A turn that was played under earlier rules is shown as it began.
    fight = match.fight if match.resume(position) else bout.setup.restore(position.snapshot)
    last = numbers[step] - 1 if step < len(numbers) else bout.record.last_entry
    return Moment(step, len(numbers), fight, fights.log(bout, max(0, last - _ENTRIES_SHOWN), last), numbers[step - 1])
