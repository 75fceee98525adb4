"""xlsx and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from xml.parsers import expat

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.text.words import quoted
from dicefight.files.grids.finding import in_grid
from dicefight.files.grids.found import Found
from dicefight.files.grids.headings import Headings

_DAMAGED = "The workbook is damaged, or is not xlsx or ods. Save it again, or as CSV."


class _Extent:
    """How much room the cells would take. The library makes all of it at once, and ends the process if it cannot."""

    def __init__(self) -> None:
        self.row = self.column = self.rows = self.columns = self.cells = self.text = self.longest = 0
        self.tall = 1

    def start(self, tag: str, written: Mapping[str, str]) -> None:
        tag, given = tag.rpartition(":")[2], {key.rpartition(":")[2]: value for key, value in written.items()}
        if tag in ("table", "sheetData"):
            self.row = 0
        elif tag in ("row", "table-row"):
            self.tall = int(given.get("number-rows-repeated", 1))
            self.row, self.column = int(given.get("r", self.row + self.tall)), 0
        elif tag in ("c", "table-cell", "covered-table-cell"):
            self._cell(given)
        elif tag in ("v", "is", "f"):
            self._fill(1)
        elif tag == "si":
            self.text = 0
        self.grow(int(given.get("c", 0)) if tag == "s" else 0)
        if max(self.rows * self.columns, int(given.get("uniqueCount", 0))) > limits.CELLS:
            raise SetupError(f"A worksheet spans more than {limits.CELLS:,} cells. Clear those outside the table.")

    def _cell(self, given: Mapping[str, str]) -> None:
        self.column += (wide := int(given.get("number-columns-repeated", 1)))
        if place := re.match(r"([A-Z]+)([0-9]+)", given.get("r", "").upper()[:30]):
            self.row = int(place[2])
            self.column = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(reversed(place[1])))
        self.text = 0
        if any("value" in key or key == "formula" for key in given):
            self._fill(wide * self.tall)
            self.grow(len(given.get("string-value", "")))

    def _fill(self, cells: int) -> None:
        self.rows, self.columns = max(self.rows, self.row), max(self.columns, self.column)
        self.cells += cells

    def grow(self, letters: int) -> None:
        self.text += letters
        self.longest = max(self.longest, self.text)
        if self.longest * max(self.cells, 1) > 10 * limits.UNPACKED_BYTES or self.cells > limits.CELLS:
            raise SetupError("The workbook holds too much. Copy the table into a new one.")


def _check_size(data: bytes) -> None:
    extent = _Extent()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(each.file_size for each in archive.infolist()) > limits.UNPACKED_BYTES:
            raise SetupError(f"The workbook unpacks to more than {limits.UNPACKED_BYTES // 1_000_000} MB.")
        for each in archive.infolist():
            if each.filename.lower().endswith("workbook.bin"):
                raise SetupError(_DAMAGED)
            if (part := archive.read(each)).lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<") or "xml" in each.filename:
                parser, extent.text = expat.ParserCreate(), 0
                parser.StartElementHandler = extent.start
                parser.CharacterDataHandler = lambda text: extent.grow(len(text))
                parser.Parse(part or b"<a/>", True)


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def workbook(data: bytes, headings: Headings) -> Found:
    """Reads every worksheet that has the headings, since some keep one for each bracket."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names[:50]}
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, CalamineError, ValueError, RuntimeError, EOFError):
        raise SetupError(_DAMAGED) from None
    sheets = {name: in_grid([list(map(_text, row)) for row in grid], headings) for name, grid in grids.items() if grid}
    whole = Found(known=max((each.known for each in sheets.values()), default=0))
    for name, found in sheets.items():
        if found.known * 3 <= whole.known * 2:
            whole.left_out.append(f"the worksheet {quoted(name)}")
            continue
        for record in found.records:
            record.place += f" of {quoted(name)}" if len(sheets) > 1 else ""
        whole.records += found.records
        whole.left_out += found.left_out
    return whole
