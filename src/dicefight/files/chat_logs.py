"""A game's chat log, as the lines of those who are fighting."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.names import known_as
from dicefight.core.pasted import Pasted, Spoken, pasted_roll

_OUT_OF_CHARACTER = ("//", "((", "[Tell]", "!")


@dataclass(frozen=True, eq=False)
class LogLine:
    written: str
    seat: str
    text: str  # an emote, or a roll with its time
    roll: Pasted | None
    stamped: bool


def read_log(text: str, seats: Sequence[str]) -> tuple[list[LogLine], list[str]]:
    """The fighters' emotes and rolls, and the names of all others who rolled."""
    if len(written := text.replace("\r\n", "\n").split("\n")) > limits.LOG_LINES:
        raise SetupError(f"Paste at most {limits.LOG_LINES:,} lines at a time.")
    lines, others = [], dict[str, None]()
    for line in written:
        spoken, roll = Spoken.of(line[: limits.EMOTE_LENGTH]), pasted_roll(line)
        seat = known_as(who := roll.who if roll else spoken.who, seats)
        if seat and spoken.text and not spoken.text.startswith(_OUT_OF_CHARACTER):
            said = f"[{spoken.stamp.strip('[]')}] {spoken.text}" if roll and spoken.stamp else spoken.text
            lines.append(LogLine(line, seat, said, roll, bool(spoken.stamp)))
        elif roll:
            others[who or "someone unnamed"] = None
    return lines, list(others)


def not_yet_played(lines: Sequence[LogLine], played: Collection[tuple[str, str]]) -> list[LogLine]:
    """All after the last roll that is in the fight already, which its time identifies. `played` is seats and moves."""
    known = [at for at, line in enumerate(lines, 1) if line.roll and line.stamped and (line.seat, line.text) in played]
    return list(lines[max(known, default=0) :])
