import csv
from concurrent.futures import ThreadPoolExecutor

import pytest
from icalendar import Calendar

from dicefight.core.errors import SetupError
from dicefight.files.verify import verify
from dicefight.service.background.scheduler import Scheduler
from dicefight.service.errors import ConflictError, ForbiddenError, NotFoundError
from dicefight.service.fights import fair_dice
from dicefight.service.fights.record import Ticket
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges
from dicefight.service.tournaments import entering, organising, progress, publishing, ratings, running, scheduling
from dicefight.service.tournaments.organising import OPERATOR
from dicefight.service.tournaments.overview import overview
from dicefight.service.tournaments.plans import Availability, BracketPlan, Entry, Plan
from dicefight.service.tournaments.prospects import prospects
from tests.people import character, person
from tests.service.tournaments.events import FOUR, Event, entry


def test_the_quota_holds_for_requests_at_once_and_a_denied_entry_frees_its_room(fights, community):
    ana, plans = person(community, "Ana"), [BracketPlan(rules=each) for each in ("armed", "mounted", "mage")]
    event = organising.create(community, OPERATOR, Plan(name="Midwinter"), plans)

    def enter(name, bracket):
        try:
            return entering.enter(community, ana, event, entry(name, bracket=bracket)).entrant
        except ConflictError:
            return None

    with ThreadPoolExecutor(6) as pool:
        made = list(filter(None, pool.map(enter, "ABCDEF", ["armed", "mounted", "mage"] * 2)))
    assert len({each.bracket_id for each in made}) == len(made) == 2
    free = next(each for each in overview(community, event).brackets if not each.entries).id
    assert enter("G", free) is None
    with pytest.raises(SetupError, match="Give a reason"):
        entering.decide(fights, OPERATOR, made[0].id, "denied")
    entering.decide(fights, OPERATOR, made[0].id, "denied", "a joke character")
    assert ["a joke" in str(overview(community, event, reader)) for reader in (ana, None)] == [True, False]
    assert enter(made[1].name, free)


def test_sign_up_opens_and_closes_and_the_unchecked_are_left_out(fights, community, clock):
    plan = Plan(name="Midwinter", opens=clock() + 100, closes=clock() + 200, check_in=True)
    event, people = organising.create(community, OPERATOR, plan, [BracketPlan(rules="armed")]), []
    for name, ahead in zip("ABCDE", (0, 150, 150, 150, 250), strict=True):
        clock.ahead, account = ahead, person(community, name)
        if ahead == 150:
            people.append(entering.enter(community, account, event, entry(name)).entrant)
        else:
            with pytest.raises(ConflictError, match="not open"):
                entering.enter(community, account, event, entry(name))
    with pytest.raises(ConflictError, match="First approve or deny B, C and D"):
        running.start(fights, OPERATOR, event, "")
    entering.approve_all(community, OPERATOR, event)
    for each in people[:2]:
        entering.check_in(community, each)
    running.start(fights, OPERATOR, event, "", seed="the first snow")
    [bracket] = overview(community, event).brackets
    assert (sorted(bracket.bouts[0].fighters), "the first snow" in bracket.seeding) == (["B", "C"], True)


def test_a_bout_waits_for_both_and_the_announcer_and_its_result_counts_once(fights):
    event = Event(fights)
    with pytest.raises(ConflictError, match="Di to step out"):
        event.begin("R1-1", ["Ana"])
    with pytest.raises(ForbiddenError, match="belongs to a tournament"):
        challenges.decline(fights, event.ticket("R1-1", "Di"))
    running.record(*event.at, "R1-2", "Bo")
    fight, ticket = event.begin("R1-1"), event.ticket("R1-1", "Di")
    moves.play(fights, ticket, "Di", "yield", None)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(progress.collect, [fights] * 4, [fight] * 4))
    final = event.bout("R2-1")
    progress.collect(fights, fight)
    assert (final.fighters, final.status, event.bout("R2-1")) == (["Ana", "Bo"], "ready", final)
    with pytest.raises(ConflictError, match="organiser can correct"):
        moves.play(fights, ticket, "Di", "take-back", None)


