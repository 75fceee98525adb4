"""A community's tables of jutsu, spells and counters, as parts of a set of house rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from dicefight.core.errors import SetupError
from dicefight.core.sheets import Form, Items, Term
from dicefight.core.words import fold, listed, quoted
from dicefight.files.tables.headings import Headings
from dicefight.files.tables.reading import Reading, Row, Upload, read_table
from dicefight.rulebooks.nwn.spells import Spell
from dicefight.rulebooks.shinobi.jutsu import TYPES, Jutsu

_COUNTERS = Headings(
    {
        "counter": "element, countering, counter element, defender, defence, counter attack, counter vs attack",
        "cannot_counter": "attack, attack element, attacker, against, may not counter, can t counter, weak against",
        "allowed": "can counter, may counter",
    }
    | dict.fromkeys(("fire", "water", "wind", "earth", "lightning", *TYPES), ""),
    lists=("no_counter", "counters"),
    unheaded=("counter", "cannot_counter"),
    open=True,
)


class _Barred(Form):
    counter: Term
    cannot_counter: Items[Term]
    allowed: bool = False


def _named(form: type[Form], word: str, option: str, upload: Upload) -> Reading:
    reading, seen = (
        read_table(upload, Headings.of(form, f"{word}, {word} name, technique", (option,))),
        dict[str, str](),
    )
    for row in reading.rows:
        if thing := row.checked(form):
            row.values, row.warnings = thing.changed(), getattr(thing, "warnings", list)()
            if (first := seen.setdefault(fold(row.values["name"]), row.place)) != row.place:
                row.refuse(f"name is {quoted(row.values['name'])}, as in {first}. Keep one of them.")
    return reading


def _from_a_chart(row: Row) -> dict[str, Any]:
    """Counters down the side, attacks along the top, and a `no` where one may not meet the other."""
    corner = "counter" if "counter" in row.values else next((k for k in row.values if k not in _COUNTERS.wordings), "")
    marks = {attack: fold(str(mark)) for attack, mark in row.values.items() if attack != corner}
    for attack, mark in marks.items():
        if mark not in ("yes", "y", "true", "no", "n", "false"):
            row.refuse(f"{attack} is {quoted(mark)}, which could mean either. Write no where it may not counter.")
    barred = [attack for attack, mark in marks.items() if mark in ("no", "n", "false")]
    return {"counter": row.values.get(corner), "cannot_counter": barred}


def _counters(upload: Upload) -> Reading:
    reading = read_table(upload, _COUNTERS)
    for row in reading.rows:
        if "cannot_counter" not in row.headings:
            row.values = _from_a_chart(row)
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
    read: Callable[[Upload], Reading]
    items: Callable[[Row], Iterator[object]] = lambda row: iter([row.values])


TABLES = {
    "jutsu": RuleTable("shinobi", "jutsu", partial(_named, Jutsu, "jutsu", "jutsu")),
    "spells": RuleTable("nwn", "spells", partial(_named, Spell, "spell", "spells")),
    "counters": RuleTable("shinobi", "no_counter", _counters, _pairs),
}


def rule_table(kind: str) -> RuleTable:
    if kind not in TABLES:
        raise SetupError(f"{quoted(kind)} is not a kind of table. There are {listed(TABLES)}.")
    return TABLES[kind]
