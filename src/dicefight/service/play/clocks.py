"""The time that each seat has for its answer. timeouts.py acts when it is up."""

from dicefight.core.errors import SetupError
from dicefight.core.moves import menu
from dicefight.core.moves.offers import Move
from dicefight.core.text.words import counted
from dicefight.service.fights.record import Timer
from dicefight.service.fights.stored_fight import StoredFight

SHORTEST, LONGEST = 60, 30 * 86_400
MISSES_TO_FORFEIT = 3
_LOW = 0.25  # the share of the time that is left when a player is warned


def duration(seconds: float) -> str:
    """Puts a time into words, in the largest unit that leaves at least two, or is exact."""
    for size, unit in ((86_400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= 2 * size or (seconds and seconds % size == 0):
            return counted(round(seconds / size), unit)
    return counted(round(seconds), "second")


def checked(seconds: int) -> int:
    """Refuses a time for each answer that is too short or too long. Zero is no clock."""
    if seconds and not SHORTEST <= seconds <= LONGEST:
        span = f"{duration(SHORTEST)} to {duration(LONGEST)}"
        raise SetupError(f"A clock gives from {span} for each answer, not {seconds} seconds.")
    return seconds


def answered(stored_fight: StoredFight, move: Move, in_person: bool) -> None:
    """Stops a seat's clock once it has answered. Only an answer earns a fresh clock. An emote or a request does not."""
    if move.topic == menu.ROLL or move.topic in stored_fight.setup.rulebook.topics:
        stored_fight.record.clocks.timers.pop(move.seat, None)
        if in_person:
            stored_fight.record.clocks.misses.pop(move.seat, None)


def wind(stored_fight: StoredFight, now: float) -> None:
    """Brings the clocks in line with what the fight is asking."""
    clocks, match, allowed = stored_fight.record.clocks, stored_fight.match, stored_fight.record.arrangement.clock
    if match is None:
        return
    if clocks.stopped_at is not None:
        for timer in clocks.timers.values():
            timer.due += now - clocks.stopped_at
    requested = match.position.proposal is not None
    clocks.stopped_at = now if clocks.paused or requested else None
    clocks.request_due = clocks.request_due or now + allowed if requested and not clocks.paused else None
    questions = match.open_topics
    running = {seat: timer for seat, timer in clocks.timers.items() if timer.question == questions.get(seat)}
    clocks.timers = {seat: running.get(seat) or Timer(topic, now + allowed) for seat, topic in questions.items()}


def warning_at(stored_fight: StoredFight, timer: Timer) -> float:
    return timer.due - _LOW * stored_fight.record.arrangement.clock


def next_due(stored_fight: StoredFight) -> float | None:
    clocks = stored_fight.record.clocks
    if clocks.stopped_at is not None:
        return clocks.request_due
    return min(
        (each.due if each.warned else warning_at(stored_fight, each) for each in clocks.timers.values()), default=None
    )


def seconds_left(stored_fight: StoredFight, now: float) -> dict[str, float]:
    """Gives the time left for each seat that must answer."""
    clocks = stored_fight.record.clocks
    if clocks.request_due is not None:
        return dict.fromkeys(stored_fight.waiting_on, max(0, clocks.request_due - now))
    now = now if clocks.stopped_at is None else clocks.stopped_at
    return {seat: max(0, timer.due - now) for seat, timer in clocks.timers.items() if seat in stored_fight.waiting_on}