def test_both_sides_absent_also_in_the_final(fights):
    event = Event(fights)
    running.record(*event.at, "R1-1", undecided="absent")
    running.record(*event.at, "R1-2", "Cy")
    assert event.bracket.champion == "Cy"
    final = Event(fights, FOUR[:2])
    running.record(*final.at, "R1-1", undecided="absent")
    assert (final.bracket.status, final.bracket.champion) == ("over", None)


def test_a_disqualification_ends_the_live_bout_and_every_later_one(fights):
    event = Event(fights, format="double")
    fight = event.begin("W1-1")
    event.put_out("Ana", "disqualified")
    assert (fights.read(fight).fight.result.winners, event.bout("W1-1").status) == (("Di",), "walkover")
    assert verify(fair_dice.archive_of(fights, fights.read(fight)))
    running.record(*event.at, "W1-2", "Bo")
    assert event.bout("L1-1").outcome == "Cy wins by walkover"


def test_a_withdrawal_and_a_substitute_after_the_start(fights):
    event = Event(fights)
    event.lose("R1-1", "Di")
    event.put_out("Cy")
    earlier = event.bout("R2-1").fight
    event.enter("Ed")
    running.substitute(*event.at, "Ana", "Ed")
    assert [event.bout(key).fighters for key in ("R1-1", "R2-1")] == [["Ana", "Di"], ["Ed", "Bo"]]
    assert fights.read(earlier).status == "declined"
    event.begin("R2-1")
    event.enter("Flo")
    with pytest.raises(ConflictError, match="Ed vs Bo, which has begun"):
        running.substitute(*event.at, "Bo", "Flo")


def test_unplayed_seeds_swap_and_played_bouts_are_untouched(fights):
    event = Event(fights, (*FOUR, "Ed", "Flo"))
    event.lose("R1-2", "Ed")
    played = event.bout("R1-2")
    running.swap(*event.at, "Ana", "Flo")
    assert (event.bout("R1-2"), event.bout("R1-4").fighters, event.bout("R2-1").fighters) == (
        played,
        ["Cy", "Ana"],
        ["Flo", "Di"],
    )
    with pytest.raises(ConflictError, match="Di has had a bout"):
        running.swap(*event.at, "Di", "Bo")


@pytest.mark.parametrize(("format_", "next_bout"), [("single", "R2-1"), ("swiss", "R2-1")])
def test_a_result_is_corrected_until_a_bout_that_depends_on_it_has_begun(fights, format_, next_bout):
    event = Event(fights, format=format_)
    (first, second), (third, _) = (event.bout(key).fighters for key in ("R1-1", "R1-2"))
    running.record(*event.at, "R1-1", first)
    running.record(*event.at, "R1-2", third)
    running.record(*event.at, "R1-1", second)
    assert set(event.bout(next_bout).fighters) == {second, third}
    event.begin(next_bout)
    with pytest.raises(ConflictError, match=f"would change bout {next_bout}, .* which has begun"):
        running.record(*event.at, "R1-1", first)
    assert event.bout("R1-1").winner == second


@pytest.mark.parametrize(("format_", "status"), [("single", "ready"), ("round-robin", "drawn")])
def test_a_draw_is_fought_again_in_an_elimination_and_stands_in_a_league(fights, format_, status):
    event = Event(fights, FOUR[:2], format=format_)
    fight = event.begin("R1-1")
    moves.play(fights, Ticket(fight, 2), "Referee", "end draw | both fall", None)
    Scheduler(fights).do_rounds()
    assert (event.bout("R1-1").status, event.bout("R1-1").fight != fight) == (
        status,
        format_ == "single",
    )


def test_archery_is_one_contest_that_nobody_absent_holds_up(fights):
    event = Event(fights, rules="archery")
    event.put_out("Di")
    fight = event.begin("contest", FOUR[:3])
    assert fights.read(fight).waiting_on == ["Ana", "Bo", "Cy"]
    for name in ("Ana", "Cy"):
        moves.play(fights, event.ticket("contest", name), name, "yield", None)
    Scheduler(fights).do_rounds()
    assert event.bracket.champion == "Bo"


