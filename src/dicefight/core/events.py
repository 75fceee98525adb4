"""Events that any fight may have. They are stored by class name and field, so both stay as they are."""

from collections.abc import Iterable
from dataclasses import dataclass

from dicefight.core.notation import Tally

Modifier = tuple[str, int]


@dataclass(slots=True)
class Event:
    pass


@dataclass(slots=True)
class Roll(Event):
    """A d20 and its modifiers. Of several faces, the highest counts."""

    who: str
    purpose: str
    faces: tuple[int, ...]
    modifiers: tuple[Modifier, ...]
    total: int
    rule: str = ""
    dc: int | None = None

    @classmethod
    def of(
        cls,
        who: str,
        purpose: str,
        faces: tuple[int, ...],
        modifiers: Iterable[Modifier] = (),
        rule: str = "",
        dc: int | None = None,
    ) -> "Roll":
        total = faces[0] if len(faces) == 1 else max(faces)
        if not modifiers:
            return cls(who, purpose, faces, (), total, rule, dc)
        counting = []
        for modifier in modifiers:
            if modifier[1]:
                total += modifier[1]
                counting.append(modifier)
        return cls(who, purpose, faces, tuple(counting), total, rule, dc)

    @property
    def die(self) -> int:
        return self.faces[0] if len(self.faces) == 1 else max(self.faces)

    @property
    def passed(self) -> bool:
        return self.dc is not None and self.total >= self.dc


@dataclass(slots=True)
class Tallied(Event):
    """Dice that are added up."""

    who: str
    purpose: str
    tally: Tally
    rule: str = ""


@dataclass(slots=True)
class Said(Event):
    """A move in its standard words, which a bare emote does not have."""

    who: str
    words: str
    emote: str = ""


@dataclass(slots=True)
class Reported(Event):
    """Faces rolled at the table, which the referee has only the player's word for."""

    who: str
    faces: tuple[int, ...]


@dataclass(slots=True)
class Differed(Event):
    """A pasted roll is not the one that the sheet would make. `kind` is empty if it was of the right kind."""

    who: str
    kind: str
    wanted: str
    pasted: int
    own: int
    pasted_counts: bool


@dataclass(slots=True)
class InitiativeTied(Event):
    who: tuple[str, ...]
    rule: str


@dataclass(slots=True)
class OrderSet(Event):
    order: tuple[str, ...]
    rule: str


@dataclass(slots=True)
class RoundBegan(Event):
    round: int


@dataclass(slots=True)
class Yielded(Event):
    who: str


@dataclass(slots=True)
class Ended(Event):
    outcome: str
    winners: tuple[str, ...]
    rule: str = ""


@dataclass(slots=True)
class Restarted(Event):
    """The rules changed under an open turn, so it begins again."""


@dataclass(slots=True)
class Halted(Event):
    """The rules changed, and now fail on the open turn."""


@dataclass(slots=True)
class Ruled(Event):
    """`words` is the ruling as it is typed, so that every rulebook's status keys need no events of their own."""

    words: str
    reason: str
    agreed: bool = False


@dataclass(slots=True)
class Joined(Event):
    who: str


@dataclass(slots=True)
class Proposed(Event):
    who: str
    words: str
    asked: tuple[str, ...]


@dataclass(slots=True)
class TakenBack(Event):
    """The fight is again as it stood at entry number `to`."""

    who: str
    to: int


@dataclass(slots=True)
class SeedSealed(Event):
    """From here on, dice come from the seed that has this SHA-256."""

    hash: str
    again: bool = False


@dataclass(slots=True)
class PhraseAdded(Event):
    who: str
    phrase: str
