import pytest

from dicefight.service.errors import ConflictError, ForbiddenError, NotFoundError
from dicefight.service.setting_up import challenges, seats
from tests.service.bouts import Stored


def test_the_fight_begins_when_all_have_accepted(fights):
    fight = Stored(fights)
    challenges.accept(fights, fight.ticket("Ana"))
    assert (fight.stored_fight.status, fight.stored_fight.waiting_on) == ("challenge", ["Bo"])
    with pytest.raises(ConflictError, match="has not begun"):
        fight.move("Ana", "attack")
    challenges.accept(fights, fight.ticket("Bo"))
    assert fight.stored_fight.status == "live"


def test_with_a_referee_it_begins_on_their_word(fights):
    fight = Stored(fights)
    seats.take(fights, fight.ticket("Referee"))
    assert fight.accepted().stored_fight.waiting_on == ["Referee"]
    with pytest.raises(ForbiddenError):
        challenges.give_the_word(fights, fight.ticket("Ana"))
    challenges.give_the_word(fights, fight.ticket("Referee"))
    assert "The fight begins on the referee's word." in fight.story()


def test_the_log_shows_only_the_first_time_that_a_seat_is_taken(fights):
    fight = Stored(fights)
    for _ in range(2):
        seats.take(fights, fight.ticket("Bo"))
    assert fight.story()[1:] == ["The seat of Bo is taken."]


def test_one_person_may_run_every_seat_and_the_fight_says_so(fights):
    fight = Stored(fights, solo=True)
    assert fight.ticket("Ana") == fight.ticket("Bo")
    assert "One person runs every seat." in fight.story()[1]


def test_a_declined_challenge_stays_declined(fights):
    fight = Stored(fights)
    challenges.decline(fights, fight.ticket("Bo"))
    with pytest.raises(ConflictError, match="declined"):
        challenges.accept(fights, fight.ticket("Ana"))


def test_changing_the_terms_asks_everyone_again(fights):
    fight = Stored(fights)
    challenges.accept(fights, fight.ticket("Ana"), terms=1)
    challenges.amend(fights, fight.ticket("Bo"), [{"name": "Ana"}, {"name": "Bo"}], {"hits": 1})
    assert fight.stored_fight.waiting_on == ["Ana", "Bo"]
    with pytest.raises(ConflictError, match="terms have changed"):
        challenges.accept(fights, fight.ticket("Ana"), terms=1)


def test_a_new_link_replaces_a_lost_one(fights):
    fight = Stored(fights)
    with pytest.raises(ForbiddenError):
        seats.hand_over(fights, fight.ticket("Ana"), "Bo")
    token = seats.hand_over(fights, fight.ticket("Referee"), "Bo")
    assert fight.stored_fight.player(fights.ticket(token)).seats == ("Bo",)
    with pytest.raises(NotFoundError):
        fight.ticket("Bo")