def test_ratings_count_only_bouts_fought_with_the_servers_dice_and_can_seed(fights, community):
    Event(fights, FOUR[:2], table_dice=True).lose("R1-1", "Bo")
    event = Event(fights)
    running.record(*event.at, "R1-2", "Bo")
    event.lose("R1-1", "Ana")
    assert [(each.name, each.bouts) for each in ratings.table(community, "drache-armed")] == [("Di", 1), ("Ana", 1)]
    later = organising.create(community, OPERATOR, Plan(name="Spring"), [BracketPlan(rules="armed")])
    for name in FOUR:
        entering.enter(community, OPERATOR, later, entry(name, player=f"{name}'s player"))
    running.start(fights, OPERATOR, later, "", "rating")
    seeds = {each.name: each.seed for each in overview(community, later).brackets[0].entries}
    assert (seeds["Di"], seeds["Ana"]) == (1, 4)


def test_one_proposes_the_other_confirms_and_it_is_in_their_calendars(fights, community):
    event, other = Event(fights), Event(fights, FOUR[:2])
    ana, bo, di = (event.entered[name].entrant for name in ("Ana", "Bo", "Di"))
    entering.set_availability(community, ana, Availability(zone="America/Chicago", hours=[20, 44]))
    first, second, *_ = scheduling.times_that_suit(community, event.id, "", "R1-1")
    scheduling.set_time(community, OPERATOR, other.id, "", "R1-1", first)
    assert scheduling.times_that_suit(community, event.id, "", "R1-1")[0] == second
    with pytest.raises(ConflictError, match="another bout"):
        scheduling.propose(community, di, "R1-1", first)
    for proposer, agreed in ((ana, None), (ana, None), (di, second)):
        scheduling.propose(community, proposer, "R1-1", second)
        assert event.bout("R1-1").at == agreed
    feeds = [publishing.calendar(overview(community, event.id), str, 0, each.id) for each in (ana, bo)]
    assert [[e.start.timestamp() for e in Calendar.from_ical(feed).events] for feed in feeds] == [[second], []]


def test_a_new_link_shuts_the_old_one_out_of_the_bout(fights):
    event = Event(fights)
    seat = entering.seat_token(fights, event.entered["Ana"].token, event.bout("R1-1").fight)
    entering.new_link(fights, OPERATOR, event.entered["Ana"].entrant.id)
    with pytest.raises(NotFoundError):
        fights.ticket(seat)


def test_a_name_stays_text_in_a_spreadsheet(fights, community):
    event = Event(fights, ("=SUM(A1)", "@Bo", "+1 Cy", "-Di-"))
    rows = list(csv.reader(publishing.export(overview(community, event.id), "csv").splitlines()))
    assert [row[4:6] for row in rows[1:3]] == [["'=SUM(A1)", "'-Di-"], ["'@Bo", "'+1 Cy"]]


def test_a_drawn_bout_that_the_bracket_has_not_heard_of_goes_to_either(fights):
    event = Event(fights, ("Ana", "Bo"))
    fight = event.begin("R1-1")
    referee = Ticket(fight, fights.read(fight).record.holder("Referee"))
    moves.play(fights, referee, "Referee", "end | rain", None)
    assert all(prospects(fights, event.id, "").result(60).win.values())


def test_a_stored_character_whose_name_ends_in_a_full_stop_can_enter(community):
    herald, kim = person(community, "Herald", "organiser"), person(community, "Kim")
    own = character(community, kim, "Bran Jr.")
    event = organising.create(community, herald, Plan(name="Cup"), [BracketPlan(rules="armed")])
    entry = Entry(bracket="", name="Bran Jr.", race="elf", weapon="axe", availability="any")
    assert entering.enter(community, kim, event, entry).entrant.character_id == own.id
