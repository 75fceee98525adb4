"""The jutsu, spells or the like of some house rules, to be searched."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dicefight.core.rules.rulebook import Rulebook
from dicefight.core.rules.sheet_sources import Browsing, CatalogueEntry, Facet, NamedThings
from dicefight.core.rules.sheets import Form, filled
from dicefight.core.text.words import fold, unaccented
from dicefight.service.errors import NotFoundError

PAGE = 50  # rows


@dataclass(frozen=True)
class Filter:
    name: str
    values: Sequence[str]
    chosen: str


@dataclass(frozen=True)
class Found:
    """One page of a search."""

    entries: Sequence[CatalogueEntry]
    filters: Sequence[Filter]
    fitting: int
    total: int
    page: int
    pages: int


@dataclass(frozen=True)
class Library:
    table: NamedThings
    browsing: Browsing

    @classmethod
    def all_of(cls, book: Rulebook[Any]) -> dict[str, "Library"]:
        """Gives the rulebook's tables that can be browsed, by name."""
        named = {name: each for name, each in book.sources.tables.items() if isinstance(each, NamedThings)}
        return {name: cls(each, each.browsing) for name, each in named.items() if each.browsing}

    @classmethod
    def of(cls, book: Rulebook[Any]) -> "Library | None":
        """Gives the table that a set's page searches, which is the rulebook's first."""
        return next(iter(cls.all_of(book).values()), None)

    @classmethod
    def named(cls, book: Rulebook[Any], name: str) -> "Library":
        if not (found := cls.all_of(book).get(name)):
            raise NotFoundError("There is no such catalogue.")
        return found

    def rows(self, options: Mapping[str, Any]) -> list[Form]:
        return [filled(self.table.form, each, self.table.option) for each in options.get(self.table.option, ())]

    def catalogue(self, rows: Iterable[Form]) -> list[CatalogueEntry]:
        """Lists these rows and then the built-in ones, as a sheet's form searches them. The first of a name counts."""
        entries: dict[str, CatalogueEntry] = {}
        for entry in map(self.browsing.entry, [*rows, *self.browsing.built_in()]):
            entries.setdefault(fold(entry.name), entry)
        return list(entries.values())

    def search(self, rows: Sequence[Form], text: str, chosen: Mapping[str, str], page: int) -> Found:
        """Finds the rows that have all the words, and each facet's chosen value. A match in the name comes first."""
        facets, words = self.browsing.facets, _plain(text).split()
        wanted = [(facet, chosen[facet.name]) for facet in facets if chosen.get(facet.name)]
        kept = (row for row in rows if all(value in facet.values_of(row) for facet, value in wanted))
        fitting = [each for each in map(self.browsing.entry, kept) if _has(f"{each.name} {each.summary}", words)]
        fitting.sort(key=lambda each: (not _has(each.name, words), _plain(each.name)))
        pages = max(1, -(-len(fitting) // PAGE))
        page = min(max(page, 1), pages)
        filters = [_filter(facet, rows, chosen.get(facet.name, "")) for facet in facets]
        shown = fitting[(page - 1) * PAGE : page * PAGE]
        return Found(shown, [each for each in filters if each.values], len(fitting), len(rows), page, pages)


def _plain(text: str) -> str:
    return unaccented(fold(text)).replace("'", "")


def _has(text: str, words: Sequence[str]) -> bool:
    plain = _plain(text) if words else ""
    return all(word in plain for word in words)


def _filter(facet: Facet, rows: Sequence[Form], chosen: str) -> Filter:
    """Offers the values that some row has. The chosen one stays, so that the form shows why nothing fits."""
    values = {value for row in rows for value in facet.values_of(row)} | ({chosen} - {""})
    return Filter(
        facet.name, [*(each for each in facet.order if each in values), *sorted(values - {*facet.order})], chosen
    )
