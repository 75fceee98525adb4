"""Where a fight stands: a snapshot from between two turns, and the answers given since."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError

from dicefight.core import shapes
from dicefight.core.dice.faces import Throw
from dicefight.core.errors import StoredFightError
from dicefight.core.moves.offers import Move
from dicefight.core.rules.setup import Setup
from dicefight.core.rules.state import Snapshot

Answer = Move | Throw


@dataclass(slots=True, frozen=True)
class Proposal:
    """A take-back, draw or ruling that waits for the other players to agree."""

    move: Move
    asked: tuple[str, ...]


@dataclass(slots=True, frozen=True)
class Position:
    snapshot: Snapshot
    answers: tuple[Answer, ...] = ()
    told: str = ""  # a digest of the open turn's events, which shows whether the rules still play it the same
    held: tuple[Throw, ...] = ()  # faces from before a restart, to be used again
    proposal: Proposal | None = None
    halted: bool = False  # the rules fail on this turn, so it is not run until a ruling or a yield has come
    entry: int = 0  # the number of the log entry that made this position
    undo: Mapping[str, int] = field(default_factory=dict)  # seat: the entry before its last move

    @classmethod
    def stored(cls, setup: Setup, written: Mapping[str, Any]) -> "Position":
        """Loads a position from a fight's log, brought up to today's rulebook."""
        try:
            position = shapes.load(cls, written)
        except ValidationError:
            raise StoredFightError("its open turn is stored in another shape") from None
        return replace(position, snapshot=setup.upgraded(position.snapshot))
