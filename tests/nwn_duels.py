"""Neverwinter Nights duels on paper, in which the test says who rolls well."""

from dicefight.core.story.events import Roll
from tests.paper import events, play

LEVEL = 10


def duel(ana=(), bo=(), **options):
    """Ana goes first, and always casts defensively with success."""
    caster = {"caster_level": LEVEL, "concentration": 50, "hit_limit": 9, **dict(ana)}
    sheets = {"Ana": {**caster, "dice": [20]}, "Bo": {"hit_limit": 9, **dict(bo), "dice": [1]}}
    return play("nwn", sheets, emote_words=0, **options)


def say(played, *lines, resisted=False):
    """Plays each line. Ana then rolls the top of each die and Bo a 1, or the other way round."""
    match = played.match
    for line in lines:
        played.steps.append(match.say(line))
        while answer := next_answer(match, resisted):
            played.steps.append(match.say(answer))
    return played


def next_answer(match, resisted):
    for wanted in match.prompt.dice:
        high = (wanted.fighter.name == "Bo") == resisted or wanted.purpose == "Concentration"
        return f"{wanted.fighter.name}: roll {wanted.sides if high else 1}"
    return next((f"{q.fighter.name}: defend" for q in match.prompt.questions if q.topic == "defence"), None)


def last_roll(played, who):
    return [roll for roll in events(played, Roll) if roll.who == who][-1]
