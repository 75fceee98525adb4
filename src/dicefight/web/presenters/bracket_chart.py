"""Where a bracket's boxes and lines go. The template draws them as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from dicefight.service.tournaments.overview import BoutShown

WIDTH, HEIGHT = 168, 58
_ACROSS, _DOWN, _HEADING = WIDTH + 28, HEIGHT + 14, 26
_MOST_BOXES = 1100


@dataclass(frozen=True)
class Box:
    bout: BoutShown
    x: float
    y: float


@dataclass(frozen=True)
class Chart:
    width: float
    height: float
    boxes: list[Box]
    headings: list[tuple[str, float, float]]
    lines: list[str]  # SVG paths
    whole: bool


def _number(bout: BoutShown) -> int:
    digits = bout.key.rpartition("-")[2]
    return int(digits) if digits.isdigit() else 1


def _near_the_present(bouts: Sequence[BoutShown]) -> Sequence[BoutShown]:
    """Picks the rounds to draw. A large league is drawn a few rounds at a time."""
    if len(bouts) <= _MOST_BOXES:
        return bouts
    now = next((each.round for each in bouts if each.status in ("ready", "live")), bouts[-1].round)
    reach = max(1, _MOST_BOXES // sum(each.round == now for each in bouts) // 2)
    return [each for each in bouts if abs(each.round - now) < reach + 1]


def chart_of(bouts: Sequence[BoutShown]) -> Chart:
    shown = _near_the_present(bouts)
    boxes: dict[str, Box] = {}
    headings, top = [], 0.0
    for section in dict.fromkeys(each.section for each in shown):
        columns = [list(each) for _, each in groupby((b for b in shown if b.section == section), lambda b: b.round)]
        # An empty pairing keeps its space, so that the rest stay in line with those that feed them.
        rows = [
            1 << (_number(each[-1]) - 1).bit_length() if section == "losers" else _number(each[-1]) for each in columns
        ]
        for across, (column, count) in enumerate(zip(columns, rows, strict=True)):
            headings.append((column[0].title, across * _ACROSS + 1.0, top + 16))
            for bout in column:
                middle = (_number(bout) - 0.5) * max(rows) * _DOWN / count
                boxes[bout.key] = Box(bout, across * _ACROSS + 1, top + _HEADING + middle - HEIGHT / 2)
        top += _HEADING + max(rows) * _DOWN + 8
    lines = [
        f"M{boxes[key].x + WIDTH} {boxes[key].y + HEIGHT / 2}h14V{box.y + HEIGHT / 2}H{box.x}"
        for box in boxes.values()
        for key in box.bout.fed_by
        if key in boxes
    ]
    width = max(each.x for each in boxes.values()) + WIDTH + 2
    return Chart(width, top, list(boxes.values()), headings, lines, whole=shown is bouts)
