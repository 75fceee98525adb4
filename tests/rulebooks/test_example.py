from dicefight.core.dice.faces import Dice
from dicefight.core.engine.match import Match
from dicefight.core.rules.setup import Setup
from dicefight.odds.blind import blind
from dicefight.odds.chances import odds
from dicefight.odds.computer import computer_move
from examples.sumo import SUMO


def test_the_example_rulebook_plays_to_a_ring_out():
    setup = Setup.checked(SUMO, [{"name": "Ana", "weight": 2}, {"name": "Bo"}])
    match = Match(setup, Dice(reported={"Ana": [15, 13, 8], "Bo": [4, 9]}))
    match.begin()
    for line in ("Ana: heave", "Bo: push", "Ana: push"):
        match.say(line)
    assert (match.summary()["outcome"], match.summary()["winners"]) == ("ring-out", ["Ana"])
    assert match.summary()["fighters"]["Ana"]["steps"] == 3


def test_a_rulebook_without_tactics_has_odds_and_a_computer():
    match = blind(Setup.checked(SUMO, [{"name": "Ana", "weight": 5}, {"name": "Bo"}]))
    match.play("Ana", "roll 20")
    match.play("Bo", "roll 1")
    assert computer_move(match, "Ana") == "push"
    found = odds(match, fights=200)
    assert found.win["Ana"] > found.win["Bo"] > 0
    assert [each.move for each in found.moves] == ["push", "heave"]
