"""What the worked cases leave out: rulings, and people leaving in mid-move."""

from dicefight.core.story.events import Roll
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges
from tests.paper import events, play, refusal, status, story, waiting
from tests.service.bouts import Stored

DUEL = {"Ana": [15], "Bo": [5]}
SWING = "swings for the head"


def test_a_ruling_sets_status_and_shows_its_reason():
    played = play("nwn", DUEL, "Referee: set Bo position 40 | he was never there", "Referee: set Bo hits 1 | a trap")
    assert (status(played, "Bo")["position"], status(played, "Bo")["hits"]) == (40, 1)
    assert "The referee rules: set Bo hits 1 — a trap" in story(played)
    assert "reason" in refusal("nwn", DUEL, "Referee: set Bo hits 1")


def test_a_ruling_that_fells_the_last_opponent_ends_the_fight():
    summary = play("nwn", DUEL, "Referee: set Bo hits 2 | rocks fall").summary()
    assert (summary["outcome"], summary["winners"]) == ("ruling", ["Ana"])


def test_a_called_roll_adds_the_sheet_and_leaves_the_turn_alone():
    played = play("nwn", {"Ana": [15], "Bo": {"will": 4, "dice": [5, 11]}}, "Referee: call Bo will 15 | a ghost")
    roll = events(played, Roll)[-1]
    assert (roll.total, roll.passed, waiting(played)) == (15, True, ["Ana"])


def test_latecomers_enter_after_the_turn_with_their_own_initiative():
    join = 'Referee: join Orc x2 {team = "horde"} | the noise draws them'
    played = play("nwn", DUEL, join, "Ana: pass", "Orc 1: roll 10", "Orc 2: roll 20")
    assert (played.summary()["order"], waiting(played)) == (["Orc 2", "Ana", "Orc 1", "Bo"], ["Orc 1"])


def test_a_caster_goes_on_when_the_one_asked_for_a_free_attack_yields():
    fighters = {"Ana": {"dice": [15], "spells": ["magic missile"]}, "Bo": [9], "Cy": {"dice": [5], "position": 50}}
    played = play("nwn", fighters, "Ana: cast magic missile Cy", "Bo: yield")
    assert (status(played, "Cy")["hits"], waiting(played)) == (1, ["Cy"])


def test_a_card_says_when_a_condition_ends():
    match = play("nwn", DUEL, "Referee: add Bo blinded 2 | sand").match
    assert (
        "blinded (until Ana's turn in round 3)" in match.setup.rulebook.card(match.fight, match.fight.named("Bo")).plain
    )


def test_with_standing_orders_a_spell_needs_one_post(fights):
    ana = {"name": "Ana", "initiative": 100, "spells": ["ray of frost"]}
    fight = Stored(fights, "nwn", [ana, {"name": "Bo", "spells": ["dispel magic"]}]).accepted()
    orders = {"defence": "defend", "free-attack": "pass", "counterspell": "pass"}
    moves.leave_orders(fights, fight.ticket("Bo"), "Bo", orders)
    fight.say("Ana: cast ray of frost")
    assert fight.story().count("Bo answers by standing order.") == 3
    assert fight.stored_fight.match.duties == {"Bo": "take a turn"}


def test_the_server_rolls_for_monsters_while_players_use_table_dice(fights):
    sheets = [{"name": "Ana", "initiative": -100}, "Orc"]
    fight = Stored(fights, "nwn", sheets, table_dice=True, referee_runs=("Orc",)).accepted()
    challenges.give_the_word(fights, fight.ticket("Orc"))
    assert fight.stored_fight.waiting_on == ["Ana"]
    fight.say("Ana: roll 3", f"Orc: attack | {SWING}")
    assert fight.stored_fight.match.duties == {"Ana": "defend"}


def test_players_with_no_referee_rule_by_agreement(fights):
    fight = Stored(fights, "nwn").accepted().say("Ana: add Bo shaken | the dragon's roar")
    assert not fight.stored_fight.fight.named("Bo").has("shaken")
    assert fight.say("Bo: agree").stored_fight.fight.named("Bo").has("shaken")
