"""Character sheets, from a party's spreadsheet or their forum posts."""

from collections.abc import Mapping
from typing import Any

from dicefight.core.errors import SetupError
from dicefight.core.rulebook import Rulebook
from dicefight.core.setup import read_sheet
from dicefight.core.words import fold, quoted
from dicefight.files.tables.headings import Headings
from dicefight.files.tables.reading import Reading, Upload, read_table

_NAMES = "character, character name, char, char name, ic name, full name, fighter name"


def read_sheets(upload: Upload, book: Rulebook[Any]) -> Reading:
    """A good row's values are its whole sheet, in the keys of a fight file."""
    reading = read_table(upload, Headings.of(book.sheet, _NAMES, ("fighters", "characters", "sheets", "party")))
    seen: dict[str, str] = {}
    for row in reading.rows:
        for described, known in book.sheet.by_name.items():
            given = row.values.get(described)
            if given and known not in row.values and not any(isinstance(each, Mapping) for each in _each(given)):
                row.values[known], row.headings[known] = row.values.pop(described), row.headings[described]
        if not (sheet := row.checked(book.sheet)):
            continue
        try:
            read_sheet(book, row.values, row.number)
        except SetupError as error:
            row.refuse(str(error))
        if fold(sheet.name) in seen:
            row.refuse(f"name is {quoted(sheet.name)}, as in {seen[fold(sheet.name)]}. Give each a name of their own.")
        seen.setdefault(fold(sheet.name), row.place)
        row.values, row.warnings = sheet.written(), sheet.warnings()
    return reading


def _each(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
