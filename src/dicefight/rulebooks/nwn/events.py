"""What can happen in a fight. Stored by class name and field, so both stay as they are."""

from dataclasses import dataclass

from dicefight.core.events import Event


@dataclass(slots=True)
class Moved(Event):
    who: str
    start: int
    end: int
    ran: bool = False


@dataclass(slots=True)
class Landed(Event):
    """An attack roll has won. `emote` is the attacker's."""

    attacker: str
    defender: str
    emote: str = ""
    helpless: bool = False


@dataclass(slots=True)
class Avoided(Event):
    """`emote` is the defender's."""

    defender: str
    rule: str
    emote: str = ""


@dataclass(slots=True)
class SmiteWasted(Event):
    who: str
    target: str


@dataclass(slots=True)
class Hit(Event):
    who: str
    hits: int
    limit: int


@dataclass(slots=True)
class Fell(Event):
    who: str
    how: str
    rule: str


@dataclass(slots=True)
class Cured(Event):
    who: str
    hits: int
    woke: bool = False


@dataclass(slots=True)
class Affected(Event):
    who: str
    effect: str
    rule: str
    rounds: int = 0


@dataclass(slots=True)
class Lifted(Event):
    who: str
    effect: str


@dataclass(slots=True)
class TurnLost(Event):
    who: str
    condition: str


@dataclass(slots=True)
class SpellLost(Event):
    who: str
    spell: str
    rule: str
    countered_with: str = ""


@dataclass(slots=True)
class Warded(Event):
    who: str
    ward: str


@dataclass(slots=True)
class Unmoved(Event):
    who: str
    by: str
    rule: str


@dataclass(slots=True)
class LeftToRuling(Event):
    spell: str
    target: str
    note: str = ""
