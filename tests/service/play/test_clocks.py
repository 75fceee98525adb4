from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from dicefight.core.errors import SetupError
from dicefight.files.verify import verify
from dicefight.service.background.scheduler import Scheduler
from dicefight.service.community import Community
from dicefight.service.context import Fights
from dicefight.service.errors import ForbiddenError
from dicefight.service.fights import fair_dice
from dicefight.service.play import moves, timeouts
from dicefight.service.setting_up import seats
from dicefight.store.upgrade import open_database
from tests.service.bouts import Stored


@pytest.fixture
def clock():
    """It stands still, so that a slow machine changes nothing."""

    class Still:
        ahead = 0

        def __call__(self):
            return 1e9 + self.ahead

    return Still()


@pytest.fixture
def wait(fights, clock):
    def with_the_server_up(seconds):
        Scheduler(fights).do_rounds()
        for _ in range(seconds // 5):
            clock.ahead += 5
            Scheduler(fights).do_rounds()

    return with_the_server_up


def timed_out(fight):
    return [line.split()[0] for line in fight.story() if "The clock answers" in line]


def test_a_clock_is_from_a_minute_to_days(fights):
    with pytest.raises(SetupError, match="1 minute to 30 days"):
        Stored(fights, clock=5)


def test_the_attack_and_the_defence_are_made_plainly_and_an_emote_buys_no_time(fights, wait):
    fight = Stored(fights, clock=60).accepted()
    attacker, defender = fight.stored_fight.fight.order
    wait(55)
    fight.say(f"{attacker}: emote | stalls")
    assert timed_out(fight) == []
    wait(65)
    assert timed_out(fight) == [attacker, defender]
    assert {f"{attacker}: attack", f"{defender}: defend"} <= set(fight.story())


def test_three_misses_in_a_row_forfeit_and_the_fight_verifies(fights, wait):
    names = [{"name": name, "rank": "genin", "hp": 9, "dex": dex} for name, dex in (("Ana", 50), ("Bo", 0))]
    fight = Stored(fights, "shinobi", names, clock=60).accepted()
    for answers in (False, False, True, False, False, False):
        fight.say("Ana: pass")
        assert not fight.stored_fight.fight.result
        fight.say("Bo: pass") if answers else wait(60)
    assert (fight.stored_fight.fight.result.outcome, fight.stored_fight.fight.result.winners) == ("forfeit", ("Ana",))
    assert verify(fair_dice.archive_of(fights, fight.stored_fight))


def test_an_optional_answer_is_passed_and_frees_a_standing_order(fights, wait):
    names = [
        {"name": n, "rank": "genin", "hp": 90, "dex": d, "team": t}
        for n, d, t in (("Ana", 50, ""), ("Bo", 0, "x"), ("Cy", 0, "x"))
    ]
    fight = Stored(fights, "shinobi", names, clock=60).accepted()
    moves.leave_orders(fights, fight.ticket("Bo"), "Bo", {"defence": "defend"})
    fight.say("Ana: attack Bo")
    wait(60)
    assert (timed_out(fight), fight.stored_fight.record.clocks.misses) == (["Cy"], {})
    assert "Bo answers by standing order." in fight.story()


def test_table_dice_are_rolled_and_a_request_is_refused(fights, wait):
    fight = Stored(fights, clock=60, table_dice=True).accepted().say("Ana: roll 20")
    wait(30)
    fight.say("Ana: draw")
    wait(60)
    assert fight.story()[-1] == "Bo: refuse"
    wait(25)
    assert timed_out(fight) == ["Bo"]
    wait(5)
    assert any(line.startswith("Bo reports") for line in fight.story())


def test_downtime_does_not_count_and_two_workers_fire_once(fights, database_url, clock, wait):
    fight = Stored(fights, clock=60).accepted()
    wait(30)
    clock.ahead += 86_400
    with closing(open_database(database_url)) as database, ThreadPoolExecutor(2) as pool:
        workers = [Scheduler(fights), Scheduler(Fights(Community(database, clock)))]
        seen = []
        for _ in range(6):
            list(pool.map(Scheduler.do_rounds, workers))
            seen.append(len(timed_out(fight)))
            clock.ahead += 5
    assert seen == [0, 0, 0, 0, 0, 1]


def test_a_pause_takes_every_player_or_the_referee(fights, wait):
    fight = Stored(fights, clock=60).accepted()
    timeouts.pause(fights, fight.ticket("Ana"), True)
    assert not fight.stored_fight.record.clocks.paused
    wait(30)
    timeouts.pause(fights, fight.ticket("Bo"), True)
    wait(100)
    timeouts.pause(fights, fight.ticket("Ana"), False)
    wait(25)
    assert timed_out(fight) == []
    wait(5)
    assert len(timed_out(fight)) == 1
    seats.take(fights, fight.ticket("Referee"))
    timeouts.pause(fights, fight.ticket("Referee"), True)
    with pytest.raises(ForbiddenError, match="only the referee"):
        timeouts.pause(fights, fight.ticket("Bo"), False)
