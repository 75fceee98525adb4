"""The lab's findings as one SVG: win rates with their intervals, and the spread of lengths."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

from dicefight.odds.lab import Finding

_COLOURS = ("#c9483b", "#4a7bd0", "#3f9a58", "#b8860b", "#9a5fc7", "#2a9d9a")
_LEFT, _BARS, _ROW, _SPREAD, _WIDTH = 130, 300, 22, 56, 520
_BINS, _MOST_FIGHTERS = 30, 24


def _text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {more}>{escape(words)}</text>'


def _rect(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{fill}"/>'


def _panel(finding: Finding, longest: int) -> Iterator[str]:
    yield _text(0, 14, f"{finding.label} ({finding.fights:,} fights)", 'font-weight="bold"')
    rates = list(finding.win.items())[:_MOST_FIGHTERS]
    for row, (name, rate) in enumerate(rates, 1):
        (low, high), y = finding.interval[name], row * _ROW
        yield _text(_LEFT - 8, y + 13, name[:18], 'text-anchor="end"')
        yield _rect(_LEFT, y, _BARS, 16, "#88888822") + _rect(
            _LEFT, y, _BARS * rate, 16, _COLOURS[(row - 1) % len(_COLOURS)]
        )
        left, right = _LEFT + _BARS * low, _LEFT + _BARS * high
        yield f'<path d="M{left:.1f} {y + 3}v10m0 -5H{right:.1f}m0 -5v10" stroke="currentColor"/>'
        yield _text(_LEFT + _BARS + 8, y + 13, f"{rate:.1%}")
    size, floor = longest // _BINS + 1, (len(rates) + 1) * _ROW + _SPREAD - 14
    bins = Counter[int]()
    for moves, times in finding.lengths.items():
        bins[moves // size] += times
    for at, times in bins.items():
        height = (_SPREAD - 18) * times / max(bins.values())
        yield _rect(_LEFT + at * _BARS / _BINS, floor - height, _BARS / _BINS - 1, height, "#8f8168")
    yield _text(_LEFT - 8, floor, "moves", 'text-anchor="end"') + _text(_LEFT, floor + 13, "0", 'font-size="10"')
    yield _text(_LEFT + _BARS, floor + 13, str(size * _BINS), 'font-size="10" text-anchor="end"')
    yield _text(_LEFT + _BARS + 8, floor, f"median {finding.percentiles[50]}")


def plot(findings: Sequence[Finding]) -> str:
    longest = max(max(each.lengths) for each in findings)
    step = (min(len(findings[0].win), _MOST_FIGHTERS) + 1) * _ROW + _SPREAD + 12
    panels = [
        f'<g transform="translate(4 {n * step})">{"".join(_panel(each, longest))}</g>'
        for n, each in enumerate(findings)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {step * len(findings)}" role="img" '
        'aria-label="Win rates and lengths of fights" font-family="sans-serif" font-size="12" fill="currentColor">'
        f"{''.join(panels)}</svg>\n"
    )
