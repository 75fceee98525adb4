"""What happens when a clock runs out, and pausing it."""

from dicefight.core import menu
from dicefight.core.stock_moves import plain_move, random_roll
from dicefight.service import clocks, making
from dicefight.service.bout import Bout, Change
from dicefight.service.errors import ConflictError, ForbiddenError
from dicefight.service.events import ClocksPaused, TimedOut
from dicefight.service.fights import Fights
from dicefight.service.record import Ticket
from dicefight.service.seats import sit
from dicefight.store.pushes import NOTICES, Notice


def enforce(fights: Fights, fight_id: str) -> None:
    """Acts on one clock that is up. The fight is locked before its clocks are read, so two workers act once."""
    with fights.changing(fight_id) as change:
        bout, now = change.bout, fights.uptime.now()
        kept = bout.record.clocks
        if kept.request_due is not None and kept.request_due <= now:
            seat = bout.waiting_on[0]
            making.make(change, seat, "refuse", before=[TimedOut(seat)])
        elif kept.stopped_at is None:
            _warn(change, now)
            # Those who merely may speak go first, since a standing order may be waiting only for them.
            late = [seat for seat, timer in kept.timers.items() if timer.due <= now]
            if late:
                _time_out(change, min(late, key=bout.waiting_on.__contains__))


def _warn(change: Change, now: float) -> None:
    bout = change.bout
    for seat, timer in bout.record.clocks.timers.items():
        if not timer.warned and clocks.warning_at(bout, timer) <= now:
            timer.warned = True
            NOTICES.add(change.connection, Notice(bout.id, bout.record.holder(seat), "clock"))


def _time_out(change: Change, seat: str) -> None:
    bout, kept = change.bout, change.bout.record.clocks
    missed = 0
    if seat in bout.waiting_on:
        missed = kept.misses[seat] = kept.misses.get(seat, 0) + 1
    if missed >= clocks.MISSES_TO_FORFEIT:
        making.impose(change, f'forfeit "{seat}" | out of time {missed} times in a row')
    else:
        making.make(change, seat, _plainly(bout, seat), before=[TimedOut(seat, missed)])


def _plainly(bout: Bout, seat: str) -> str:
    match, topic = bout.playing, bout.record.clocks.timers[seat].question
    if topic != menu.ROLL:
        return plain_move(match, seat, topic)
    wanted = match.wanted(seat)
    assert wanted
    return random_roll(wanted)


def pause(fights: Fights, ticket: Ticket, paused: bool) -> None:
    """A referee pauses and resumes at will. With none, a pause takes every player, and any of them ends it."""
    with fights.changing(ticket.fight_id) as change:
        bout, record, kept = change.bout, change.bout.record, change.bout.record.clocks
        player = sit(bout, ticket)
        if not record.arrangement.clock or bout.status != "live":
            raise ConflictError("No clock is running in this fight.")
        if player.referees and record.refereed:
            agreed, kept.asking_pause = True, ()
        elif kept.paused and not kept.asking_pause:
            raise ForbiddenError("The referee paused the clocks, and only the referee starts them again.")
        else:
            kept.asking_pause = tuple(sorted({*kept.asking_pause, ticket.player}))
            agreed = not paused or {record.holder(each.name) for each in bout.fight.standing()} <= {*kept.asking_pause}
        if paused != kept.paused:
            bout.note(ClocksPaused(player.seats, paused, agreed))
            kept.paused = paused and agreed
        if not paused:
            kept.asking_pause = ()
