"""What a referee is asked where a chat log gives no move for certain."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dicefight.core.text.names import REFEREE
from dicefight.core.text.words import listed, quoted
from dicefight.files.chat_logs import costs
from dicefight.files.chat_logs.answers import Answer, Asked
from dicefight.files.chat_logs.lines import ChatLog, LogLine
from dicefight.files.chat_logs.readings import Made, Reading

_MOST_CHOICES, _MOST_TRIED = 8, 100


@dataclass(frozen=True)
class Pick:
    question: str = ""
    choices: Sequence[str] = ()  # moves, the likeliest first
    lines: Sequence[LogLine] = ()  # those to leave out, if they were no move at all
    waits: bool = False  # more of the log may settle it


def to_pick(
    start: Reading, likeliest: Sequence[Made], is_tied: bool, log_ends: bool, at_table: Callable[[str], bool]
) -> Pick:
    asked, rolls = start.asked(), start.rolls_left
    if not asked or start.with_a_roll():
        return _about_a_roll(start)
    duty = f"{asked.seat} is to {start.match.duties[asked.seat]}"
    choices = [*_surrenders(asked), *_choices(start, asked, likeliest, at_table(asked.seat))]
    if not at_table(asked.seat):
        return Pick(f"{duty}, with the server's dice. What do they do?", choices, asked.emotes)
    if log_ends or not rolls:
        return Pick(f"{duty}, and the log ends before it shows how.", choices, asked.emotes or rolls[:1], waits=True)
    lines = sorted([*asked.emotes, rolls[0]], key=lambda each: each.number)[-2:]
    shown = listed(f"{each.seat}'s {quoted(each.spoken.text)}" for each in lines)
    return Pick(
        f"{duty}. {'More than one move fits' if is_tied else 'No move is sure to fit'} {shown}.", choices, rolls[:1]
    )


def _about_a_roll(start: Reading) -> Pick:
    if not (owed := start.owed_roll()):
        if not start.rolls_left:
            return Pick(waits=True)
        return Pick("The log goes on without that roll. Enter it, or have it rolled.", lines=start.rolls_left[:1])
    (line, wanted), rolled = owed, start.with_a_roll()
    owing = f"{wanted.fighter.name} is to roll for {wanted.purpose}"
    question = f"{owing}, and their next roll in the log is {quoted(line.spoken.text)}."
    return Pick(question, [rolled.made[0].line] if rolled else [], [line])


def _choices(start: Reading, asked: Asked, likeliest: Sequence[Made], at_table: bool) -> list[str]:
    """Lists moves to pick from, one for each move and target.

    The answer that takes no decision is always among them.
    """
    answers = sorted(
        asked.answers(), key=lambda each: (not each.naming, each.cost + (costs.GUESS if each.guess else 0))
    )
    tried = [*answers[:_MOST_TRIED], *(each for each in answers[_MOST_TRIED:] if each.is_plain)]
    readings = sorted(filter(None, (start.with_answer(asked, each, at_table) for each in tried)), key=_unlikeliness)
    choices: dict[object, Made] = {}
    named = [each.made[0] for each in readings if not _unlikeliness(each)[0]][:1]
    for made in (
        *(each for each in likeliest if not each.guess),
        *named,
        *likeliest,
        *(each.made[0] for each in readings),
    ):
        is_aimless = made.guess and made.kind == "opening" and made.answer and not made.answer.values
        if made.answer and not is_aimless and (len(choices) < _MOST_CHOICES - 1 or made.answer.is_plain):
            choices.setdefault(_without_keywords(made.answer), made)
    return [each.line for each in choices.values()]


def _surrenders(asked: Asked) -> list[str]:
    """Offers a forfeit for one who says that they yield, since a referee cannot yield for a player."""
    said = [each.spoken.text for each in asked.emotes if re.search(r"(?i)\b(yield|surrender)s?\b", each.spoken.text)]
    return [f'{REFEREE}: forfeit "{asked.seat}" | {text}' for text in said[:1]]


def _unlikeliness(reading: Reading) -> tuple[bool, int]:
    made = reading.made[0]
    return not (made.answer and made.answer.naming), reading.cost + (costs.OWN_ROLL_LEFT if made.own_roll else 0)


def _without_keywords(answer: Answer) -> str:
    needed = [each.name for each in answer.offer.arguments if each.least]
    return answer.offer.write({name: each for name, each in answer.values.items() if name in needed})


def between_namesakes(log: ChatLog, lines: Sequence[LogLine], owing: Sequence[str]) -> Pick:
    """Asks which of several speakers is a fighter.

    Once one of their rolls is in the fight, its speaker is known to be the fighter.
    """
    seat, speakers = next(iter(log.namesakes.items()))
    firsts = [next((each for each in lines if each.roll and each.speaker == speaker), None) for speaker in speakers]
    choices = [f"{seat}: {each.as_move(seat)}" for each in firsts[:_MOST_CHOICES] if each and seat in owing]
    advice = "Pick the fighter's roll" if choices else "Delete the lines of whoever is not fighting"
    return Pick(f"{listed(map(quoted, speakers[:_MOST_CHOICES]))} could each be {seat}. {advice}.", choices)
