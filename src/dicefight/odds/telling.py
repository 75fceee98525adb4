"""Odds in words."""

from collections.abc import Iterator

from dicefight.odds.chances import Interval, Odds


def percent(chance: float, interval: Interval | None = None) -> str:
    return f"{chance:.0%} ({interval[0]:.0%} to {interval[1]:.0%})" if interval else f"{chance:.2%}"


def odds_lines(odds: Odds) -> Iterator[str]:
    each = (f"{name} {percent(chance, (odds.interval or {}).get(name))}" for name, chance in odds.win.items())
    method = "Exact, with best play" if odds.exact else f"Estimated from {odds.fights:,} fights, with 95% intervals"
    yield f"{method}: {', '.join(each)}."
    if odds.moves:
        yield f"{odds.mover}'s chance after:"
    for move in sorted(odds.moves, key=lambda each: -each.win):
        yield f"  {move.move}: {percent(move.win, move.interval)}"
    yield from (f"{label.capitalize()}: {value:.4g}" for label, value in odds.facts.items())
