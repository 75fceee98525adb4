"""The line that fighters stand on, laid out for an SVG with as many rows as their names need."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicefight.core.rules.state import Fighter
from dicefight.core.story.cards import Spot
from dicefight.core.text.words import listed

WIDTH, ROW = 400, 17
_MARGIN = 14
_LETTER = 7  # about how wide one is
_LEAST_FEET = 30  # so that a melee does not fill the whole line
COLOURS = 6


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
    edges: tuple[float, float]  # the feet at its left and right, for a tap on it
    open_ground: tuple[float, float] | None  # the left edge and the width of where a move can go

    @property
    def axis(self) -> int:
        return max(mark.y for mark in self.marks) + ROW


def field_of(spots: Sequence[tuple[Fighter, Spot]], reaching: Sequence[int] = ()) -> Field:
    positions = [*(spot.position for _, spot in spots), *reaching]
    slack = max(_LEAST_FEET - (max(positions) - min(positions)), 10) / 2
    low, high = min(positions) - slack, max(positions) + slack

    def x(feet: float) -> float:
        return round(min(max(_MARGIN + (feet - low) / (high - low) * (WIDTH - 2 * _MARGIN), 0), WIDTH), 1)

    def span(centre: int, feet: int) -> tuple[float, float]:
        return x(centre - feet), round(x(centre + feet) - x(centre - feet), 1)

    sides = list(dict.fromkeys(fighter.side for fighter, _ in spots))
    rows: list[list[tuple[float, float]]] = []
    marks = [
        Mark(
            name=fighter.name,
            position=spot.position,
            colour=sides.index(fighter.side) % COLOURS,
            out=not fighter.in_fight,
            x=x(spot.position),
            y=ROW * _row(rows, x(spot.position), fighter.name) + ROW // 2,
            reach=span(spot.position, spot.reach),
            range=span(spot.position, spot.range),
            targets=_targets(fighter, spot, spots),
        )
        for fighter, spot in spots
    ]
    step = next(each * 10**power for power in range(9) for each in (5, 10, 25) if (high - low) / each / 10**power <= 8)
    ticks = [(x(feet), feet) for feet in range(-int(-low // step) * step, int(high) + 1, step)]
    margin = _MARGIN * (high - low) / (WIDTH - 2 * _MARGIN)
    ground = (x(min(reaching)), x(max(reaching)) - x(min(reaching))) if reaching else None
    return Field(marks, ticks, (low - margin, high + margin), ground)


def _row(rows: list[list[tuple[float, float]]], x: float, name: str) -> int:
    """Finds the first row with room for a mark and its name, which runs towards the middle, and takes that room."""
    width = 20 + _LETTER * len(name)
    left, right = (x - width, x + 8) if x > WIDTH / 2 else (x - 8, x + width)
    free = (at for at, taken in enumerate(rows) if all(right < start or end < left for start, end in taken))
    if (at := next(free, len(rows))) == len(rows):
        rows.append([])
    rows[at].append((left, right))
    return at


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
