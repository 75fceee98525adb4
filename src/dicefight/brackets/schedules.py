"""Finding a time that suits. Times are seconds since 1970, and each person's week is in their own zone."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dicefight.core.errors import SetupError
from dicefight.core.text.words import did_you_mean, quoted

HOURS_IN_A_WEEK = 168
_STEP = 900  # some zones are a quarter of an hour off the rest
_DAYS_AHEAD = 14
_MOST_OFFERED, _MOST_IN_A_DAY = 8, 2


@cache
def zones() -> list[str]:
    return sorted(available_timezones())


def zone(name: str) -> ZoneInfo:
    if name not in zones():
        raise SetupError(f"{quoted(name)} is not a time zone, like America/Chicago.{did_you_mean(name, zones())}")
    return ZoneInfo(name)


def moment(text: str, zone_name: str = "UTC") -> float:
    """Reads `2027-03-20 20:00` on the clocks of that zone, unless it gives its own offset."""
    try:
        given = datetime.fromisoformat(text.strip())
    except ValueError:
        given = None
    if given is None or not 2000 <= given.year <= 2200:
        raise SetupError(f"{quoted(text)} is not a date and time, like 2027-03-20 20:00.")
    if given.tzinfo:
        return given.timestamp()
    local = given.replace(tzinfo=zone(zone_name))
    if local.astimezone(UTC).astimezone(local.tzinfo).replace(tzinfo=None) != given:
        raise SetupError(f"The clocks of {zone_name} skip {given:%H:%M} on that day. Pick another time.")
    return local.timestamp()


def local_time(seconds: float, zone_name: str) -> str:
    return f"{datetime.fromtimestamp(seconds, zone(zone_name)):%a %d %b %Y, %H:%M %Z}"


@dataclass(frozen=True)
class Week:
    zone: str
    hours: Collection[int]  # from Monday at midnight; none if the person has not said

    def suits(self, start: float, length: float) -> bool:
        within = (
            datetime.fromtimestamp(at, ZoneInfo(self.zone)) for at in range(int(start), int(start + length), _STEP)
        )
        return not self.hours or all(24 * each.weekday() + each.hour in self.hours for each in within)


def clashes(start: float, length: float, taken: Sequence[tuple[float, float]]) -> bool:
    return any(start < other + other_length and other < start + length for other, other_length in taken)


def times_that_suit(
    weeks: Sequence[Week], taken: Sequence[tuple[float, float]], now: float, length: float
) -> list[float]:
    """The next few, from an hour from now. `taken` are their other bouts, each with its length."""
    if not any(week.hours for week in weeks):
        return []
    found: list[float] = []
    by_day = Counter[object]()
    first = int(now // 3600 + 2) * 3600
    for start in range(first, first + _DAYS_AHEAD * 86_400, _STEP):
        day = datetime.fromtimestamp(start, ZoneInfo(weeks[0].zone)).date()
        clear = not clashes(start, length, [*taken, *((each, length) for each in found[-1:])])
        if by_day[day] < _MOST_IN_A_DAY and clear and all(week.suits(start, length) for week in weeks):
            found.append(start)
            by_day[day] += 1
    return found[:_MOST_OFFERED]
