"""The list of things in a TOML, JSON or YAML document."""

from collections.abc import Iterator, Mapping
from typing import Any

from dicefight.core.rules.sheets import key_of
from dicefight.files.grids.finding import in_grid
from dicefight.files.grids.found import Found, RawRow
from dicefight.files.grids.headings import Headings


def _cells(table: Mapping[str, Any], headings: Headings) -> Iterator[tuple[str, object]]:
    """Gives a table's cells. A group, such as `abilities`, is taken apart."""
    for heading, value in table.items():
        grouped = isinstance(value, Mapping) and not headings.key(heading) and any(map(headings.key, value))
        yield from value.items() if grouped else [(heading, value)]


def _rows(document: Any, headings: Headings) -> list[Any]:
    if not isinstance(document, Mapping):
        return document if isinstance(document, list) else []
    inner = {key_of(key): value for key, value in document.items() if isinstance(value, list | Mapping)}
    if named := next((key for key in (*headings.lists, "options") if key in inner), None):
        return _rows(inner[named], headings)
    if sum(bool(headings.key(key)) for key in document) > 1 or not inner:
        return [document]
    if all(isinstance(each, Mapping) for each in document.values()) and (
        len(document) > 1 or _is_row(*document.values())
    ):
        return [
            each if "name" in map(headings.key, each) else {"name": name, **each} for name, each in document.items()
        ]
    return _rows(max(inner.values(), key=len), headings)


def _is_row(table: Mapping[str, Any]) -> bool:
    return any(not isinstance(each, Mapping) for each in table.values())


def structured(document: object, headings: Headings) -> Found:
    rows = _rows(document, headings)
    if rows and all(isinstance(each, list) for each in rows):
        grid = [["" if cell is None else str(cell) for cell in row] for row in rows]
        headed = in_grid(grid, headings)
        return headed if headed.known and not headings.unheaded else in_grid([headings.unheaded, *grid], headings)
    records = [
        RawRow(number, f"item {number}", list(_cells(each, headings)))
        if isinstance(each, Mapping)
        else RawRow(number, f"item {number}", problem="it is not a table of keys and values.")
        for number, each in enumerate(rows, 1)
    ]
    return Found(records, len(set(map(headings.key, {label for each in records for label, _ in each.cells})) - {""}))
