"""What a referee is shown of a chat log: its next exchange, what was left out, and the lines that remain."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from dicefight.core.engine.log import LogEntry
from dicefight.core.engine.match import Match
from dicefight.core.story.events import Event
from dicefight.core.text.words import counted, listed, quoted
from dicefight.files.chat_logs.exchanges import Exchange, propose
from dicefight.files.chat_logs.lines import ChatLog, LogLine, left_out, read_log
from dicefight.files.chat_logs.picks import between_namesakes
from dicefight.files.chat_logs.played import is_bookmark, known_speakers, unplayed

_MOST_NAMED, _MOST_EMOTES = 9, 60


@dataclass
class Proposal:
    moves: list[str]
    events: list[Event]
    whole: bool
    question: str
    choices: list[str]
    settles: int = 0  # how many entries its moves make whose lines are gone from `rest`
    notes: list[str] = field(default_factory=list)
    rest: list[str] = field(default_factory=list)
    rest_if_skipped: list[str] = field(default_factory=list)


def read(text: str, match: Match, entries: Sequence[LogEntry]) -> Proposal:
    """Proposes the log's next exchange. `entries` are the fight's latest."""
    log = read_log(text, match, known_speakers(entries))
    owing = [each.fighter.name for each in match.prompt.dice]
    new = unplayed(log.lines, log.written[0], entries, owing)
    exchange = Exchange(pick=between_namesakes(log, new.lines, owing)) if log.namesakes else propose(match, new.lines)
    pick, used = exchange.pick, [*exchange.talk, *(line for each in exchange.made for line in each.used)]
    events = [event for each in exchange.made for event in each.events]
    whole = not (exchange.waits or pick.waits)
    proposal = Proposal(
        [*map(_told, exchange.talk), *(each.line for each in exchange.made)],
        events,
        whole,
        pick.question,
        [*pick.choices],
    )
    if not exchange.made and (pick.waits or not pick.question) and all(each.is_emote for each in new.lines):
        used = new.lines[:_MOST_EMOTES]  # they are only talk, unless a roll is still to come
        proposal.moves = [*map(_told, used)]

    # What was said before the first roll for initiative is no move, and no part of one.
    prelude = (
        [each for each in new.lines if each.is_emote and each.number < used[0].number]
        if _is_initiative(match, exchange)
        else []
    )
    played = set(log.lines).difference(new.lines)
    # One who picks a move in place of that talk still needs its lines, and those that the move takes are then known.
    proposal.rest = _without(log, [*played, *prelude, *exchange.unexplained, *(used if exchange.made else ())])
    proposal.rest_if_skipped = _without(log, [*played, *prelude, *exchange.unexplained, *(used or pick.lines)])
    proposal.settles = len(exchange.talk) + len(exchange.made)
    start = max((each.number for each in played), default=-1)
    end = max((each.number for each in used if exchange.made), default=len(log.written))
    proposal.notes = [*_notes(log, exchange, new.by_hand, range(start + 1, end + 1))]
    if prelude:
        proposal.notes.append(f"Left out: {counted(len(prelude), 'line')} of talk from before the fight.")
    return proposal


def _told(line: LogLine) -> str:
    return f"{line.seat}: emote | {line.spoken.text}"


def _is_initiative(match: Match, exchange: Exchange) -> bool:
    return bool(exchange.made) and not match.fight.order and not any(each.answer for each in exchange.made)


def _without(log: ChatLog, gone: Collection[LogLine]) -> list[str]:
    """Gives the log without these lines.

    Others' lines are kept below the last that goes, since a speaker may yet enter the fight.
    """
    numbers = {number for line in gone for number in line.numbers}
    theirs = {number for line in log.lines for number in line.numbers}
    last = max((line.number for line in gone), default=-1)
    kept = (
        text for number, text in enumerate(log.written) if number not in numbers and (number > last or number in theirs)
    )
    return [text for text in kept if text.strip() and not is_bookmark(text)]


def _notes(log: ChatLog, exchange: Exchange, by_hand: Sequence[LogLine], among: range) -> Iterator[str]:
    if by_hand:
        last = max(by_hand, key=lambda each: each.number)
        yield f"Passed over as far as {last.seat}'s {quoted(last.spoken.text)}, since the fight has that roll already."
    for made in exchange.made:
        if made.made_up_emote:
            yield f"The rules ask for a longer emote than {made.seat} gave, so one was made up."
    others = [each for each in log.bystanders if each.number in among]
    unreadable = [each for each in (*log.lines, *log.rerolled, *others) if each.unreadable and each.number in among]
    for line in unreadable[:1]:
        yield f"{line.speaker or 'Someone'} wrote {quoted(line.spoken.text)}. {line.unreadable}"
    if unreadable[1:]:
        yield f"The same goes for {counted(len(unreadable) - 1, 'more line')}."
    for line in [each for each in exchange.unexplained if each.roll][:_MOST_NAMED]:
        yield left_out(line, "No move calls for it.")
    if rollers := list(dict.fromkeys(each.speaker or "someone unnamed" for each in others if each.roll)):
        yield f"Left out: the rolls of {listed(map(quoted, rollers[:_MOST_NAMED]))}, who are not fighting."
