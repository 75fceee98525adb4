"""The line that fighters stand on, laid out for an SVG with a row for each of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicefight.core.rules.state import Fighter
from dicefight.core.story.cards import Spot
from dicefight.core.text.words import listed

WIDTH, ROW = 400, 17
_MARGIN = 14
_LEAST_FEET = 30  # so that a melee does not fill the whole line
_COLOURS = 6


@dataclass(frozen=True)
class Mark:
    name: str
    position: int
    colour: int
    out: bool
    x: float
    y: int
    reach: tuple[float, float]  # left edge and width
    range: tuple[float, float]
    targets: str  # whom they can strike, in words


@dataclass(frozen=True)
class Field:
    marks: list[Mark]
    ticks: list[tuple[float, int]]

    @property
    def axis(self) -> int:
        return ROW * len(self.marks) + 8


def field_of(spots: Sequence[tuple[Fighter, Spot]]) -> Field:
    positions = [spot.position for _, spot in spots]
    slack = max(_LEAST_FEET - (max(positions) - min(positions)), 10) / 2
    low, high = min(positions) - slack, max(positions) + slack

    def x(feet: float) -> float:
        return round(min(max(_MARGIN + (feet - low) / (high - low) * (WIDTH - 2 * _MARGIN), 0), WIDTH), 1)

    def span(centre: int, feet: int) -> tuple[float, float]:
        return x(centre - feet), round(x(centre + feet) - x(centre - feet), 1)

    sides = list(dict.fromkeys(fighter.side for fighter, _ in spots))
    marks = [
        Mark(
            name=fighter.name,
            position=spot.position,
            colour=sides.index(fighter.side) % _COLOURS,
            out=not fighter.in_fight,
            x=x(spot.position),
            y=ROW * row + ROW // 2,
            reach=span(spot.position, spot.reach),
            range=span(spot.position, spot.range),
            targets=_targets(fighter, spot, spots),
        )
        for row, (fighter, spot) in enumerate(spots)
    ]
    step = next(each * 10**power for power in range(9) for each in (5, 10, 25) if (high - low) / each / 10**power <= 8)
    return Field(marks, [(x(feet), feet) for feet in range(-int(-low // step) * step, int(high) + 1, step)])


def _targets(fighter: Fighter, spot: Spot, spots: Sequence[tuple[Fighter, Spot]]) -> str:
    away = {
        other.name: abs(theirs.position - spot.position)
        for other, theirs in spots
        if other.in_fight and other.side != fighter.side
    }
    near = [name for name, feet in away.items() if feet <= spot.reach]
    far = [name for name, feet in away.items() if spot.reach < feet <= spot.range]
    parts = [f"{listed(names)} in {how}" for names, how in ((near, "reach"), (far, "range")) if names]
    return ", and ".join(parts) or "nobody in reach"
