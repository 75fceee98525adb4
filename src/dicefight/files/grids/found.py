"""A table as its format gives it, before the headings mean anything."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class RawRow:
    number: int
    place: str  # as its author would look for it: "row 7", "line 30"
    cells: list[tuple[str, object]] = field(default_factory=list)  # heading, value
    problem: str = ""
    lines: dict[str, int] = field(default_factory=dict)  # in a post, of each label


@dataclass
class Found:
    records: list[RawRow] = field(default_factory=list)
    known: int = 0  # how many keys it has headings for, which tells the right way to read a text from the wrong ones
    text: str = ""  # all of it, if it was neither a workbook nor a document
    left_out: list[str] = field(default_factory=list)
