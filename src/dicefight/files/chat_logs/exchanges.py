"""Working out the next exchange from a chat log.

The readings of the next lines are searched, cheapest first. What is proposed is only as much as the log bears out, and
as all of the readings that fit equally well agree on. Where that stops short, the referee is given moves to pick from.
"""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from heapq import heappop, heappush
from itertools import count
from typing import Literal

from dicefight.core.dice.faces import Dice
from dicefight.core.engine.match import Match
from dicefight.core.moves.offers import Choice
from dicefight.core.story.events import Roll
from dicefight.files.chat_logs import costs
from dicefight.files.chat_logs.answers import Answer, Asked
from dicefight.files.chat_logs.emotes import Naming
from dicefight.files.chat_logs.lines import LogLine
from dicefight.files.chat_logs.picks import Pick, to_pick
from dicefight.files.chat_logs.readings import Made, Reading

_LINES_AHEAD, _MOST_MOVES, _MOST_TRIALS = 200, 100, 600


@dataclass
class Exchange:
    made: Sequence[Made] = ()
    unexplained: Sequence[LogLine] = ()  # rolls among its lines that no move calls for
    talk: Sequence[LogLine] = ()  # emotes above it that begin no move, such as how the last blow was taken
    waits: bool = False  # for lines that the log does not have yet
    pick: Pick = field(default_factory=Pick)  # if nothing can be proposed


@dataclass(frozen=True)
class _Ended:
    reading: Reading
    how: Literal["whole", "waiting", "stuck"]  # for more of the log, or with rolls that it cannot get to
    unconfirmed: bool

    @property
    def unexplained(self) -> list[LogLine]:
        return [each for each in self.reading.rolls_left if each.number < self.reading.last_roll]

    @property
    def cost(self) -> int:
        reading = self.reading
        has_emotes = any(each.is_emote for each in reading.rest)
        left = {"whole": 0, "waiting": (costs.EMOTES_LEFT if has_emotes else 0), "stuck": costs.ROLLS_LEFT}[self.how]
        if self.how != "stuck" and any(each.own_roll in reading.rest for each in reading.made):
            left += costs.OWN_ROLL_LEFT
        return reading.cost + costs.UNEXPLAINED_ROLL * len(self.unexplained) + left + self.unconfirmed

    @property
    def outcome(self) -> object:
        """A value that is equal for two readings that leave the fight the same."""
        match = self.reading.match
        return match.setup.snapshot(match.fight), match.duties, [each for each in self.reading.rest if each.roll]


# A finished reading, one to go on with, or an answer that is still to be played.
_Step = _Ended | Reading | Callable[[], Reading | None]


def propose(match: Match, lines: Sequence[LogLine]) -> Exchange:
    """Works out the next exchange.

    It is played on copies that have no seed, so that a proposal never shows what the server's dice will be.
    """
    if match.fight.result or match.position.proposal:
        return Exchange()
    trial = copy(match)
    trial.seat(Dice(), match.seating)
    start, search = Reading(trial, list(lines[:_LINES_AHEAD])), _Search(match.dice.at_table)
    best, *others = search.cheapest(start)
    rivals = [each for each in others if each.cost < best.cost + costs.CLOSE and each.outcome != best.outcome]
    made = best.reading.made
    turn = next((at for at, each in enumerate(made, 1) if each.ends_turn), len(made))
    sure = min(turn, _first_doubt(best), *(_first_difference(best, each) for each in rivals))
    if search.was_cut_short:
        sure = min(sure, next((at for at, each in enumerate(made) if each.answer), sure))
    while sure and made[sure - 1].kind == "opening" and not made[sure - 1].used:  # its emote would give it again
        sure -= 1
    if sure:
        last_roll = Reading(trial, (), made[:sure]).last_roll
        unexplained = [each for each in best.reading.rest if not each.is_emote and each.number < last_roll]
        is_whole = made[sure - 1].ends_turn
        waits = not is_whole and best.how == "waiting"
        return Exchange(made[:sure], unexplained if is_whole else (), _talk(start, made[:sure]), waits)
    is_tied = any(_first_difference(best, each) == 0 for each in rivals) and bool(made) and not made[0].guess
    likeliest = [each.reading.made[0] for each in (best, *others) if each.reading.made]
    return Exchange(pick=to_pick(start, likeliest, is_tied, best.how == "waiting", match.dice.at_table))


def _talk(start: Reading, made: Sequence[Made]) -> list[LogLine]:
    used, asked = [line for each in made for line in each.used], start.asked()
    first = min((each.number for each in used), default=-1)
    above = [each for each in start.rest if each.is_emote and each.number < first]
    return [each for each in above if asked and not asked.shows_a_move(each)][:_MOST_MOVES]


