"""Where faces come from: a seed, or the players' own dice."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass, field
from itertools import count

from dicefight.core.errors import ImpossibleFaceError


@dataclass(slots=True, frozen=True)
class Claim:
    """What a pasted line says besides its faces."""

    kind: str  # such as "Will Save", if it says
    modifier: int
    whole: bool  # the player typed the modifier, so it stands for every bonus and not only the sheet's


@dataclass(slots=True, frozen=True)
class Throw:
    """One die that has been rolled."""

    seat: str
    sides: int
    face: int
    counter: int | None = None  # its place among the seed's dice; None for a die rolled at the table
    claim: Claim | None = None


@dataclass(slots=True, frozen=True)
class Seed:
    secret: str
    phrases: tuple[str, ...] = ()

    @classmethod
    def new(cls) -> "Seed":
        return cls(secrets.token_hex(32))

    @property
    def hash(self) -> str:
        """What is published while the secret is kept."""
        return hashlib.sha256(self.secret.encode()).hexdigest()

    def face(self, counter: int, sides: int) -> int:
        """The face of die number `counter`. Values in the uneven top of the range are rejected, so none is favoured."""
        fair = 2**32 - 2**32 % sides
        messages = ("\n".join([*self.phrases, str(counter), str(attempt)]) for attempt in count())
        values = (int.from_bytes(hmac.digest(self.secret.encode(), each.encode(), "sha256")[:4]) for each in messages)
        return next(value for value in values if value < fair) % sides + 1


@dataclass(slots=True)
class Dice:
    """A fight's supply of faces. It stands outside the position, so a take-back never puts a die back."""

    seed: Seed | None = None
    counter: int = 0
    # Faces that are reported and not yet used. A seat that is listed here rolls at the table.
    reported: dict[str, list[int]] = field(default_factory=dict)
    claim: Claim | None = None  # for the next face that is drawn from those. A copy has none

    def at_table(self, seat: str) -> bool:
        return self.seed is None or seat in self.reported

    def draw(self, seat: str, sides: int) -> Throw | None:
        """The seat's next die, or None if they have yet to roll it."""
        if self.seed and seat not in self.reported:
            self.counter += 1
            return Throw(seat, sides, self.seed.face(self.counter, sides), self.counter)
        if not self.reported.get(seat):
            return None
        if not 1 <= (face := self.reported[seat].pop(0)) <= sides:
            raise ImpossibleFaceError(seat, sides, face, after=len(self.reported[seat]))
        claim, self.claim = self.claim, None
        return Throw(seat, sides, face, claim=claim)

    def copy(self) -> "Dice":
        return Dice(self.seed, self.counter, {seat: list(faces) for seat, faces in self.reported.items()})


def chance_to_beat(lead: float) -> float:
    """Estimates, for tactics, the chance that one d20 beats another when this much more is added to it."""
    return 0.97 if lead > 10 else 0.03 if lead < -10 else 0.5 + lead / 22
