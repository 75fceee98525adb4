"""From a file of any format to rows of values by key, with all that is wrong in them."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePath
from typing import Any, Literal

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.rules.sheets import F, filled
from dicefight.core.text.words import listed, quoted, tidy
from dicefight.files.documents import SUFFIXES, looks_like, parse_document, unfenced
from dicefight.files.grids.delimited import delimited
from dicefight.files.grids.forum import forum_posts
from dicefight.files.grids.found import Found, RawRow
from dicefight.files.grids.headings import Headings
from dicefight.files.grids.structured import structured
from dicefight.files.grids.workbooks import workbook
from dicefight.files.text import decode, read_bytes

_NOTHING = ("", "-", "–", "—", "n/a", "N/A")
_FORMULA_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|N/A|DIV/0!|ERROR!|NUM!|###+)")
_YAML_ITEM = re.compile(r"(?m)^[ \t]*+- [^\n:]++:.*\n[ \t]++[^\s-][^\n:]*+:")
_MOST_NAMED = 30


@dataclass(frozen=True)
class Upload:
    data: bytes
    name: str = ""

    @classmethod
    def at(cls, path: Path) -> "Upload":
        return cls(read_bytes(path, limits.TABLE_BYTES), path.name)

    @classmethod
    def all_at(cls, paths: Sequence[Path]) -> list["Upload"]:
        """Reads files. Of several files, one that cannot be opened is named."""
        uploads = []
        for path in paths:
            try:
                uploads.append(cls.at(path))
            except SetupError as error:
                raise SetupError(f"{path}: {error}" if len(paths) > 1 else str(error)) from None
        return uploads


@dataclass(frozen=True)
class ShownLine:
    """A line of a write-up, beside what it was taken to mean."""

    key: str  # what a correction of it is given under
    label: str
    original: str
    text: str  # what was read: the words after its label, or their correction
    understood: list[str]
    unread: list[str]
    editable: bool  # it is an effect, or has been corrected


@dataclass(frozen=True)
class ShownWriteUp:
    name: str
    lines: list[ShownLine]


@dataclass
class Row:
    number: int
    place: str
    values: dict[str, Any] = field(default_factory=dict)
    headings: dict[str, str] = field(default_factory=dict)  # by key, as written
    lines: dict[str, int] = field(default_factory=dict)  # in a post, of each heading
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # from a game's file: what was added up, and what was not understood
    write_ups: list[ShownWriteUp] = field(default_factory=list)  # itself, or those below a posted sheet
    monster: bool = False
    fill_key: str = ""  # of a sign-up: what its blanks are filled in under
    change: Literal["new", "changed", "there already"] = "new"  # to what is stored

    def refuse(self, problem: str) -> None:
        """Adds a problem to the row. If it begins with a key, that key's column is named in its place."""
        key = re.split(r"\W", problem, maxsplit=1)[0]
        place, heading, rest = self.place[0].upper() + self.place[1:], self.headings.get(key), problem[len(key) :]
        if heading is None:
            self.problems.append(f"{place}: {problem}")
        elif heading in self.lines:
            self.problems.append(f"Line {self.lines[heading]}, {quoted(heading)}{rest}")
        else:
            self.problems.append(f"{place}, column {quoted(heading)}{rest}")

    def checked(self, form: type[F]) -> F | None:
        try:
            return filled(form, self.values, "")
        except SetupError as error:
            for each in error.problems:
                self.refuse(each)
        return None


@dataclass
class Reading:
    rows: list[Row]
    notes: list[str] = field(default_factory=list)  # what was ignored, or taken for something else

    @property
    def good(self) -> list[Row]:
        return [row for row in self.rows if not row.problems]

    @property
    def problems(self) -> list[str]:
        return [problem for row in self.rows for problem in row.problems]


def check_size(upload: Upload) -> None:
    if len(upload.data) > limits.TABLE_BYTES:
        raise SetupError(f"The file is larger than {limits.TABLE_BYTES // 1_000_000} MB.")


def read_table(upload: Upload, headings: Headings) -> Reading:
    """Raises SetupError if the file as a whole cannot be read. What is wrong with a row stays with that row."""
    return rows_of(find_table(upload, headings), headings)


