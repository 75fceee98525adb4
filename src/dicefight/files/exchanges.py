"""Working out which moves the rolls and emotes of a chat log stand for, one exchange at a time."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import islice, product

from dicefight.core.dice import Dice
from dicefight.core.errors import MoveError
from dicefight.core.events import Differed, Event, Roll
from dicefight.core.match import Match
from dicefight.core.offers import Choice, Offer, Values
from dicefight.core.stock_moves import least_values, plain_move, stock_emote, written
from dicefight.core.table import Question
from dicefight.core.words import count_words, quoted
from dicefight.files.chat_logs import LogLine

_MOST_MOVES, _MOST_WAYS = 60, 60


@dataclass
class Exchange:
    rest: list[LogLine]  # what it leaves for the next
    moves: list[str] = field(default_factory=list)  # as `Name: move | emote`
    events: list[Event] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    whole: bool = True  # False while it waits for a roll that the log does not have yet


def propose(match: Match, lines: Sequence[LogLine]) -> Exchange:
    """It is played on a copy that has no seed, so that a proposal never shows what the server's dice will be."""
    return _Proposer(match, lines).run()


@dataclass(frozen=True)
class _Way:
    """One way to take up an offer."""

    offer: Offer
    values: Values
    targets: list[str]
    details: list[str]  # such as a spell's name


def _ways(question: Question) -> Iterator[_Way]:
    for offer in (each for each in question.offers() if each.open):
        choices = [each for each in offer.arguments if isinstance(each, Choice) and each.open]
        labels = [[""] * (not c.least) + sorted((o.label for o in c.open), key=c.default.__ne__) for c in choices]
        for picks in islice(product(*labels), _MOST_WAYS):
            picked = [(choice, label) for choice, label in zip(choices, picks, strict=True) if label]
            values = least_values(offer) | {choice.name: (label,) for choice, label in picked}
            targets, details = ([label for c, label in picked if c.fighters == which] for which in (True, False))
            yield _Way(offer, values, targets, details)


def _as_words(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"\w+", text.casefold())))


def _tried(match: Match, seat: str, text: str) -> Sequence[Event] | None:
    try:
        return match.play(seat, text).events
    except MoveError:
        return None


def _shown(trial: Match, seat: str, roll: str) -> Sequence[Event] | None:
    """Dice that are thrown together are told together, so the others' are made up."""
    events = _tried(trial, seat, roll)
    if events is not None and not any(isinstance(each, Roll) for each in events):
        for other in [each.fighter.name for each in trial.prompt.dice]:
            events = [*events, *(_tried(trial, other, "roll 1") or ())]
    return events


class _Proposer:
    def __init__(self, match: Match, lines: Sequence[LogLine]) -> None:
        self._at_table = match.dice.at_table
        self._match = copy(match)
        self._match.seat(Dice(), match.terms)
        self._made = Exchange([each for each in lines if not each.roll or match.fight.named(each.seat).in_fight])

    def run(self) -> Exchange:
        match, made = self._match, self._made
        while not (match.fight.result or match.position.proposal) and len(made.moves) < _MOST_MOVES:
            asked = [each for each in match.prompt.questions if each.must]
            if not all(self._at_table(each.fighter.name) for each in match.prompt.dice):
                break
            if not (self._take_a_roll() or any(map(self._answer, self._by_their_rolls(asked)))):
                made.whole = not match.prompt.dice and not any(map(self._could_roll, asked))
                break
            if made.moves and not match.position.answers:
                break
        if not self._rolls() and not made.moves:
            for line in list(made.rest):
                self._play(line.seat, f"emote | {line.text}", [line])
        return made

    def _rolls(self) -> list[LogLine]:
        return [each for each in self._made.rest if each.roll]

    def _by_their_rolls(self, asked: list[Question]) -> list[Question]:
        order = [each.seat for each in self._rolls()]
        return sorted(asked, key=lambda each: [*order, each.fighter.name].index(each.fighter.name))

    def _play(self, seat: str, text: str, used: Sequence[LogLine]) -> bool:
        """False if the rules refuse it, which is noted."""
        self._made.rest = [each for each in self._made.rest if each not in used]
        try:
            self._made.events += self._match.play(seat, text).events
        except MoveError as error:
            self._made.notes.append(f"Left out, from {seat}: {quoted(text)}. {error.cause}")
            return False
        self._made.moves.append(f"{seat}: {text}")
        return True

    def _take_a_roll(self) -> bool:
        line = next((each for each in self._rolls() if self._match.wanted(each.seat)), None)
        if line:
            self._play(line.seat, line.text, [line])
        return line is not None

    def _answer(self, question: Question) -> bool:
        """With the move that best fits the fighter's next roll and emotes. One who lets another roll first passes."""
        seat, rolls, rest = question.fighter.name, self._rolls(), self._made.rest
        if not rolls:
            return False
        may_pass = self._match.setup.rulebook.topics[question.topic].plainly == "pass"
        roll = next((each for each in (rolls[:1] if may_pass else rolls) if each.seat == seat), None)
        emotes = [each for each in rest[: rest.index(roll or rolls[0])] if each.seat == seat and not each.roll]
        emote = " ".join(each.text for each in emotes)
        other = next((each.seat for each in rolls if each.seat != seat), "")
        fits = [(fit, way) for way in _ways(question) if (fit := self._fit(seat, way, emote, roll, other))]
        if fits:
            way = max(fits, key=lambda each: each[0])[1]
            words = way.offer.write(way.values)
            if count_words(emote) < way.offer.emote_words:
                self._made.notes.append(f"The rules ask for a longer emote than {seat} gave, so one was made up.")
                emote = f"{emote} {stock_emote(way.offer.emote_words)}".strip()
        elif roll and self._could_roll(question):
            self._made.notes.append(f"Left out, from {seat}: {quoted(roll.text)}. No move of theirs calls for it now.")
            rest.remove(roll)
            return True
        elif may_pass or not self._could_roll(question):
            words = plain_move(self._match, seat, question.topic).partition(" |")[0]
        else:
            return False
        return self._play(seat, f"{words} | {emote}" if emote else words, emotes)

    def _after(self, seat: str, way: _Way) -> Match | None:
        trial = copy(self._match)
        return None if _tried(trial, seat, written(way.offer, way.values)) is None else trial

    def _could_roll(self, question: Question) -> bool:
        """Whether it takes a roll at the table to tell which answer was given."""
        seat = question.fighter.name
        afters = (self._after(seat, way) for way in _ways(question))
        return self._at_table(seat) and any(after and after.wanted(seat) for after in afters)

    def _fit(self, seat: str, way: _Way, emote: str, roll: LogLine | None, next_roller: str) -> tuple[int, ...]:
        """How well a move explains the lines: higher is better, and nothing if it does not."""
        said = _as_words(emote)
        is_named = any(len(each) > 3 and _as_words(each) in said for each in way.details)
        if not (is_named or roll) or not (after := self._after(seat, way)):
            return ()
        wanted, faults = after.wanted(seat), 0
        if wanted and roll and roll.roll and (events := _shown(after, seat, roll.text)) is not None:
            warnings = [each for each in events if isinstance(each, Differed) and each.who == seat]
            faults = sum(2 * bool(each.kind) + (each.pasted != each.own) for each in warnings)
            faults += wanted.count != roll.roll.count
        elif not is_named:
            return ()
        mentions = sum(_as_words(each).rstrip() in said for each in (way.offer.verb, *way.targets))
        return is_named, -faults, mentions, next_roller in way.targets
