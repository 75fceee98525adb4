"""Finding the table in a grid of cells, under a title and among blank rows."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.text.words import quoted
from dicefight.files.grids.found import Found, RawRow
from dicefight.files.grids.headings import Headings

Grid = Sequence[Sequence[str]]
_SUMMING_UP = re.compile(r"(?i)(grand )?(totals?|sum|averages?):?")
_SEARCHED = 40  # rows in which the headings may be


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _filled(grid: Iterable[Sequence[str]]) -> list[tuple[int, Sequence[str]]]:
    return [(number, row) for number, row in enumerate(grid, 1) if any(cell.strip() for cell in row)]


def _headings(rows: list[tuple[int, Sequence[str]]], headings: Headings) -> tuple[int, int]:
    """Which of the rows they are in, and how many keys they have."""
    scores = [len(set(map(headings.key, row[: limits.COLUMNS])) - {""}) for _, row in rows[:_SEARCHED]] or [0]
    at = next(
        at for at, score in enumerate(scores) if score >= min(max(scores), 2 if headings.open else limits.COLUMNS)
    )
    return at, scores[at]


def in_grid(grid: Grid, headings: Headings) -> Found:
    """The headings may also run down the side, as on a character sheet."""
    rows, turned = _filled(grid), False
    at, known = _headings(rows, headings)
    if len(rows) <= limits.COLUMNS and not headings.open:
        columns = _filled(zip_longest(*(row[: limits.COLUMNS] for _, row in rows), fillvalue=""))
        if (down := _headings(columns[:3], headings))[1] > max(known, 1):
            rows, (at, known), turned = columns, down, True
    if not known:
        return Found()
    if len(rows) > limits.ROWS + at + 1 or any(map(str.strip, rows[at][1][limits.COLUMNS :])):
        raise SetupError(f"A table has at most {limits.ROWS:,} rows and {limits.COLUMNS} columns.")
    head = rows[at][1][: limits.COLUMNS]
    labels = [each.strip() or (f"row {n + 1}" if turned else letters(n)) for n, each in enumerate(head)]
    found = Found(known=known)
    if len(rows) > at + 2 and _SUMMING_UP.fullmatch(word := next(filter(None, map(str.strip, rows[-1][1])))):
        found.left_out.append(f"the {quoted(word)} at the end")
        rows = rows[:-1]
    for number, row in rows[at + 1 :]:
        if list(row[: len(head)]) != list(head):  # two lists pasted together repeat their headings
            record = RawRow(number, f"column {letters(number - 1)}" if turned else f"row {number}")
            record.cells = list(zip(labels, row, strict=False))
            if any(map(str.strip, row[len(head) :])):
                record.problem = "it has more cells than there are headings. Put quotes around a cell with a comma."
            found.records.append(record)
    return found