def rows_of(found: Found, headings: Headings, also_read: Collection[str] = ()) -> Reading:
    """Gives the cells their keys. Headings in `also_read` are not said to be ignored."""
    if not found.known:
        raise SetupError(f"No headings or labels were found. These would do: {listed(list(headings.wordings)[:9])}.")
    if len(found.records) > limits.ROWS:
        raise SetupError(f"A table has at most {limits.ROWS:,} rows.")
    columns = _Columns(headings, found)
    rows = [row for row in map(columns.row, found.records) if row.values or row.problems]
    if not rows:
        raise SetupError("There are headings, and nothing under them.")
    if columns.clashes and all(row.problems for row in rows):
        raise SetupError(*columns.clashes)
    return Reading(rows, list(columns.notes(found.left_out, also_read)))


def find_table(upload: Upload, headings: Headings) -> Found:
    data, suffix = upload.data, PurePath(upload.name).suffix.lower()
    check_size(upload)
    if data.startswith(b"PK\x03\x04"):
        return workbook(data, headings)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SetupError("This is an old .xls file, or has a password. Save it as .xlsx or CSV, with none.")
    if not (text := unfenced(decode(data))).strip():
        raise SetupError("The file is empty.")
    if suffix in SUFFIXES or re.match(r'\s*(\{\s*"|\[\s*\{)', text):
        return structured(parse_document(text, suffix), headings)
    ways = []
    if looks_like(text) != "YAML" or _YAML_ITEM.search(text):
        with suppress(SetupError):
            ways.append(structured(parse_document(text), headings))
    if not ways or not ways[0].known:
        ways = [delimited(text, headings)]
        if ways[0].known < 3 or suffix not in (".csv", ".tsv"):
            ways.append(forum_posts(text, headings))
        return replace(max(ways, key=lambda each: each.known), text=text)
    return ways[0]


def _cleaned(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = "\n".join(filter(None, map(tidy, re.sub(r"\x1b\[[0-9;]{0,20}m", "", value).splitlines())))
    return None if text in _NOTHING else text


class _Columns:
    """Gives each record's cells their keys, and remembers what it could not place."""

    def __init__(self, headings: Headings, found: Found) -> None:
        written = list(dict.fromkeys(heading for record in found.records for heading, _ in record.cells))
        self._keys = {heading: headings.key(heading) for heading in written}
        self._is_weak: Callable[[str], bool] = cache(headings.is_weak)
        unknown = [heading for heading in written if not self._keys[heading]][: limits.COLUMNS]
        self._guessed: Mapping[str, str] = {each: key for each in unknown if (key := headings.misspelt(each))}
        self._open = headings.open
        self._noun = "label" if any(record.lines for record in found.records) else "column"
        self._ignored: dict[str, None] = {}
        self._taken: dict[str, str] = {}
        self.clashes: dict[str, None] = {}

    def row(self, record: RawRow) -> Row:
        row = Row(record.number, record.place, lines=record.lines)
        if record.problem:
            row.refuse(record.problem)
        unsure = {heading: not self._keys[heading] or self._is_weak(heading) for heading, _ in record.cells}
        for heading, written in sorted(record.cells, key=lambda cell: unsure[cell[0]]):
            key, value = (
                self._keys[heading] or self._guessed.get(heading, (heading if self._open else "")),
                _cleaned(written),
            )
            if not key or (unsure[heading] and key in row.headings):
                self._ignored |= {} if value is None else {heading: None}
            elif key in row.headings:
                both = f"{quoted(row.headings[key])} and {quoted(heading)}"
                self.clashes[clash := f"The {self._noun}s {both} both mean “{key}”. Rename or remove one."] = None
                row.refuse(clash)
            else:
                row.headings[key] = heading
                row.values |= {} if value is None else {key: value}
                self._taken |= {heading: key} if heading in self._guessed else {}
                if isinstance(value, str) and _FORMULA_ERROR.fullmatch(value):
                    row.refuse(f"{key} is {quoted(value)}, a spreadsheet's error. Type the value in as text.")
        return row

    def notes(self, left_out: list[str], also_read: Collection[str]) -> Iterator[str]:
        for heading, key in self._taken.items():
            yield f"The {self._noun} {quoted(heading)} was read as “{key}”."
        unread = [f"the {self._noun} {quoted(each)}" for each in self._ignored if each not in also_read]
        yield from ignored([*unread, *left_out])


def ignored(things: Sequence[str]) -> Iterator[str]:
    """Yields a note that names what was passed over, if anything was."""
    more = [f"{len(things) - _MOST_NAMED} more"] if len(things) > _MOST_NAMED else []
    if things:
        yield f"Ignored: {listed([*things[:_MOST_NAMED], *more])}."
