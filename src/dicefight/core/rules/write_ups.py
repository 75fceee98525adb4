"""Things that players write up in their own words, such as jutsu, and what a rulebook makes of each line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Written:
    """A line of a post with any that carry it on, or a cell of a table."""

    number: int
    label: str
    text: str
    original: str = ""  # with its label, as it was posted


@dataclass
class WriteUp:
    lines: list[Written] = field(default_factory=list)
    taken: list[int] = field(default_factory=list)  # the numbers of all the post's lines that are part of it


@dataclass
class Thread:
    write_ups: list[WriteUp] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


@dataclass
class LineRead:
    written: Written
    understood: list[str] = field(default_factory=list)  # in plain words
    unread: list[str] = field(default_factory=list)  # the clauses that were not understood
    is_effect: bool = False


@dataclass
class Understood:
    values: dict[str, Any]  # not checked yet
    lines: list[LineRead]
    warnings: list[str]


@dataclass(frozen=True)
class WriteUpReader:
    """How a rulebook reads write-ups. Posts come as lines, without their markup."""

    find: Callable[[Sequence[str]], Thread]
    # Finds those among sheets. It is also given a function from a label to the sheet's key for it, or to nothing.
    find_among_sheets: Callable[[Sequence[str], Callable[[str], str]], Thread]
    read: Callable[[Sequence[Written]], Understood]  # gives a LineRead for each line, in order
    # Whether a table's row must be read as a write-up, even if it is in order as it stands.
    holds_an_effect: Callable[[Sequence[Written]], bool]
    effect_label: str  # the usual label of an effect
    sheet_key: str  # the list on a sheet that holds them
