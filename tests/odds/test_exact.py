"""Against figures from independent solvers, against icepool, and against the real engine."""

from copy import copy
from dataclasses import replace
from math import sqrt

import icepool
import pytest

from dicefight.core.errors import DicefightError
from dicefight.core.rules.setup import Setup
from dicefight.odds.blind import blind
from dicefight.odds.chances import chances, is_exact, odds
from dicefight.odds.estimates import sample
from dicefight.rulebooks import rulebook
from dicefight.rulebooks.drache import ARMED
from tests.conformance.walks import Walk
from tests.paper import play

ANA_FIRST = {"Ana": [15], "Bo": [4]}


def position(fighters, *moves, rules="drache-armed", **options):
    match = play(rules, fighters, *moves, **options).match
    return blind(match.setup, match.position)


def points(ana, bo):
    return f"Referee: set Ana points {ana} | to set the scene", f"Referee: set Bo points {bo} | to set the scene"


@pytest.mark.parametrize(
    ("styles", "score", "options", "chance"),
    [
        ((), (0, 0), {"augment": False}, 0.5326906830465504),
        ((), (6, 6), {"augment": False}, 19 / 29),
        ((), (3, 5), {"augment": False}, 0.18220442681763904),
        ((), (0, 0), {}, 0.5322783562215241),
        (("neutral", "neutral"), (0, 0), {"styles": True}, 0.5323760346996755),
        (("aggressive", "defensive"), (0, 0), {"styles": True}, 0.533458153762957),
    ],
)
def test_the_first_attackers_chance(styles, score, options, chance):
    fighters = {name: {"dice": ANA_FIRST[name], "style": style} for name, style in zip(ANA_FIRST, styles, strict=False)}
    found = odds(position(fighters or ANA_FIRST, *points(*score), **options))
    assert (found.exact, found.win["Ana"]) == (True, pytest.approx(chance, abs=1e-9))
    assert max(each.win for each in found.moves) == pytest.approx(chance, abs=1e-9)


def test_lengths_and_ranges():
    nobody = {"Ana": [], "Bo": []}
    facts = [
        odds(each).facts
        for each in (
            position(ANA_FIRST, augment=False),
            position(nobody, rules="drache-mounted"),
            position(nobody, rules="drache-archery"),
        )
    ]
    expected = [19.021950097309, 5.443147151172, 0.873125, 0.773875, 0.635625, 0.452375, 0.218125]
    assert [value for each in facts for value in each.values()] == pytest.approx(expected, abs=1e-9)


def test_icepool_agrees_on_a_short_duel():
    def score(blow, guard):
        return icepool.Reroll if blow == guard else ((blow > guard) + (blow == 20), int(guard == 20))

    def step(first, second, firsts_turn, scored):
        if max(first, second) >= 3 and first != second:
            return first, second, firsts_turn
        gains = scored if firsts_turn else scored[::-1]
        return first + gains[0], second + gains[1], not firsts_turn

    ending = icepool.Die([(0, 0, True)]).map(
        step, icepool.map(score, icepool.d20, icepool.d20), star=True, repeat="inf"
    )
    chance = float(ending.map(lambda first, second, _: first > second, star=True).probability(True))
    assert chances(position(ANA_FIRST, augment=False, hits=3)).win["Ana"] == pytest.approx(chance, abs=1e-12)


@pytest.mark.parametrize("rules", ["drache-armed", "drache-mage", "drache-mounted", "drache-archery"])
def test_at_every_prompt_the_chance_is_the_best_move_or_the_mean_over_the_die(rules):
    """Each step is taken by the real engine, so this ties the solver to the rules, in mid-exchange too."""
    for seed in range(4 if rules == "drache-archery" else 8):
        walk = Walk(rulebook(rules), seed, rare=0)
        written = walk.setup.written()
        setup = type(walk.setup).checked(
            walk.setup.rulebook, written["fighters"][:3], written["options"] | {"hits": 3, "unseat_hits": 2}
        )
        walk.match = blind(setup)
        for pick in walk.picks(45):
            match, now = walk.match, odds(walk.match)
            assert sum(now.win.values()) == pytest.approx(int(len(now.win) > 1))
            if now.moves:
                assert max(each.win for each in now.moves) == pytest.approx(now.win[now.mover], abs=1e-9)
            elif not match.prompt.questions:
                seat, after = match.prompt.dice[-1].fighter.name, [copy(match) for _ in range(20)]
                for face, each in enumerate(after, 1):
                    each.play(seat, f"roll {face}")
                assert sum(chances(each).win[seat] for each in after) / 20 == pytest.approx(now.win[seat], abs=1e-9)
            walk.play(pick)


def test_a_shoot_off_that_is_under_way():
    fighters = {"Ana": [1, 1, 1, 20, 20], "Bo": [1, 1, 1, 3], "Cy": [1, 1, 1, 20]}
    volleys = [f"{name}: volley" for name in fighters]
    match = position(fighters, *volleys, "Ana: shoot", "Ana: shoot", "Bo: shoot", "Cy: shoot", rules="drache-archery")
    assert match.fight.shoot_off
    assert_matches_simulation(match)


def assert_matches_simulation(match, fights=3000):
    found = sample(match.setup, match.position, fights, "a test")
    for name, chance in chances(match).win.items():
        assert found.wins[name] / fights == pytest.approx(chance, abs=4 * sqrt(chance * (1 - chance) / fights) + 1e-9)


@pytest.mark.parametrize(
    ("rules", "options"), [("drache-mage", {"styles": True, "late_augment": True, "hits": 3}), ("drache-mounted", {})]
)
def test_the_computer_achieves_the_exact_chance_in_the_real_engine(rules, options):
    assert_matches_simulation(position(ANA_FIRST, points(1, 0)[0], rules=rules, **options))


def test_dice_that_are_listed_and_not_yet_rolled_change_nothing():
    lucky, plain = (odds(position({"Ana": [15, *more], "Bo": [4]})) for more in ([20, 20], []))
    assert lucky == plain


def test_too_many_hits_are_refused_and_too_many_archers_are_simulated():
    for rules in ("drache-armed", "drache-mounted"):
        with pytest.raises(DicefightError, match="up to 20 hits"):
            odds(position(ANA_FIRST, rules=rules, hits=21))
    crowds = [position({f"A{n}": [] for n in range(count)}, rules="drache-archery") for count in (8, 9)]
    assert [chances(each, 20).exact for each in crowds] == [True, False]


def test_the_solver_declines_options_and_rules_that_it_does_not_model():
    class Sudden(ARMED.options):
        sudden_death: bool = False

    def exact(book, **options):
        return is_exact(blind(Setup.checked(book, [{"name": "Ana"}, {"name": "Bo"}], options)))

    assert exact(replace(ARMED, options=Sudden))
    assert not exact(replace(ARMED, options=Sudden), sudden_death=True)
    assert not exact(replace(ARMED, turn=lambda table, duel: ARMED.turn(table, duel)))