class _Search:
    def __init__(self, at_table: Callable[[str], bool]) -> None:
        self._at_table = at_table
        self._queue: list[tuple[int, int, _Step]] = []
        self._order = count()
        self.was_cut_short = False

    def cheapest(self, start: Reading) -> list[_Ended]:
        """The cheapest reading, and those that come close to it. A move is played only once it could be among them."""
        found: list[_Ended] = []
        self._extend(start)
        trials = 0
        while self._queue and not (found and self._queue[0][0] >= found[0].cost + costs.CLOSE):
            _, _, item = heappop(self._queue)
            if isinstance(item, _Ended):
                found.append(item)
            elif isinstance(item, Reading):
                self._extend(item)
            elif (trials := trials + 1) > _MOST_TRIALS:
                self.was_cut_short = True
            elif reading := item():
                self._push(reading.cost, reading)
        return sorted(found, key=lambda each: (each.cost, -len(each.reading.made)))

    def _push(self, cost: int, item: _Step) -> None:
        heappush(self._queue, (cost, next(self._order), item))

    def _end(self, reading: Reading, whole: bool, unconfirmed: bool = False) -> None:
        ended = _Ended(reading, "whole" if whole else "stuck" if reading.is_stuck else "waiting", unconfirmed)
        self._push(ended.cost, ended)

    def _extend(self, reading: Reading) -> None:
        match = reading.match
        if reading.last_roll >= 0 and reading.made[-1].ends_turn and reading.made[-1].kind == "idle":
            # What follows only shows that nobody answered. Its own faults must not let another reading win.
            self._end(reading, whole=True, unconfirmed=True)
        server_rolls = not all(self._at_table(each.fighter.name) for each in match.prompt.dice)
        if match.fight.result or server_rolls or _is_complete(reading):
            self._end(reading, whole=True)
        elif len(reading.made) < _MOST_MOVES and (rolled := reading.with_a_roll()):
            self._push(rolled.cost, rolled)
            if rolled.made[-1].guess:
                self._end(reading, whole=False)
        elif len(reading.made) < _MOST_MOVES and (asked := reading.asked()):
            self._answer(reading, asked)
        else:
            self._end(reading, whole=False)

    def _answer(self, reading: Reading, asked: Asked) -> None:
        at_table = self._at_table(asked.seat)
        has_guessed = any(each.guess for each in reading.made)
        for answer in asked.answers() if reading.rest or not at_table else ():
            if not (answer.guess and has_guessed):
                is_a_guess = answer.guess or not (answer.is_plain or answer.naming or asked.roll)
                least = reading.cost + (0 if answer.is_plain else answer.cost) + (costs.GUESS if is_a_guess else 0)
                self._push(least, partial(self._answered, reading, asked, answer, at_table))
        # What a monster with the server's dice does is in no log, so stopping to ask for it costs nothing.
        self._end(reading, whole=not at_table and not asked.emotes)

    def _answered(self, reading: Reading, asked: Asked, answer: Answer, at_table: bool) -> Reading | None:
        after = reading.with_answer(asked, answer, at_table)
        if after and not at_table and after.made[-1].kind in ("idle", "pass"):
            return None
        return after if after and sum(each.guess for each in after.made) < 3 else None


def _is_complete(reading: Reading) -> bool:
    """Whether a reading has gone far enough.

    A reading goes on past a turn's end until a roll has put it to the test, if the log has one.
    """
    if not reading.made or not reading.made[-1].ends_turn or reading.made[-1].kind != "shown":
        return False
    if not (rolls := reading.rolls_left):
        return True
    taken = [each.used[0] for each in reading.made if not each.answer]
    # The next save may be against the same area spell, unless the moves that follow can explain it.
    is_an_area = any(_has_an_area(each.answer) for each in reading.made if each.answer)
    return bool(taken) and not (is_an_area and taken[-1].is_save and rolls[0].is_save)


def _has_an_area(answer: Answer) -> bool:
    return any(isinstance(each, Choice) and each.fighters and each.most > 1 for each in answer.offer.arguments)


def _first_difference(best: _Ended, rival: _Ended) -> int:
    """Finds the first move in which two readings differ. A reading that only stops sooner is no rival."""
    ours, theirs = best.reading.made, rival.reading.made
    for at, (one, other) in enumerate(zip(ours, theirs, strict=False)):
        if one.line != other.line and not ((roll := _bare_roll(ours, at)) and roll == _bare_roll(theirs, at)):
            return at
    return len(ours)


def _bare_roll(made: Sequence[Made], at: int) -> object:
    """What an answer that is only a verb comes to, which is the same for a block and a parry."""
    answer, rolls = made[at].answer, [each for each in made[at + 1 : at + 2] if not each.answer]
    if not answer or answer.values or made[at].kind != "shown" or not rolls:
        return None
    return rolls[0].used, [each.total for each in rolls[0].events if isinstance(each, Roll)]


def _first_doubt(ended: _Ended) -> int:
    made = ended.reading.made
    return next((at for at, each in enumerate(made) if each.guess or not _is_borne_out(ended, at)), len(made))


def _is_borne_out(ended: _Ended, at: int) -> bool:
    move = ended.reading.made[at]
    if move.kind in ("idle", "pass"):
        return _is_followed(ended, at)
    if not move.answer or move.answer.naming == Naming.PLAINLY:
        return True
    turn = _turn_from(ended.reading.made, at)
    if not (move.answer.is_plain or any(not each.answer and not each.guess for each in turn)):
        return False
    is_over = turn[-1].ends_turn
    is_explained = is_over or ended.how != "stuck" or any(each.kind == "idle" for each in turn)
    strays_allowed = 1 if is_over and (move.answer.emotes or move.answer.is_plain) else 0
    cost = sum(each.cost for each in turn)
    return is_explained and len(ended.unexplained) <= strays_allowed and cost <= costs.MOST_IN_A_TURN


def _is_followed(ended: _Ended, at: int) -> bool:
    """Whether the log bears out a pass.

    That someone did nothing shows only in what the log has next. A whole turn of it takes another's emote.
    """
    made = ended.reading.made
    shown = next((later for later in range(at, len(made)) if made[later].kind not in ("idle", "pass")), None)
    if shown is None or ended.unexplained or any(each.guess for each in made[at : shown + 1]):
        return False
    if any(each.out_of_order for each in _turn_from(made, shown)):
        return False
    answer = made[shown].answer
    if made[at].kind == "idle":
        return bool(made[shown].used or answer)
    return bool(answer and answer.emotes and _is_borne_out(ended, shown))


def _turn_from(made: Sequence[Made], at: int) -> Sequence[Made]:
    end = next((later for later in range(at, len(made)) if made[later].ends_turn), len(made))
    return made[at : end + 1]
