"""The answers that a fighter may have given to one question, by their lines in a chat log."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, product, takewhile

from dicefight.core import limits
from dicefight.core.engine.match import Match
from dicefight.core.engine.table import Question
from dicefight.core.moves.offers import Argument, Choice, Number, Offer, Values, Word
from dicefight.core.moves.ways import least_values
from dicefight.files.chat_logs import costs
from dicefight.files.chat_logs.aims import aims
from dicefight.files.chat_logs.emotes import Naming, feet_in, names_things, names_word, speaks_of_casting
from dicefight.files.chat_logs.lines import LogLine

TURN = "turn"
_MOST_EMOTES = 30


@dataclass(frozen=True)
class Answer:
    offer: Offer
    values: Values
    emotes: tuple[LogLine, ...]
    naming: Naming
    cost: int
    is_plain: bool  # the answer that takes no decision
    guess: bool
    needs_its_roll: bool  # it is a guess, unless the fighter's next roll is of just the kind that it calls for
    shares_its_emote: bool  # with a move that may follow in the same turn, as in "charges at Bo and swings"

    @property
    def emote(self) -> str:
        return _joined(self.emotes)

    @property
    def words(self) -> str:
        return self.offer.write(self.values)


@dataclass(frozen=True, eq=False)
class _Way:
    """An offer, with one choice of each thing that it must name."""

    offer: Offer
    picks: Mapping[str, str]
    namings: Mapping[LogLine, Naming]  # by each of the fighter's emotes

    def is_plain_in(self, line: LogLine) -> bool:
        return self.namings.get(line) == Naming.PLAINLY


def own_lines(match: Match, seat: str, lines: Sequence[LogLine]) -> list[LogLine]:
    """Gives a fighter's lines. A summon that says nothing itself is spoken for by its owner."""
    own, owner = [each for each in lines if each.seat == seat], match.fight.named(seat).owner
    return own or [each for each in lines if owner and each.seat == owner]


def _joined(emotes: Sequence[LogLine]) -> str:
    return " ".join(each.spoken.text for each in emotes)


def _actions(emotes: Sequence[LogLine]) -> str:
    return " ".join(each.action for each in emotes)


def _things(argument: Argument) -> dict[str, tuple[str, ...]]:
    """What an argument must name, such as a spell, by all of its names."""
    if isinstance(argument, Word) and argument.least:
        return {each: (each,) for each in argument.suggestions}
    if isinstance(argument, Choice) and argument.least and not argument.fighters and not argument.default:
        return {each.label: (each.label, *each.aliases) for each in argument.open}
    return {}


def _is_keyword(choice: Choice) -> bool:
    return not (choice.least or choice.fighters) and len(choice.options) == len(choice.open) == 1


