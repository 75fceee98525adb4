"""A community's tables of jutsu, spells and counters, as parts of a set of house rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from dicefight.core.errors import SetupError
from dicefight.core.rules.sheet_sources import BarredCounters, NamedThings
from dicefight.core.rules.sheets import Form, Items, Term
from dicefight.core.rules.write_ups import WriteUpReader
from dicefight.core.text.words import fold, listed, quoted
from dicefight.files.grids.headings import Headings
from dicefight.files.grids.reading import Reading, Row, Upload, read_table
from dicefight.files.write_ups import Fixes, read_write_ups
from dicefight.rulebooks import all_rulebooks

_COUNTER_WORDINGS = {
    "counter": "element, countering, counter element, defender, defence, counter attack, counter vs attack",
    "cannot_counter": "attack, attack element, attacker, against, may not counter, can t counter, weak against",
    "allowed": "can counter, may counter",
}


class _Barred(Form):
    counter: Term
    cannot_counter: Items[Term]
    allowed: bool = False


def _named(table: NamedThings, reader: WriteUpReader | None, upload: Upload, fixes: Fixes) -> Reading:
    headings = Headings.of(table.form, f"{table.noun}, {table.noun} name, technique", (table.option,))
    reading = read_write_ups(upload, headings, table.form, reader, fixes) if reader else read_table(upload, headings)
    seen: dict[str, str] = {}
    for row in reading.rows:
        if thing := row.checked(table.form):
            row.values, row.warnings = thing.changed(), [*row.warnings, *getattr(thing, "warnings", list)()]
            if (first := seen.setdefault(fold(row.values["name"]), row.place)) != row.place:
                row.refuse(f"name is {quoted(row.values['name'])}, as in {first}. Keep one of them.")
    return reading


def _from_a_chart(row: Row, headings: Headings) -> dict[str, Any]:
    """Reads a chart's row.

    It has counters down the side, attacks along the top, and a `no` where one may not meet the other.
    """
    corner = "counter" if "counter" in row.values else next((k for k in row.values if k not in headings.wordings), "")
    marks = {attack: fold(str(mark)) for attack, mark in row.values.items() if attack != corner}
    for attack, mark in marks.items():
        if mark not in ("yes", "y", "true", "no", "n", "false"):
            row.refuse(f"{attack} is {quoted(mark)}, which could mean either. Write no where it may not counter.")
    barred = [attack for attack, mark in marks.items() if mark in ("no", "n", "false")]
    return {"counter": row.values.get(corner), "cannot_counter": barred}


def _counters(table: BarredCounters, upload: Upload, _: Fixes) -> Reading:
    wordings = _COUNTER_WORDINGS | dict.fromkeys(table.kinds, "")
    headings = Headings(wordings, lists=(table.option, "counters"), unheaded=("counter", "cannot_counter"), open=True)
    reading = read_table(upload, headings)
    for row in reading.rows:
        if "cannot_counter" not in row.headings:
            row.values = _from_a_chart(row, headings)
        for other in [key for key in row.values if key not in _Barred.model_fields]:
            del row.values[other]
            reading.notes = list(dict.fromkeys([*reading.notes, f"Ignored: the column {quoted(other)}."]))
        if barred := row.checked(_Barred):
            row.values = {
                "counter": barred.counter,
                "cannot_counter": [] if barred.allowed else [*barred.cannot_counter],
            }
    return reading


def _pairs(row: Row) -> Iterator[object]:
    return ([row.values["counter"], attack] for attack in row.values["cannot_counter"])


@dataclass(frozen=True)
class RuleTable:
    rules: str
    option: str
    reader: Callable[[Upload, Fixes], Reading]
    items: Callable[[Row], Iterator[object]] = lambda row: iter([row.values])

    def read(self, upload: Upload, fixes: Fixes | None = None) -> Reading:
        return self.reader(upload, fixes or {})


def _every_table() -> dict[str, RuleTable]:
    """Every rulebook's tables by name, with the lists of things before the charts."""
    lists, charts = {}, {}
    for book in all_rulebooks():
        for name, table in book.sources.tables.items():
            if isinstance(table, NamedThings):
                lists[name] = RuleTable(
                    book.key, table.option, partial(_named, table, book.sources.write_ups.get(name))
                )
            else:
                charts[name] = RuleTable(book.key, table.option, partial(_counters, table), _pairs)
    return dict(sorted(lists.items())) | charts


TABLES = _every_table()


def rule_table(kind: str) -> RuleTable:
    if kind not in TABLES:
        raise SetupError(f"{quoted(kind)} is not a kind of table. There are {listed(TABLES)}.")
    return TABLES[kind]
