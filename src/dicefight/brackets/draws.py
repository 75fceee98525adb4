"""A bracket, as a function of its draw and its results."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace

from dicefight.brackets import elimination, leagues
from dicefight.brackets.pairings import NOBODY, Format, Layout, Verdicts


@dataclass(frozen=True)
class Draw:
    format: Format
    count: int
    third_place: bool = False
    length: int = 0  # of a Swiss, in rounds; none for the usual
    rounds: tuple[leagues.Round, ...] = ()  # of a Swiss, as paired. They are kept, since a withdrawal changes no past.

    @property
    def eliminates(self) -> bool:
        """Whether every bout needs a winner."""
        return self.format not in ("round-robin", "swiss")

    def lay_out(self, verdicts: Verdicts, out: Collection[int] = ()) -> Layout:
        """Lays the bracket out.

        `out` have withdrawn or are disqualified. They are never champion, not even by a bye.
        """
        layout = self._by_format(verdicts, out)
        return replace(layout, champion=NOBODY) if layout.champion in out else layout

    def _by_format(self, verdicts: Verdicts, out: Collection[int]) -> Layout:
        match self.format:
            case "single":
                return elimination.single(self.count, verdicts, self.third_place)
            case "double":
                return elimination.double(self.count, verdicts)
            case "contest":
                return elimination.contest(self.count, verdicts)
            case "round-robin":
                return leagues.round_robin(self.count, verdicts, out)
            case "swiss":
                length = self.length or leagues.usual_rounds(self.count)
                return leagues.swiss(self.count, self.rounds, length, verdicts, out)

    def moved_on(self, layout: Layout, out: Collection[int] = ()) -> "Draw":
        """Gives the draw with the next Swiss round paired, if it is due."""
        if self.format != "swiss" or layout.over or any(each.ready for each in layout.pairings):
            return self
        return replace(self, rounds=(*self.rounds, leagues.pair_swiss(layout, out)))


def lot(seed: str, name: str) -> str:
    """Gives an entrant's lot. Random seeding is by this, lowest first, so that anyone can do the draw again."""
    return hashlib.sha256(f"{seed}\n{name}".encode()).hexdigest()