@dataclass
class Asked:
    """A question, with the lines that are left."""

    match: Match
    question: Question
    lines: Sequence[LogLine]
    turn_began: int  # the number of the turn's first line. What was said above it is not an answer within it
    done: Collection[tuple[LogLine, str]]  # emotes that are shared, each with the title of a move that it has given

    @cached_property
    def seat(self) -> str:
        return self.question.fighter.name

    @property
    def is_a_turn(self) -> bool:
        return self.question.topic == TURN

    @cached_property
    def offers(self) -> list[Offer]:
        return list(self.question.offers())

    @cached_property
    def roll(self) -> LogLine | None:
        own = own_lines(self.match, self.seat, self.lines)
        return next((each for each in own if each.must_be_explained), None)

    @cached_property
    def emotes(self) -> list[LogLine]:
        """The fighter's emotes that are above their next roll, and above any whole exchange between others."""
        rolls = [each for each in self.lines if each.must_be_explained]
        end = min((each.number for each in (*rolls[1:2], self.roll) if each), default=float("inf"))
        own = [each for each in own_lines(self.match, self.seat, self.lines) if each.is_emote and each.number < end]
        lengths = accumulate(len(each.spoken.text) + 1 for each in own)  # one move holds only so much
        own = [each for each, length in zip(own, lengths, strict=True) if length <= limits.EMOTE_LENGTH][:_MOST_EMOTES]
        return (
            own if self.is_a_turn else [each for each in own if each.number > self.turn_began and self._answers(each)]
        )

    def _answers(self, line: LogLine) -> bool:
        """Whether the emote can be an answer within another's turn, and is not for the fighter's own next one."""
        verbs = (self.question.topic, *(each.verb for each in self.offers if each.verb != "pass"))
        if any(self.names(line, each) for each in verbs) or not self.shows_a_move(line):
            return True
        return self.leads_to_own_roll(line) and not (self.names(line, "attack") or speaks_of_casting(line.action))

    def names(self, line: LogLine, word: str) -> Naming:
        return names_word(line.action, word, self.match.setup.rulebook.emote_cues)

    def shows_a_move(self, line: LogLine) -> bool:
        """Whether anyone's line seems to begin a move of its own."""
        if not line.is_emote:
            return line.must_be_explained
        book = self.match.setup.rulebook
        verbs = {each.verb for each in self.offers} if self.is_a_turn else {"pass", *book.emote_cues} & book.verbs
        is_named = any(self.names(line, verb) == Naming.PLAINLY for verb in verbs)
        return (is_named or speaks_of_casting(line.action)) and line.standing

    @cached_property
    def _ways(self) -> list[_Way]:
        """Each offer with each thing that it could name.

        Barred offers are among them, so that an emote which names one is not taken for something else.
        """
        things = [{each.name: labels for each in offer.arguments if (labels := _things(each))} for offer in self.offers]
        spellings = {label: names for each in things for labels in each.values() for label, names in labels.items()}
        named = {line: names_things(line.action, spellings) for line in self.emotes}
        return [
            _Way(
                offer,
                dict(zip(own, picks, strict=True)),
                {line: self._naming(offer, picks, line, named[line]) for line in self.emotes},
            )
            for offer, own in zip(self.offers, things, strict=True)
            for picks in product(*own.values())
        ]

    def _naming(self, offer: Offer, picks: Sequence[str], line: LogLine, named: Mapping[str, Naming]) -> Naming:
        if (line, offer.title) in self.done:
            return Naming.NONE
        if picks:
            keywords = [each for each in picks if each in self.match.setup.rulebook.keywords and self.names(line, each)]
            return min(Naming.PLAINLY if each in keywords else named.get(each, Naming.NONE) for each in picks)
        lacks_feet = any(isinstance(each, Number) for each in offer.arguments) and feet_in(line.action) is None
        return min(self.names(line, offer.verb), Naming.IN_PASSING if lacks_feet else Naming.PLAINLY)

    def answers(self) -> Iterator[Answer]:
        for way in (each for each in self._ways if each.offer.open):
            base = self._answer(way)
            if any(isinstance(each, Number) and each.least for each in way.offer.arguments) and not feet_in(
                _actions(base.emotes)
            ):
                continue
            choice = next((each for each in way.offer.arguments if isinstance(each, Choice) and each.fighters), None)
            if not (choice and choice.open):
                yield from self._with_and_without_keywords(base)
                continue
            for aim in aims(self.match, self.seat, way.offer, choice, _actions(base.emotes), self.lines):
                values, cost = base.values | {choice.name: aim.targets}, base.cost + aim.cost
                yield from self._with_and_without_keywords(
                    replace(base, values=values, cost=cost, guess=base.guess or aim.guess)
                )

    def _with_and_without_keywords(self, answer: Answer) -> Iterator[Answer]:
        """Yields the answer, and then the same with each keyword.

        A roll can show a keyword that no emote has, as Concentration shows `defensively`.
        """
        yield answer
        for each in answer.offer.arguments if self.roll else ():
            if isinstance(each, Choice) and _is_keyword(each) and each.name not in answer.values:
                values = answer.values | {each.name: (each.open[0].label,)}
                yield replace(answer, values=values, cost=answer.cost + costs.UNNAMED, needs_its_roll=True)

    def _answer(self, way: _Way) -> Answer:
        offer, naming = way.offer, max(way.namings.values(), default=Naming.NONE)
        naming_lines = [each for each, how in way.namings.items() if how and how == naming]
        # Each spell has an emote of its own, while an attack may be described over several.
        line = naming_lines[-1 if offer.emote_words else 0] if naming_lines else None
        is_plain = offer.title == self.match.setup.rulebook.topics[self.question.topic].plainly
        is_usual = is_plain or (offer.title == self.offers[0].title and not way.picks)
        passes = is_plain and self.is_a_turn and self.emotes
        emotes = self._emotes_of(offer, line or (self.emotes[0] if passes else None))
        picks = {name: (each,) for name, each in way.picks.items()}
        others = [
            (other, each) for other in self._ways for each in emotes if other is not way and other.is_plain_in(each)
        ]
        other_verbs = [
            each for other, each in others if other.offer.open and not other.picks and other.offer.verb != offer.verb
        ]
        above = self._above(line or next(iter(emotes), None)) if line or not is_plain else []
        is_a_reply = not self.is_a_turn and bool(self.match.position.answers)
        other_thing = any(other.picks and not (way.picks and way.is_plain_in(each)) for other, each in others)
        faults = (
            (costs.EMOTES_LEFT, other_thing),
            (costs.UNNAMED, not (is_usual or is_a_reply) and naming < Naming.PLAINLY),
            (costs.UNNAMED_REPLY, is_a_reply and not (is_plain or naming or offer.emote_words)),
            (costs.NO_EMOTE, offer.emote_words and not emotes),
            (costs.OTHER_VERB_NAMED, other_verbs and (not naming or offer.emote_words)),
            (costs.OUT_OF_ORDER, above and self.is_a_turn and emotes),
        )
        # The dice bag's Wisdom Check says `dodge wis` as well as any emote.
        kind = self.roll.roll.kind.lower() if self.roll and self.roll.roll else ""
        doubts = (
            not naming and not all(kind.startswith(each) for each in way.picks.values()),
            other_thing,
            any(each is not (line or emotes[-1]) for each in other_verbs),
            self.may_pass and any(map(self.shows_a_move, above)),  # they may have passed, and acted later
        )
        return Answer(
            offer,
            least_values(offer) | self._details(offer, emotes, line) | picks,
            emotes,
            naming,
            cost=sum(amount for amount, applies in faults if applies),
            is_plain=is_plain,
            guess=any(doubts),
            needs_its_roll=not (is_usual or naming),
            shares_its_emote=bool(others) or (bool(emotes) and self.leads_to_own_roll(emotes[-1])),
        )

    def _above(self, emote: LogLine | None) -> list[LogLine]:
        """The lines, other than the fighter's emotes, that an answer from this emote or their roll would go past."""
        first = min((each.number for each in (emote, self.roll) if each), default=-1)
        return [each for each in self.lines if each.number < first and each not in self.emotes]

    @property
    def may_pass(self) -> bool:
        return self.match.setup.rulebook.topics[self.question.topic].plainly == "pass"

    def _below(self, line: LogLine) -> Sequence[LogLine]:
        return self.lines[self.lines.index(line) + 1 :]

    def leads_to_own_roll(self, line: LogLine) -> bool:
        return next(iter(self._below(line)), line) is self.roll

    def _emotes_of(self, offer: Offer, line: LogLine | None) -> tuple[LogLine, ...]:
        """Picks the emotes that go with a move.

        A move that one emote names leaves the later ones to later moves. Any other takes them all.
        """
        if not line:
            after = self._below(self.roll) if self.roll and offer.emote_words else ()  # some roll first
            own = [each for each in takewhile(lambda each: each.is_emote, after) if each.seat == self.seat]
            next_roller = next((each.seat for each in after if not each.is_emote), "")
            fitting = (each for each in own if self.names(each, offer.verb) or not self.shows_a_move(each))
            return (*self.emotes, *(fitting if next_roller != self.seat else ()))
        run = list(takewhile(lambda each: each in self.emotes and not self._names_a_way(each), self._below(line)))
        is_a_step = any(isinstance(each, Number) for each in offer.arguments)
        if run and not offer.emote_words and (is_a_step or self.leads_to_own_roll(run[-1])):
            run = []
        return (*self.emotes[: self.emotes.index(line) + 1], *run)

    def _names_a_way(self, line: LogLine) -> bool:
        return self.shows_a_move(line) or any(way.namings[line] for way in self._ways)

    def _details(self, offer: Offer, emotes: Sequence[LogLine], naming: LogLine | None) -> Values:
        """The keywords, choices and distances that the emotes give. An earlier emote may be about the last blow."""
        values, start = Values(), emotes.index(naming) if naming else -1
        emotes = [*(each for each in emotes if len(each.action.split()) < 3), *emotes[start:]]
        for argument in offer.arguments:
            if isinstance(argument, Number) and (feet := feet_in(_actions(emotes))) is not None:
                values[argument.name] = (str(feet),)
            elif isinstance(argument, Choice) and not argument.fighters and not _things(argument):
                named = [each.label for each in argument.open if any(self.names(line, each.label) for line in emotes)]
                values |= {argument.name: (max(named, key=len),)} if named else {}
        return values
