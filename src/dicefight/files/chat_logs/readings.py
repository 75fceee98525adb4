"""A reading of a chat log: the moves that its next lines could stand for, played out, and what counts against them."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from dicefight.core.dice.claims import is_an_ability_check
from dicefight.core.engine.match import Match
from dicefight.core.engine.table import Wanted
from dicefight.core.errors import MoveError
from dicefight.core.moves.stock_moves import stock_emote
from dicefight.core.story.events import Differed, Event, Roll
from dicefight.core.text.words import count_words, fold
from dicefight.files.chat_logs import costs
from dicefight.files.chat_logs.answers import TURN, Answer, Asked, own_lines
from dicefight.files.chat_logs.emotes import Naming
from dicefight.files.chat_logs.lines import LogLine

Fit = Literal["right", "unknown", "wrong"]


@dataclass(frozen=True)
class Made:
    """One move of a reading."""

    seat: str
    text: str
    events: Sequence[Event]
    ends_turn: bool
    used: tuple[LogLine, ...] = ()
    cost: int = 0
    guess: bool = False
    answer: Answer | None = None  # a roll has none
    # `idle` is an answer that shows in no line, such as letting a spell through. `pass` is a whole turn of that.
    # `opening` is a move that leaves the turn open, such as a step.
    kind: Literal["shown", "idle", "pass", "opening"] = "shown"
    made_up_emote: bool = False
    own_roll: LogLine | None = None  # one that comes straight after its emote, and that it did not call for at once
    out_of_order: bool = False  # of a roll: someone else's, above it, was still to be explained

    @property
    def line(self) -> str:
        return f"{self.seat}: {self.text}"

    def doubted(self, is_a_guess: bool) -> "Made":
        return replace(self, guess=True, cost=self.cost + costs.GUESS) if is_a_guess else self


@dataclass(frozen=True)
class Reading:
    match: Match
    rest: Sequence[LogLine]
    made: tuple[Made, ...] = ()

    @property
    def cost(self) -> int:
        return sum(each.cost for each in self.made)

    @property
    def turn(self) -> Sequence[Made]:
        """The moves of the turn that is still open."""
        return self.made[max((at for at, each in enumerate(self.made, 1) if each.ends_turn), default=0) :]

    @property
    def rolls_left(self) -> list[LogLine]:
        return [each for each in self.rest if each.must_be_explained]

    @property
    def is_stuck(self) -> bool:
        """Whether the log has rolls that it cannot get to. Those of one who has answered may only have come early."""
        answered = {each.seat for each in self.turn if each.answer and each.kind == "shown"}
        rolled, left = {each.seat for each in self.turn if not each.answer}, self.rolls_left
        return len(left) > 1 or any(each.seat not in answered - rolled for each in left)

    @property
    def last_roll(self) -> int:
        """The number of the last line that it has taken as a roll."""
        return max((each.used[0].number for each in self.made if not each.answer), default=-1)

    def asked(self) -> Asked | None:
        """The question to answer next. Of several who must answer, it is for the one whose roll comes first."""
        order = [each.seat for each in self.rolls_left]
        questions = [each for each in self.match.questions if each.must]
        if not questions:
            return None
        question = min(questions, key=lambda each: [*order, each.fighter.name].index(each.fighter.name))
        began = min((line.number for each in self.turn for line in each.used), default=-1)
        shared = [each.answer for each in self.turn if each.answer and each.kind == "opening" and not each.used]
        done = [(line, answer.offer.title) for answer in shared for line in answer.emotes]
        return Asked(self.match, question, self.rest, began, done)

    def next_roll(self, wanted: Wanted) -> LogLine | None:
        own = own_lines(self.match, wanted.fighter.name, self.rest)
        rolls = [each for each in own if each.unreadable or (each.roll and each.roll.sides == wanted.sides)]
        if wanted.purpose != "initiative":
            return next((each for each in rolls if not each.is_side_roll or _is_for(each, wanted)), None)
        # Any kind will do, unless a Dexterity check follows before anyone has said a word.
        silence = (
            list(takewhile(lambda each: not each.is_emote, self.rest[self.rest.index(rolls[0]) :])) if rolls else []
        )
        fitting = (each for each in rolls if each in silence and not _is_unusual_initiative(each))
        return next(fitting, rolls[0] if rolls else None)

    def owed_roll(self) -> tuple[LogLine, Wanted] | None:
        """The first roll in the log of any who owe one."""
        found = [(line, wanted) for wanted in self.match.prompt.dice if (line := self.next_roll(wanted))]
        return min(found, key=lambda each: each[0].number, default=None)

    def with_a_roll(self) -> "Reading | None":
        owed = self.owed_roll()
        return self._rolling(*owed)[0] if owed else None

    def with_answer(self, asked: Asked, answer: Answer, at_table: bool) -> "Reading | None":
        """Extends the reading with the answer, and with its own roll if it calls for one and the log has that."""
        emote, is_short = answer.emote, count_words(answer.emote) < answer.offer.emote_words
        if is_short:
            emote = f"{emote} {stock_emote(answer.offer.emote_words)}".strip()
        if not (tried := self._tried(asked.seat, f"{answer.words} | {emote}" if emote else answer.words)):
            return None
        match, made = tried
        made = replace(made, used=answer.emotes, cost=answer.cost, answer=answer, made_up_emote=is_short)
        is_the_lesser = answer.is_plain and answer.offer is not asked.offers[0]
        # A die that is owed after letting something go by, such as a save, is not that answer's own.
        declines = is_the_lesser and (asked.is_a_turn or bool(self.match.position.answers))
        if declines or not (wanted := match.wanted(asked.seat)):
            rollless = self._with_no_roll(asked, answer, match, made)
            return self._then(match, rollless) if rollless else None
        if is_the_lesser and not answer.naming:
            made = replace(made, cost=made.cost + costs.UNNAMED)  # a volley, where one shot would do
        made = replace(made, ends_turn=False)  # to an archer, nocking and loosing are two turns
        after = self._then(match, made)
        if not (line := after.next_roll(wanted) if at_table else None) or line.unreadable:
            is_shown = (answer.naming or answer.is_plain) if not at_table else answer.naming and not after.rolls_left
            return self._then(match, made.doubted(answer.guess or answer.needs_its_roll or not is_shown))
        if not answer.is_plain and _is_another_save(line, wanted) and not answer.naming:
            return None
        rolled, fit = after._rolling(line, wanted)
        if not rolled:
            return None
        # A roll that comes after the start of another move is more likely that move's.
        began = answer.emotes[0].number if answer.emotes and asked.is_a_turn else asked.turn_began
        between = [each for each in self.rest if began < each.number < line.number]
        later = [each for each in between if each.is_emote and each not in answer.emotes and asked.shows_a_move(each)]
        is_unshown = answer.needs_its_roll and (fit != "right" or bool(later))
        is_misfit = fit == "wrong" and not (answer.is_plain or answer.emotes)
        is_taken = any(each.seat == line.seat for each in later) or (asked.may_pass and _has_an_attack(between, line))
        made = made.doubted(answer.guess or is_unshown or is_misfit or is_taken)
        return replace(rolled, made=(*self.made, made, rolled.made[-1]))

    def _tried(self, seat: str, text: str) -> tuple[Match, Made] | None:
        trial = copy(self.match)
        try:
            events = trial.play(seat, text).events
        except MoveError:
            return None
        return trial, Made(seat, text, events, ends_turn=not trial.position.answers)

    def _then(self, match: Match, made: Made) -> "Reading":
        return Reading(match, [each for each in self.rest if each not in made.used], (*self.made, made))

    def _rolling(self, line: LogLine, wanted: Wanted) -> tuple["Reading | None", Fit]:
        seat = wanted.fighter.name
        if not line.roll or not (tried := self._tried(seat, line.as_move(seat))):
            return None, "wrong"
        match, made = tried
        differed = [each for each in made.events if isinstance(each, Differed) and each.wanted]
        is_wrong = _is_another_save(line, wanted) or any(each.kind for each in differed if each.who == seat)
        kind, is_told = fold(line.roll.kind), any(isinstance(each, Roll) and each.who == seat for each in made.events)
        if kind and not is_told and any(each.answer for each in self.turn):  # it is told once the others have rolled
            is_wrong |= not (fold(wanted.purpose) in kind or is_an_ability_check(kind))
        # Those who throw together roll in any order, and at initiative some roll twice.
        together = {each.fighter.name for each in self.match.prompt.dice}
        if not any(each.answer for each in self.turn):
            together |= {each.seat for each in self.turn}
        above = [each for each in self.rolls_left if each.number < line.number and each.seat not in together]
        cost = costs.OUT_OF_ORDER if above else 0
        if line.seat != seat and any(each.seat != seat for each in self.turn):
            cost += costs.OWNERS_ROLL
        if is_wrong or any(each.kind for each in differed):
            cost += costs.WRONG_KIND
        elif not kind and any(each.pasted != each.own for each in differed):
            cost += costs.WRONG_MODIFIER
        made = replace(made, used=(line,), cost=cost, out_of_order=bool(above)).doubted(
            len(above) > 1 or _is_another_save(line, wanted)
        )

        is_right = fold(wanted.purpose) in kind or (kind and is_told) or line.roll.count == wanted.count > 1
        return self._then(match, made), "wrong" if is_wrong or made.guess else "right" if is_right else "unknown"

    def _with_no_roll(self, asked: Asked, answer: Answer, match: Match, made: Made) -> Made | None:
        is_forced = answer.is_plain and sum(each.open for each in asked.offers) == 1
        if answer.is_plain and answer.naming < Naming.PLAINLY and not is_forced:
            return self._doing_nothing(asked, answer, made)
        is_asked_again = any((each.fighter.name, each.topic) == (asked.seat, TURN) for each in match.questions)
        if asked.is_a_turn and is_asked_again and not made.ends_turn:
            if match.setup.snapshot(match.fight) == match.setup.snapshot(self.match.fight):
                return None  # such as approaching someone who is in reach
            made = replace(made, kind="opening")
            if answer.shares_its_emote:
                made = replace(made, text=answer.words, used=())
        elif answer.emotes and asked.leads_to_own_roll(answer.emotes[-1]):
            made = replace(made, own_roll=asked.roll)
        may_roll_later = bool(asked.roll) and not made.ends_turn  # as when the defender answers before either rolls
        return made.doubted(answer.guess or answer.needs_its_roll or not (answer.naming or is_forced or may_roll_later))

    def _doing_nothing(self, asked: Asked, answer: Answer, made: Made) -> Made:
        unemoted = replace(made, text=answer.words, used=(), cost=0)
        if not asked.is_a_turn:
            is_named = any(asked.names(each, asked.question.topic) for each in asked.emotes)
            return replace(unemoted, kind="idle", cost=costs.CHANCE_NAMED if is_named else 0)
        # Whoever's line comes next has not simply let the turn go by.
        first = next((each for each in self.rest if each in asked.emotes or asked.shows_a_move(each)), None)
        is_next = first is not None and (first is asked.roll or first in asked.emotes)
        if any(each.kind == "opening" for each in self.turn):
            return (
                replace(made, kind="idle").doubted(first is asked.roll)
                if asked.done
                else replace(unemoted, kind="idle").doubted(is_next)
            )
        return replace(made if is_next else unemoted, kind="pass", cost=costs.SILENT_PASS).doubted(is_next)


def _has_an_attack(lines: Sequence[LogLine], own: LogLine) -> bool:
    """Whether someone else has both emoted and rolled, so that a roll which follows may be a defence."""
    emoted = {each.seat for each in lines if each.is_emote} - {own.seat}
    return any(each.must_be_explained and each.seat in emoted for each in lines)


def _is_another_save(line: LogLine, wanted: Wanted) -> bool:
    return line.is_save and not _is_for(line, wanted)


def _is_for(line: LogLine, wanted: Wanted) -> bool:
    return fold(wanted.purpose) in fold(line.spoken.text)


def _is_unusual_initiative(line: LogLine) -> bool:
    return not line.roll or fold(line.roll.kind).partition(" ")[0] not in ("", "dexterity", "initiative")
