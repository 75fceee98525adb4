from dicefight.core.dice import Dice
from dicefight.core.match import Match
from dicefight.core.setup import Setup
from examples.sumo import SUMO


def test_the_example_rulebook_plays_to_a_ring_out():
    setup = Setup.checked(SUMO, [{"name": "Ana", "weight": 2}, {"name": "Bo"}])
    match = Match(setup, Dice(reported={"Ana": [15, 13, 8], "Bo": [4, 9]}))
    match.begin()
    for line in ("Ana: heave", "Bo: push", "Ana: push"):
        match.say(line)
    assert (match.summary()["outcome"], match.summary()["winners"]) == ("ring-out", ["Ana"])
    assert match.summary()["fighters"]["Ana"]["steps"] == 3
