"""Fights written in the game's own notation."""

from dicefight.files.fight_file import fight_file, play_file


def attempt(rules, fighters, *moves, **options):
    """`fighters` maps each name to its dice, or to its sheet."""
    sheets = [
        {"name": name, **({"dice": sheet} if isinstance(sheet, list) else sheet)} for name, sheet in fighters.items()
    ]
    return play_file(fight_file({"rules": rules, "fighters": sheets, "moves": list(moves), "options": options}))


def play(rules, fighters, *moves, **options):
    played = attempt(rules, fighters, *moves, **options)
    assert played.refused is None, played.refused
    return played


def refusal(rules, fighters, *moves, **options):
    """Why the last move is refused."""
    refused = attempt(rules, fighters, *moves, **options).refused
    assert refused
    assert refused.move == len(moves), refused
    return refused.reason


def status(played, name):
    return played.summary()["fighters"][name]


def waiting(played):
    return played.summary()["waiting_on"]


def events(played, kind=object):
    return [event for step in played.steps for event in step.events if isinstance(event, kind)]


def story(played):
    return [played.match.setup.rulebook.narrator.narrate(event).plain for event in events(played)]
