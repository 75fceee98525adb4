"""What happens when a clock runs out, and pausing it."""

from dicefight.core.moves import menu
from dicefight.core.moves.stock_moves import plain_move, random_roll
from dicefight.service.context import Fights
from dicefight.service.errors import ConflictError, ForbiddenError
from dicefight.service.fights.events import ClocksPaused, TimedOut
from dicefight.service.fights.record import Ticket
from dicefight.service.fights.stored_fight import Change, StoredFight
from dicefight.service.play import clocks, making
from dicefight.service.setting_up.seats import sit
from dicefight.store.pushes import NOTICES, Notice


def enforce(fights: Fights, fight_id: str) -> None:
    """Acts on one clock that is up. The fight is locked before its clocks are read, so two workers act once."""
    with fights.changing(fight_id) as change:
        stored_fight, now = change.stored_fight, fights.uptime.now()
        kept = stored_fight.record.clocks
        if kept.request_due is not None and kept.request_due <= now:
            seat = stored_fight.waiting_on[0]
            making.make(change, seat, "refuse", before=[TimedOut(seat)])
        elif kept.stopped_at is None:
            _warn(change, now)
            # Those who merely may speak go first, since a standing order may be waiting only for them.
            late = [seat for seat, timer in kept.timers.items() if timer.due <= now]
            if late:
                _time_out(change, min(late, key=stored_fight.playing.duties.__contains__))


def _warn(change: Change, now: float) -> None:
    stored_fight = change.stored_fight
    for seat, timer in stored_fight.record.clocks.timers.items():
        if not timer.warned and clocks.warning_at(stored_fight, timer) <= now:
            timer.warned = True
            NOTICES.add(change.connection, Notice(stored_fight.id, stored_fight.record.holder(seat), "clock"))


def _time_out(change: Change, seat: str) -> None:
    stored_fight, kept = change.stored_fight, change.stored_fight.record.clocks
    missed = 0
    if seat in stored_fight.playing.duties:
        missed = kept.misses[seat] = kept.misses.get(seat, 0) + 1
    if missed >= clocks.MISSES_TO_FORFEIT:
        ruling = f'forfeit "{seat}" | out of time {missed} times in a row'
        making.impose(change, ruling, before=[TimedOut(seat, missed, forfeits=True)])
    else:
        making.make(change, seat, _plainly(stored_fight, seat), before=[TimedOut(seat, missed)])


def _plainly(stored_fight: StoredFight, seat: str) -> str:
    match, topic = stored_fight.playing, stored_fight.record.clocks.timers[seat].question
    if topic != menu.ROLL:
        return plain_move(match, seat, topic)
    wanted = match.wanted(seat)
    assert wanted
    return random_roll(wanted)


def pause(fights: Fights, ticket: Ticket, paused: bool) -> None:
    """Pauses or resumes the clocks.

    A referee pauses and resumes at will. With none, a pause takes every player, and any of them ends it.
    """
    with fights.changing(ticket.fight_id) as change:
        stored_fight, record, kept = change.stored_fight, change.stored_fight.record, change.stored_fight.record.clocks
        player = sit(stored_fight, ticket)
        if not record.arrangement.clock or stored_fight.status != "live":
            raise ConflictError("No clock is running in this fight.")
        if paused and ticket.player in kept.asking_pause:
            return
        if player.referees and record.refereed:
            agreed, kept.asking_pause = True, ()
        elif kept.paused and not kept.asking_pause:
            raise ForbiddenError("The referee paused the clocks, and only the referee starts them again.")
        else:
            kept.asking_pause = tuple(sorted({*kept.asking_pause, ticket.player}))
            fighting = {record.holder(each.name) for each in stored_fight.fight.standing()}
            agreed = not paused or all(each in kept.asking_pause or record.players[each].computer for each in fighting)
        if paused != kept.paused:
            stored_fight.note(ClocksPaused(player.seats, paused, agreed))
            kept.paused = paused and agreed
        if not paused:
            kept.asking_pause = ()
