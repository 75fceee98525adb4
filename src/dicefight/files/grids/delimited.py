"""CSV, TSV, and the tables of Markdown and BBCode."""

import csv
import io
import re
from itertools import islice

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.files.grids.finding import Grid, in_grid
from dicefight.files.grids.forum import unmarked
from dicefight.files.grids.found import Found
from dicefight.files.grids.headings import Headings
from dicefight.files.spreadsheets import as_typed

_SEPARATORS = ",;\t"


def delimited(text: str, headings: Headings) -> Found:
    """Reads delimited text. Whichever separator gives the most headings is the one."""
    stated = re.match(r'\n?"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE)
    if stated and stated[1] != '"':
        text, separator = text[stated.end() :], stated[1]
    else:
        separator = max(_SEPARATORS, key=lambda each: in_grid(_cells(text[:50_000], each, 300), headings).known)
    found = in_grid(_cells(_requoted(text, separator), separator), headings)
    if found.known > 1 and found.records and _never_closed(text, separator):
        found.records[-1].problem = "a quotation mark opens a cell and never closes it."
    return max(found, in_grid(_marked_up(text), headings), key=lambda each: each.known)


def _requoted(text: str, separator: str) -> str:
    """Straightens quotation marks.

    A word processor curls the quotes around a cell, and spaces may stray around them.
    """
    mark = re.escape(separator)
    quoted = rf"(?m)(?:^|(?<={mark}))[ \xa0]{{0,9}}(?:(\"(?:[^\"]|\"\")*+\")|“([^“”\"\n]*+)”)[ \xa0]{{0,9}}(?={mark}|$)"
    return re.sub(quoted, lambda found: found[1] or f'"{found[2]}"', text)


def _cells(text: str, separator: str, most: int = limits.CELLS) -> Grid:
    try:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ")
        return [list(map(as_typed, row)) for row in islice(rows, most)]
    except csv.Error:
        raise SetupError("A cell is far too long. Look for a quotation mark that is never closed.") from None


def _never_closed(text: str, separator: str) -> bool:
    *_, last = csv.reader(io.StringIO(f"{text}\nend"), delimiter=separator, skipinitialspace=True)
    return last != ["end"]


def _marked_up(text: str) -> Grid:
    if "[/tr]" in text.lower():
        rows = re.split(r"(?i)\[/tr\]", text)
        return [[unmarked(cell) for cell in re.split(r"(?i)\[t[dh][^\]\[]*\]", row)[1:]] for row in rows]
    lines = [line.strip() if "|" in line and line.strip(" |:-") else "" for line in text.split("\n")]
    return [
        [unmarked(cell) for cell in re.split(r"(?<!\\)\|", line.removeprefix("|"))] if line else [] for line in lines
    ]
