"""Rows from things that are written up in words, with what each line was taken to mean and a DM's corrections."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from zlib import crc32

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.rules.sheets import Form
from dicefight.core.rules.write_ups import Thread, WriteUpReader, Written
from dicefight.core.text.words import fold, quoted
from dicefight.files.grids.forum import unmarked
from dicefight.files.grids.found import Found, RawRow
from dicefight.files.grids.headings import Headings
from dicefight.files.grids.reading import Reading, Row, ShownLine, ShownWriteUp, Upload, find_table, ignored, rows_of

Fixes = Mapping[str, str]  # by a shown line's key, the text to read in its place


def plain_lines(text: str) -> list[str]:
    """A post's lines without their markup. The cells of a BBCode table's row are left with bars between them."""
    return [unmarked(re.sub(r"(?i)\[/td\] {0,9}\[td\]", " | ", line)) for line in text.split("\n")]


def read_write_ups(
    upload: Upload, headings: Headings, form: type[Form], reader: WriteUpReader, fixes: Fixes
) -> Reading:
    """Reads a thread of write-ups, or a table. A table's row is read as a write-up only where it has to be."""
    found = find_table(upload, headings)
    if found.text and not _is_a_table(found, headings) and (thread := reader.find(plain_lines(found.text))).write_ups:
        return Reading(rows_in(thread, reader, fixes), list(ignored(thread.left_out)))
    records = {record.place: record for record in found.records}
    reading = rows_of(found, headings)
    read_as_words: set[str] = set()
    for at, row in enumerate(reading.rows):
        cells = _cells(records[row.place])
        if (
            cells
            and not row.problems
            and (reader.holds_an_effect(cells) or not replace(row, problems=[]).checked(form))
        ):
            worded = _row(row.number, row.place, cells, reader, fixes)
            if reader.holds_an_effect(cells) or fixes or replace(worded, problems=[]).checked(form):
                worded.headings, reading.rows[at] = row.headings, worded
                read_as_words.update(each.label for each in cells)
        elif "note" in row.values and fold(heading := row.headings["note"]).startswith("effect"):
            advice = f"Head the column {quoted(reader.effect_label)} to have it read as rules."
            row.warnings.append(f"{quoted(heading)} is kept as a note. {advice}")
    if read_as_words:
        reading.notes = rows_of(found, headings, also_read=read_as_words).notes
    return reading


def _is_a_table(found: Found, headings: Headings) -> bool:
    """Whether a text was read as a grid with a column of names. Prose can look like a grid's other headings."""
    first = next(iter(found.records), None)
    if not first or first.lines or found.known < 2:
        return False
    return sum(headings.key(heading) == "name" for heading, _ in first.cells) == 1


def _cells(record: RawRow) -> list[Written]:
    """A row's filled cells as lines, or none if it holds lists or tables, which nobody writes in words."""
    if not all(isinstance(value, str | int | float | None) for _, value in record.cells):
        return []
    texts = [(label, str(value).strip()) for label, value in record.cells if value is not None]
    return [Written(record.number, label, text, f"{label}: {text}") for label, text in texts if text]


def rows_in(thread: Thread, reader: WriteUpReader, fixes: Fixes) -> list[Row]:
    """Makes a row of each write-up. One that only repeats another, as a quotation does, is left out."""
    if len(thread.write_ups) > limits.ROWS:
        raise SetupError(f"A thread has at most {limits.ROWS:,} posts.")
    rows, seen = [], set[tuple[str, ...]]()
    for each in thread.write_ups:
        number, said = each.lines[0].number, tuple(fold(line.text) for line in each.lines)
        if said in seen:
            thread.left_out.append(f"the repeat on line {number}")
        else:
            rows.append(_row(number, f"line {number}", each.lines, reader, fixes))
        seen.add(said)
    return rows


def _row(number: int, place: str, lines: Sequence[Written], reader: WriteUpReader, fixes: Fixes) -> Row:
    understood = reader.read(lines)
    if not any(each.is_effect for each in understood.lines):  # so that one can be written in
        lines = [*lines, Written(number, reader.effect_label, "")]
    keys = [_key(lines[0], line) for line in lines]
    fixed = [replace(line, text=fixes.get(key, line.text).strip()) for key, line in zip(keys, lines, strict=True)]
    if len(lines) > len(understood.lines) or fixed != list(lines):
        understood = reader.read(fixed)
    shown = [
        ShownLine(
            key,
            each.written.label,
            line.original,
            each.written.text,
            each.understood,
            each.unread,
            each.is_effect or each.written.text != line.text,
        )
        for key, line, each in zip(keys, lines, understood.lines, strict=True)
    ]
    write_up = ShownWriteUp(str(understood.values.get("name", "")), shown)
    return Row(number, place, understood.values, warnings=understood.warnings, write_ups=[write_up])


def _key(first: Written, line: Written) -> str:
    """Names a line by its words, so a correction survives edits elsewhere and never lands on another line."""
    words = "\n".join([first.text, line.label, line.text])
    return f"{crc32(words.encode(errors='replace')):08x}"
