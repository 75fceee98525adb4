"""Finding the table in a grid of cells, under a title and among blank rows."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.files.tables.found import Found, KeyOf, Record

Grid = Sequence[Sequence[str]]
_SEARCHED = 40  # rows in which the headings may be


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _filled(grid: Iterable[Sequence[str]]) -> list[tuple[int, Sequence[str]]]:
    return [(number, row) for number, row in enumerate(grid, 1) if any(cell.strip() for cell in row)]


def _headings(rows: list[tuple[int, Sequence[str]]], key_of: KeyOf) -> tuple[int, int]:
    """Which of the rows they are in, and how many keys they have."""
    scores = [len(set(map(key_of, row[: limits.COLUMNS])) - {""}) for _, row in rows[:_SEARCHED]] or [0]
    return scores.index(max(scores)), max(scores)


def in_grid(grid: Grid, key_of: KeyOf) -> Found:
    """The headings may also run down the side, as on a character sheet."""
    rows, turned = _filled(grid), False
    at, known = _headings(rows, key_of)
    if len(rows) <= limits.COLUMNS:
        columns = _filled(zip_longest(*(row[: limits.COLUMNS] for _, row in rows), fillvalue=""))
        if (down := _headings(columns[:3], key_of))[1] > max(known, 1):
            rows, (at, known), turned = columns, down, True
    if not known:
        return Found()
    if len(rows) > limits.ROWS + at + 1 or any(map(str.strip, rows[at][1][limits.COLUMNS :])):
        raise SetupError(f"A table has at most {limits.ROWS:,} rows and {limits.COLUMNS} columns.")
    head = rows[at][1][: limits.COLUMNS]
    headings = [each.strip() or (f"row {n + 1}" if turned else letters(n)) for n, each in enumerate(head)]
    found = Found(known=known)
    for number, row in rows[at + 1 :]:
        if list(row[: len(head)]) != list(head):  # two lists pasted together repeat their headings
            record = Record(number, f"column {letters(number - 1)}" if turned else f"row {number}")
            record.cells = [(heading, cell) for heading, cell in zip(headings, row, strict=False)]
            if any(map(str.strip, row[len(head) :])):
                record.problem = "it has more cells than there are headings. Put quotes around a cell with a comma."
            found.records.append(record)
    return found
