"""What holds of any rulebook. One joins by being registered."""

import json
import re
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from importlib import import_module
from importlib.resources import files

import pytest

from dicefight.core import shapes
from dicefight.core.engine.match import Match
from dicefight.core.engine.position import Position
from dicefight.core.engine.replay import RULING
from dicefight.core.errors import IllegalMoveError, MoveError
from dicefight.core.moves.offers import Choice
from dicefight.core.story.events import Event
from dicefight.core.story.spans import dump_event
from dicefight.rulebooks import all_rulebooks
from examples.sumo import SUMO
from tests.conformance.walks import Walk

SEEDS = range(12)
BOOKS = [*all_rulebooks(), SUMO]


@pytest.fixture(params=BOOKS, ids=lambda book: book.key)
def book(request):
    return request.param


def play(walk, pick):
    """A rulebook may turn a ruling down, and nothing else that is on offer."""
    with suppress(*[IllegalMoveError] * (pick.topic == RULING)):
        return walk.play(pick)


def test_every_offered_move_is_accepted_and_someone_is_always_asked(book):
    verbs = set()
    for seed in SEEDS:
        walk = Walk(book, seed)
        for pick in walk.picks():
            assert walk.match.duties
            for seat in walk.match.duties:
                assert any(section.must and section.open for section in walk.match.menu(seat))
            if step := play(walk, pick):
                verbs.add(step.move.verb)
    assert len(verbs & book.verbs) >= 2


def barred_moves(match):
    for seat in match.seats:
        yield seat, "frobnicate"
        for offer in (offer for section in match.menu(seat) for offer in section.offers):
            if offer.barred and not offer.quiet and offer.title != offer.verb:
                yield seat, offer.title
            for choice in (each for each in offer.arguments if isinstance(each, Choice)):
                for option in (each for each in choice.options if each.barred):
                    yield seat, f"{offer.title} {offer.write({choice.name: (option.label,)})[len(offer.verb) :]}"
        offered = {offer.verb for section in match.menu(seat) for offer in section.offers if not offer.barred}
        for verb in sorted(match.setup.rulebook.verbs - offered):
            yield seat, verb


def test_a_refused_move_changes_nothing(book):
    for seed in SEEDS[:4]:
        walk = Walk(book, seed)
        match = walk.match
        for pick in walk.picks(60):
            before = deepcopy((match.position, match.dice, match.summary()))
            refused = list(barred_moves(match))
            for seat, text in walk.random.sample(refused, min(len(refused), 5)):
                with pytest.raises(MoveError, match="may say"):
                    match.play(seat, text)
            assert (match.position, match.dice, match.summary()) == before
            play(walk, pick)


def test_playing_straight_through_equals_storing_and_resuming_at_every_prompt(book):
    for seed in SEEDS[:6]:
        walk = Walk(book, seed)
        stored = {}

        def recall(entry, stored=stored, walk=walk):
            return Position.stored(walk.setup, json.loads(stored[entry]))

        for pick in walk.picks():
            position = walk.match.position
            stored[position.entry] = json.dumps(shapes.dump(position, defaults=False))
            setup = type(walk.setup).stored(book, json.loads(json.dumps(walk.setup.written())))
            resumed = Match(setup, walk.match.dice.copy(), recall=recall)
            assert resumed.resume(recall(position.entry))
            if step := play(walk, pick):
                assert replace(resumed.play(pick.seat, pick.text), position=None) == replace(step, position=None)
                assert resumed.summary() == walk.match.summary()
                assert resumed.position == walk.match.position


def test_every_event_is_stored_whole_and_narrated_by_a_rule_on_the_players_page(book):
    page = files(book.page).joinpath("rules.md").read_text(encoding="utf-8")
    for seed in SEEDS:
        walk = Walk(book, seed)
        for pick in walk.picks():
            play(walk, pick)
            for fighter in walk.match.fight.fighters:
                assert "None" not in book.card(walk.match.fight, fighter).plain
        for event in (event for step in walk.steps for event in step.events):
            line = book.narrator.narrate(event)
            assert re.search(r"\w", line.plain)
            assert "None" not in line.plain
            assert not line.rule or f"**{line.rule}**" in page
            assert book.narrator.load(json.loads(json.dumps(dump_event(event)))) == event


def test_every_kind_of_event_has_its_own_tag_and_a_narration(book):
    modules = [import_module(f"{package}.events") for package in ("dicefight.core.story", book.page)]
    kinds = {
        kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Event) and kind is not Event
    }
    assert kinds == set(book.narrator.kinds)
    assert max(Counter(vars(kind)["tag"] for kind in kinds).values()) == 1


def test_the_players_page_lists_every_option(book):
    page = files(book.page).joinpath("rules.md").read_text(encoding="utf-8")
    assert [key for key in book.options.known_keys() if f"`{key}`" not in page] == []


@pytest.mark.parametrize("book", [each for each in BOOKS if "hp" in each.sheet.model_fields], ids=lambda book: book.key)
def test_hp_and_cp_stay_inside_their_pools(book):
    for seed in range(30):
        walk = Walk(book, seed)
        for pick in walk.picks():
            play(walk, pick)
            for fighter in walk.match.fight.fighters:
                status = book.status(walk.match.fight, fighter)
                assert 0 <= status["hp"] <= fighter.hp_pool <= fighter.sheet.hp
                assert 0 <= status["cp"] <= fighter.cp_pool <= fighter.sheet.cp
