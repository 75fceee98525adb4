"""Running time: seconds that pass only while some server is up. Players' clocks are kept in it.

While any clock runs, the servers take turns to store a beat. Running time stops a few seconds after the last one.
"""

from dicefight.service.community import Community
from dicefight.store import fights, settings

_KEY = "uptime"
_SECONDS_BETWEEN_BEATS = 2
_SECONDS_AFTER_A_BEAT = 5
_FIRST = [0.0, 0.0]


def _running(beat: list[float], now: float) -> float:
    at, running = beat
    return running + max(0, min(now - at, _SECONDS_AFTER_A_BEAT))


class Uptime:
    def __init__(self, community: Community) -> None:
        self._community = community
        self._last_read = float("-inf"), _FIRST

    def now(self) -> float:
        now, (read_at, beat) = self._community.clock(), self._last_read
        if abs(now - read_at) > 0.5:
            with self._community.database.reading() as connection:
                beat = settings.read(connection, _KEY, _FIRST)
            self._last_read = now, beat
        return _running(beat, now)

    def beat(self) -> None:
        database, now = self._community.database, self._community.clock()
        with database.reading() as connection:
            due = abs(now - settings.read(connection, _KEY, _FIRST)[0]) >= _SECONDS_BETWEEN_BEATS
            if not (due and fights.any_due_later(connection)):
                return
        with database.writing() as connection:
            last = settings.hold(connection, _KEY, _FIRST)
            now = self._community.clock()
            settings.write(connection, _KEY, beat := [now, _running(last, now)])
        self._last_read = now, beat
