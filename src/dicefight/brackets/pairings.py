"""What every format lays out. Entrants are known here only by their place in the seeding, from 0."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Format = Literal["single", "double", "round-robin", "swiss", "contest"]
# In a pairing, in place of an entrant.
NOBODY, UNKNOWN = -1, -2


@dataclass(slots=True, frozen=True)
class Verdict:
    """With no winner and no draw, both were absent and both have lost."""

    places: tuple[int, ...]  # it counts only while the bout is between these
    winner: int = NOBODY
    drawn: bool = False


Verdicts = Mapping[str, Verdict]


@dataclass(slots=True)
class Pairing:
    key: str
    round: int  # nobody has two bouts in one round
    title: str
    places: tuple[int, ...]
    verdict: Verdict | None = None
    section: str = ""
    fed_by: tuple[str, ...] = ()  # the pairings whose winners come here
    held_up: bool = False  # one of them has an earlier bout to finish

    @classmethod
    def of(cls, key: str, round_: int, title: str, places: tuple[int, ...], verdicts: Verdicts) -> "Pairing":
        verdict = verdicts.get(key)
        return cls(key, round_, title, places, verdict if verdict and verdict.places == places else None)

    @property
    def is_bout(self) -> bool:
        """Whether both entrants are known, so that it is no bye."""
        return min(self.places) >= 0

    @property
    def ready(self) -> bool:
        return self.verdict is None and not self.held_up and self.is_bout

    @property
    def winner(self) -> int:
        if self.is_bout:
            return self.verdict.winner if self.verdict else UNKNOWN
        return UNKNOWN if UNKNOWN in self.places else max(self.places)

    @property
    def loser(self) -> int:
        """The loser's place.

        A bye has none, and that is known even before its entrant is. Two who were both absent leave together.
        """
        if NOBODY in self.places:
            return NOBODY
        winner = self.winner
        return winner if winner < 0 else sum(self.places) - winner


@dataclass(slots=True)
class Standing:
    place: int
    rank: int = 1
    won: int = 0
    drawn: int = 0
    lost: int = 0
    points: float = 0
    tie_break: float = 0


@dataclass(slots=True)
class Layout:
    pairings: list[Pairing]
    champion: int = UNKNOWN  # NOBODY if it has ended without one
    standings: list[Standing] = field(default_factory=list)

    @property
    def over(self) -> bool:
        return self.champion != UNKNOWN


def tallied(count: int, pairings: list[Pairing]) -> list[Standing]:
    """Counts wins, draws and losses, by place."""
    standings = [Standing(place) for place in range(count)]
    for verdict in (each.verdict for each in pairings if each.verdict):
        for place in verdict.places:
            own = standings[place]
            own.won += place == verdict.winner
            own.drawn += verdict.drawn
            own.lost += place != verdict.winner and not verdict.drawn
    return standings


def ranked(standings: list[Standing], merit: Mapping[int, tuple[float, ...]]) -> list[Standing]:
    """The highest merit first. Equals share a rank."""
    order = sorted(standings, key=lambda each: merit[each.place], reverse=True)
    for at, each in enumerate(order):
        level = at and merit[each.place] == merit[order[at - 1].place]
        each.rank = order[at - 1].rank if level else at + 1
    return order
