"""What a rulebook knows of the places that its sheets come from: a game's files, posts and catalogues."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dicefight.core.rules.sheets import Form
from dicefight.core.rules.write_ups import WriteUpReader

Rewrite = Callable[[Sequence[str]], Sequence[str | None]]


@dataclass(frozen=True)
class GameSheet:
    """A character as a game's own file gives it. The values are not checked yet."""

    values: dict[str, Any]
    notes: list[str]  # what was added up, and what was not understood
    monster: bool


@dataclass(frozen=True)
class GameFiles:
    """Both functions take a file's bytes and its name."""

    suffixes: Sequence[str]
    recognises: Callable[[bytes, str], bool]
    read: Callable[[bytes, str], GameSheet]  # may raise SetupError


@dataclass(frozen=True)
class CatalogueEntry:
    name: str
    summary: str


@dataclass(frozen=True)
class Facet:
    """Something that a table's rows can be filtered by, such as their element."""

    name: str
    order: Sequence[str] = ()  # of its values, if not the alphabet's
    read: Callable[[Any], Iterable[object]] | None = None  # a row's values, if not just its attribute of that name

    def values_of(self, row: Form) -> list[str]:
        values = self.read(row) if self.read else [getattr(row, self.name)]
        return [str(each) for each in values if each not in (None, "")]


@dataclass(frozen=True)
class Browsing:
    """How a table's rows are shown, on a set's page and in a sheet's search."""

    plural: str
    describe: Callable[[Any], Iterable[str | None]]  # a row in phrases, of which the empty ones are left out
    facets: Sequence[Facet]
    built_in: Callable[[], Iterable[Form]]  # the rows that a sheet can name under any house rules

    def entry(self, row: Any) -> CatalogueEntry:
        return CatalogueEntry(row.name, " · ".join(filter(None, self.describe(row))))


@dataclass(frozen=True)
class NamedThings:
    """A table that users can import into an option, with a row for each spell, jutsu or the like."""

    option: str
    noun: str  # for one row
    form: type[Form]
    # With this, a sheet's list whose schema gives the table's name as its `catalogue` is picked by search.
    browsing: Browsing | None = None


@dataclass(frozen=True)
class BarredCounters:
    """A table that users can import into an option, which says what cannot counter what."""

    option: str
    kinds: Sequence[str]  # the usual headings of a chart


@dataclass(frozen=True)
class SheetSources:
    game_files: GameFiles | None = None
    # Turns a post's lines into as many `Label: value` lines. One that has become part of another is None.
    rewrite_post: Rewrite = list
    # Reads the things that players write up in words, in the table of that name and below a posted sheet.
    write_ups: Mapping[str, WriteUpReader] = field(default_factory=dict)
    # Puts an imported sheet's values, as its players write them, into the sheet's own terms. Returns any warnings.
    mend_sheet: Callable[[dict[str, Any]], list[str]] | None = None
    # Raises SetupError for a sheet that could not begin a fight under the options given.
    check: Callable[[Any, Any], object] | None = None
    tables: Mapping[str, NamedThings | BarredCounters] = field(default_factory=dict)  # by the name that users pick
