"""Telling which lines of a chat log are in the fight already, whether they came from the log or by hand."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from dicefight.core.dice.pasted import Pasted, Spoken, pasted_roll
from dicefight.core.engine.log import LogEntry
from dicefight.files.chat_logs.lines import LogLine

_BOOKMARK = re.compile(r"\(Refereed up to entry ([0-9]{1,9})\.\)")
_ROLLS_COMPARED = 8
_BEYOND_CHANCE = 4  # so many rolls in a row do not recur by accident


def bookmark(entry: int) -> str:
    """The first line of what is left of a log. It says that nothing below it is in the fight up to that entry."""
    return f"(Refereed up to entry {entry}.)"


def is_bookmark(text: str) -> bool:
    return bool(_BOOKMARK.fullmatch(text.strip()))


@dataclass(frozen=True)
class _Rolled:
    """A roll that the fight has."""

    entry: int
    seat: str
    faces: tuple[int, ...]
    pasted: Pasted | None
    stamp: str

    def fits(self, line: LogLine) -> bool:
        if not line.roll or line.roll.faces != self.faces:
            return False
        if self.stamp and line.spoken.stamp:
            return self.stamp == line.spoken.stamp.strip("[]") and self._is_worded_as(line.roll)
        return line.seat == self.seat and self._is_worded_as(line.roll)

    def _is_worded_as(self, roll: Pasted) -> bool:
        return not self.pasted or (self.pasted.kind, self.pasted.total) == (roll.kind, roll.total)


def _rolls(entries: Sequence[LogEntry]) -> list[_Rolled]:
    rolls = []
    for entry in entries:
        if faces := tuple(each["face"] for each in entry.throws if each["counter"] is None):
            words = entry.text.partition("|")[0]
            stamp = Spoken.of(re.sub(r"(?i)^roll (?=\[)", "", words)).stamp.strip("[]")
            rolls.append(_Rolled(entry.number, entry.seat, faces, pasted_roll(words), stamp))
    return rolls


def known_speakers(entries: Sequence[LogEntry]) -> dict[str, str]:
    """The name in the game of each seat that has rolled under one, in a line that is the game's own."""
    rolls = _rolls(entries)
    return {
        each.seat: each.pasted.who for each in rolls if each.pasted and each.pasted.who and each.pasted.from_the_game
    }


@dataclass
class Unplayed:
    lines: list[LogLine]
    by_hand: list[LogLine] = field(default_factory=list)  # rolls that were recognised by their faces alone


def unplayed(
    lines: Sequence[LogLine], first_line: str, entries: Sequence[LogEntry], owing: Collection[str]
) -> Unplayed:
    """Finds the lines that the fight does not have yet.

    `entries` are the fight's latest, and `owing` the seats that have yet to roll the dice that it now waits for.
    """
    marked = _BOOKMARK.fullmatch(first_line.strip())
    settled, rolls = int(marked[1]) if marked else 0, _rolls(entries)
    if rolls and rolls[-1].stamp and lines and lines[0].spoken.channel and not lines[0].spoken.stamp:
        lines = lines[1:] if rolls[-1].fits(lines[0]) else lines  # the last paste ended between a line's two forms
    by_time = _by_time([each for each in rolls if each.stamp], lines)
    anchor = max((line.number for line, rolled in by_time.items() if rolled.entry <= settled or not marked), default=-1)
    # Whatever was rolled before the last timed roll is either above it in this log, or in an earlier one.
    since = max((each.entry for each in rolls if each.stamp and not marked), default=settled)
    below = [each for each in lines if each.roll and each.number > anchor and each not in by_time]
    by_hand = _by_faces([each for each in rolls if each.entry > since and not each.stamp], below, len(owing))
    played = {*by_time, *by_hand}
    if marked:  # the referee may have picked a late roll, and the lines above that one are still to come
        first_new = next((each.number for each in below if each not in played), float("inf"))
        cut = max([anchor, *(each.number for each in played if each.number < first_new)])
    else:
        cut = max((each.number for each in played), default=-1)
    thrown_together = _thrown_together([each for each in lines if each.roll and each.number <= cut], played, owing)
    rest = [each for each in lines if (each.number > cut and each not in played) or each in thrown_together]
    last_roll = max((each.entry for each in rolls), default=0)
    return Unplayed(_without_said(rest, [each for each in entries if each.number > max(settled, last_roll)]), by_hand)


def _by_time(timed: Sequence[_Rolled], lines: Sequence[LogLine]) -> dict[LogLine, _Rolled]:
    """Matches the fight's rolls to lines by their times.

    Each roll claims one line, since a stamp that has no seconds can stand before two that are alike.
    """
    at_time: dict[str, list[LogLine]] = {}
    for line in lines:
        at_time.setdefault(line.spoken.stamp.strip("[]"), []).append(line)
    found: dict[LogLine, _Rolled] = {}
    for rolled in timed:
        fitting = [each for each in at_time.get(rolled.stamp, ()) if each not in found and rolled.fits(each)]
        if fitting:
            found[next((each for each in fitting if each.seat == rolled.seat), fitting[0])] = rolled
    return found


def _by_faces(rolls: Sequence[_Rolled], lines: Sequence[LogLine], owing: int) -> list[LogLine]:
    """The lines that are the fight's last few rolls. The fewer those are, the nearer the log's start they must be."""
    last = rolls[-_ROLLS_COMPARED:]
    if len(last) >= _BEYOND_CHANCE:
        for start in range(len(lines)):
            if found := _all_among(last, lines[start : start + len(last) + owing + 2]):
                return found
    for count in range(len(last), 0, -1):
        is_whole = count == len(rolls)
        if count == 1 and not (is_whole or last[-1].pasted):
            break
        if found := _all_among(last[-count:], lines[: count + owing + (2 if count > 2 else 0)]):
            return found
    return []


def _all_among(rolls: Sequence[_Rolled], lines: Sequence[LogLine]) -> list[LogLine]:
    """Finds a line for every roll, or else none.

    They may be in any order, since players paste in whatever order they get to it.
    """
    found: list[LogLine] = []
    for rolled in rolls:
        if not (line := next((each for each in lines if each not in found and rolled.fits(each)), None)):
            return []
        found.append(line)
    return found


def _thrown_together(above: Sequence[LogLine], played: Collection[LogLine], owing: Collection[str]) -> list[LogLine]:
    """Finds the rolls above the cut that are still owed.

    One player may have pasted their initiative, while another's, just above it in the log, is still owed.
    """
    latest: dict[str, LogLine] = {}
    for line in reversed(above):
        if line.seat in latest:
            break
        latest[line.seat] = line
    return [line for seat, line in latest.items() if seat in owing and line not in played]


def _without_said(lines: list[LogLine], entries: Sequence[LogEntry]) -> list[LogLine]:
    """Leaves out the emotes, above the next roll, that these entries hold. Each accounts for its words once."""
    unclaimed = [entry.emote for entry in entries]
    first_roll = next((at for at, line in enumerate(lines) if line.roll), len(lines))
    new = []
    for line in lines[:first_roll]:
        holder = next((at for at, emote in enumerate(unclaimed) if f" {line.spoken.text} " in f" {emote} "), None)
        if holder is None:
            new.append(line)
        else:
            unclaimed[holder] = unclaimed[holder].replace(line.spoken.text, "", 1)
    return new + lines[first_roll:]
