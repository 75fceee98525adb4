"""What happens in a Drache bout."""

from dataclasses import dataclass

from dicefight.core.events import Event


@dataclass(slots=True)
class Exchanged(Event):
    attacker: str
    defender: str
    hit: bool
    scored: tuple[int, int]  # by the attacker, and by the defender
    points: tuple[int, int]
    rule: str


@dataclass(slots=True)
class Tied(Event):
    total: int
    rule: str


@dataclass(slots=True)
class Restyled(Event):
    who: str
    style: str
    changes_left: int


@dataclass(slots=True)
class LanceStruck(Event):
    rider: str
    struck: str
    points: tuple[int, int]


@dataclass(slots=True)
class Unseated(Event):
    rider: str
    fallen: str
    natural: bool
    points: int


@dataclass(slots=True)
class Dismounted(Event):
    rider: str


@dataclass(slots=True)
class RangeOpened(Event):
    range: int


@dataclass(slots=True)
class ArrowShot(Event):
    who: str
    die: int
    scored: int | None  # None in a shoot-off
    points: int


@dataclass(slots=True)
class ArcherOut(Event):
    who: str
    range: int
    scored: int


@dataclass(slots=True)
class ShootOffCalled(Event):
    who: tuple[str, ...]


@dataclass(slots=True)
class ShootOffJudged(Event):
    shots: tuple[tuple[str, int], ...]
