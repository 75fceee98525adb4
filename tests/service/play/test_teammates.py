"""Consent, and standing orders that leave a teammate their chance."""

import pytest

from dicefight.service.errors import ConflictError
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges
from tests.service.bouts import Stored


def team_fight(fights, **options):
    def sheet(name, team, dex):
        return {"name": name, "rank": "genin", "hp": 90, "team": team, "dex": dex, "ally_counters": True}

    return Stored(fights, "shinobi", [sheet("Ana", "", 99), sheet("Bo", "leaf", 50), sheet("Cy", "leaf", 0)], options)


def order(fight, seat, **orders):
    moves.leave_orders(fight.fights, fight.ticket(seat), seat, orders)


def test_a_standing_defence_waits_until_the_teammate_has_spoken(fights):
    fight = team_fight(fights).accepted()
    order(fight, "Bo", defence="defend")
    fight.say("Ana: attack Bo")
    assert "Bo: defend" not in fight.story()
    assert fight.stored_fight.waiting_on == ["Cy"]
    fight.say("Cy: pass")
    assert "Bo: defend" in fight.story()


@pytest.mark.parametrize(("help_", "said"), [("guard", "Cy: guard Bo"), ("pass", "Cy: pass"), ("cover", "Cy: pass")])
def test_a_teammates_order_goes_first_and_one_that_is_barred_passes(fights, help_, said):
    fight = team_fight(fights).accepted()  # without consenting to ally counters
    order(fight, "Bo", defence="defend")
    order(fight, "Cy", help=help_)
    story = fight.say("Ana: attack Bo").story()
    assert story.index(said) < story.index("Bo: defend")


def test_a_take_back_of_an_orders_answer_lets_the_player_choose(fights):
    fight = team_fight(fights).accepted()
    order(fight, "Bo", defence="defend")
    fight.say("Ana: attack Bo", "Cy: pass", "Bo: take-back", "Ana: agree", "Cy: agree")
    assert fight.stored_fight.duties.keys() == {"Bo"}
    assert fight.move("Bo", "dodge").text == "dodge"


def test_an_order_stops_a_runner(fights):
    fight = team_fight(fights).accepted()
    order(fight, "Bo", stop="stop harmless")
    assert fight.say("Ana: escape").stored_fight.waiting_on == ["Cy"]


def test_terms_that_need_consent_hold_when_all_say_yes(fights):
    fight = team_fight(fights, spar="full")
    for seat in ("Ana", "Bo", "Cy"):
        challenges.accept(fights, fight.ticket(seat), consents=["ally_counters", "full_spar"])
    assert (fight.stored_fight.fight.ally_counters, fight.stored_fight.setup.options.spar) == (True, "full")


def test_one_no_strikes_the_term_and_everyone_is_asked_again(fights):
    fight = team_fight(fights, spar="full")
    challenges.accept(fights, fight.ticket("Ana"), consents=["ally_counters", "full_spar"])
    challenges.accept(fights, fight.ticket("Bo"), consents=["ally_counters"])
    assert (fight.stored_fight.waiting_on, fight.stored_fight.setup.options.spar) == (["Ana", "Cy"], "safe")
    with pytest.raises(ConflictError, match="every player has agreed"):
        challenges.give_the_word(fights, fight.ticket("Referee"))
