"""What can happen in a shinobi fight. Events are stored by class name and field, so both stay as they are."""

from dataclasses import dataclass

from dicefight.core.events import Event, Modifier


@dataclass(slots=True)
class ChakraSpent(Event):
    who: str
    jutsu: str
    cp: int
    left: int
    upkeep: bool = False


@dataclass(slots=True)
class TurnGiven(Event):
    who: str
    stacked: bool
    rule: str


@dataclass(slots=True)
class Tied(Event):
    who: tuple[str, ...]


@dataclass(slots=True)
class Prevailed(Event):
    """An answer has won its contest. `verb` is the move's own, and `ally` is whom it was made for."""

    who: str
    verb: str
    ally: str = ""


@dataclass(slots=True)
class Interposed(Event):
    who: str
    ally: str


@dataclass(slots=True)
class Struck(Event):
    who: str
    target: str
    jutsu: str = ""
    critical: bool = False


@dataclass(slots=True)
class Damaged(Event):
    who: str
    parts: tuple[Modifier, ...]
    amount: int
    hp: int
    doubled: bool = False
    dr: int = 0


@dataclass(slots=True)
class Restored(Event):
    """`jutsu` is the one that healed, and none for regeneration."""

    who: str
    hp: int
    cp: int = 0
    jutsu: str = ""


@dataclass(slots=True)
class Left(Event):
    who: str
    how: str


@dataclass(slots=True)
class Summoned(Event):
    who: str
    owner: str


@dataclass(slots=True)
class Stunned(Event):
    who: str
    kind: str
    rounds: int
    dc: int | None = None
    lengthened: bool = False


@dataclass(slots=True)
class Freed(Event):
    who: str
    rule: str


@dataclass(slots=True)
class TurnLost(Event):
    who: str
    condition: str


@dataclass(slots=True)
class Marked(Event):
    who: str
    condition: str


@dataclass(slots=True)
class Affected(Event):
    who: str
    jutsu: str
    grants: dict[str, int]
    rounds: int | None = None
    ongoing: str = ""


@dataclass(slots=True)
class WoreOff(Event):
    """Of a condition, a buff, or what a hit left behind."""

    who: str
    what: str


@dataclass(slots=True)
class Noted(Event):
    jutsu: str
    target: str
    note: str
