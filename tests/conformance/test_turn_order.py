"""Leaving and joining never skip or repeat a turn, and a duration is exact from any place in the order."""

from contextlib import suppress
from itertools import product

import pytest

from dicefight.core.dice.faces import Dice, Seed
from dicefight.core.engine.match import Match
from dicefight.core.errors import IllegalMoveError
from dicefight.core.rules.setup import Setup
from dicefight.rulebooks import all_rulebooks

NAMES = ["Ana", "Bo", "Cy", "Di"]
PLACES = range(len(NAMES))


@pytest.fixture(params=[book for book in all_rulebooks() if "turn" in book.topics], ids=lambda book: book.key)
def book(request):
    return request.param


def at_place(book, place, seed="order"):
    """A free-for-all in which that many turns have been passed."""
    model = next(iter(book.ready_made.values()), {})
    match = Match(Setup.checked(book, [{**model, "name": name} for name in NAMES]), Dice(Seed(seed)))
    match.begin()
    pass_turns(match, place)
    return match


def pass_turns(match, count):
    """Whose turns they were."""
    taken = []
    for _ in range(count):
        [seat] = match.duties
        match.play(seat, match.setup.rulebook.topics["turn"].plainly)
        taken.append(seat)
    return taken


def going_round(order, start, count, without=""):
    return [name for name in (order * count)[start:] if name != without][:count]


def ways_out(book, match):
    """Yielding, a forfeit, and each end of a status value's range that fells a fighter."""
    yield from ("{}: yield", "Referee: forfeit {} | late")
    for setting, end in product(book.powers.settings(match.fight), ("low", "high")):
        with suppress(AttributeError, IllegalMoveError):
            line = f"Referee: set {{}} {setting.name.replace('_', '-')} {getattr(setting, end)} | struck down"
            trial = at_place(book, 0)
            trial.say(line.format("Ana"))
            if not trial.fight.named("Ana").in_fight:
                yield line


def test_whoever_leaves_the_others_go_on_in_order(book):
    ways = list(ways_out(book, at_place(book, 0)))
    assert len(ways) > 2
    for way, now, leaving in product(ways, PLACES, PLACES):
        match = at_place(book, now)
        order = list(match.fight.order)
        match.say(way.format(order[leaving]))
        assert pass_turns(match, 7) == going_round(order, now, 7, without=order[leaving])


def test_wherever_a_latecomer_lands_the_others_go_on_in_order(book):
    landed = set()
    for now, seed in product(PLACES, "abcdefghijkl"):
        match = at_place(book, now, seed)
        before = list(match.fight.order)
        match.say(f"Referee: join Ed as {next(iter(book.ready_made))} | late")
        taken, order = pass_turns(match, 11), match.fight.order
        assert [name for name in order if name != "Ed"] == before
        assert taken == going_round(order, order.index(before[now]), 11)
        landed.add(order.index("Ed"))
    assert landed == set(range(5))


def lets_them_act(book, condition):
    """Whether a fighter still has it when their turn is asked of them."""
    match = at_place(book, 0)
    name = match.fight.order[1]
    with suppress(IllegalMoveError):
        match.say(f"Referee: add {name} {condition} 2 | a test")
    pass_turns(match, 1)
    return name in match.duties and condition in book.status(match.fight, match.fight.named(name))["conditions"]


@pytest.mark.parametrize("rounds", [1, 3])
def test_a_duration_covers_that_many_turns_wherever_its_target_stands(book, rounds):
    condition = next(each for each in book.powers.conditions(at_place(book, 0).fight) if lets_them_act(book, each))
    for now, target, leaves in product(PLACES, PLACES, (False, True)):
        if now == target:
            continue
        match = at_place(book, now)
        fight, under = match.fight, 0
        name, acting = fight.order[target], fight.order[now]
        match.say(f"Referee: add {name} {condition} {rounds} | a test")
        if leaves:
            match.play(acting, "yield")
        for _ in range(len(NAMES) * (rounds + 2)):
            status = book.status(match.fight, match.fight.named(name))
            under += name in match.duties and condition in status["conditions"]
            pass_turns(match, 1)
        assert under == rounds
