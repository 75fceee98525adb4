"""An organiser puts things right."""

import csv

import pytest

from dicefight.core.errors import SetupError
from dicefight.files.grids.reading import Upload
from dicefight.files.verify import verify
from dicefight.service import imports
from dicefight.service.errors import ConflictError, NotFoundError, StaleError
from dicefight.service.fights import fair_dice, lobby
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges
from dicefight.service.tournaments import entering, organising, progress, publishing, ratings, running, scheduling
from dicefight.service.tournaments.desk import desk
from dicefight.service.tournaments.organising import OPERATOR
from dicefight.service.tournaments.overview import overview
from dicefight.service.tournaments.plans import BracketPlan, Correction, Plan
from tests.people import character, person
from tests.service.tournaments.events import FOUR, Event, entry

EIGHT = (*FOUR, "Ed", "Flo", "Gus", "Hal")


def test_a_fought_result_that_is_corrected_back_counts_again_for_ratings_and_records(fights, community):
    people = [person(community, name) for name in ("Ana", "Bo")]
    stored = [character(community, each, f"Sir {each.name}") for each in people]
    tournament = organising.create(community, OPERATOR, Plan(name="Cup"), [BracketPlan(rules="armed")])
    for account, own in zip(people, stored, strict=True):
        entering.enter(community, account, tournament, entry(own.name))
    entering.approve_all(community, OPERATOR, tournament)
    running.start(*(at := (fights, OPERATOR, tournament, "")))
    [bout] = overview(community, tournament).brackets[0].bouts
    tickets = [fights.read(bout.fight).ticket_of(each) for each in people]
    for ticket in tickets:
        challenges.accept(fights, ticket)
    running.give_the_order(*at, bout.key)
    moves.play(fights, tickets[1], "Sir Bo", "yield", None)
    progress.collect(fights, bout.fight)

    def standing():
        wins = [lobby.record(community, each, None)[0]["won"] for each in stored]
        return wins, ratings.table(community, "drache-armed"), overview(community, tournament).brackets[0].bouts

    fought = standing()
    assert (fought[0], len(fought[1])) == ([1, 0], 2)
    for put_right in (lambda: running.record(*at, bout.key, "Sir Ana"), lambda: running.clear(*at, bout.key)):
        running.record(*at, bout.key, "Sir Bo")
        assert standing()[:2] == ([0, 1], [])
        put_right()
        assert standing() == fought


def test_a_result_from_before_the_bout_ended_is_refused_even_if_the_bracket_has_yet_to_hear(fights):
    event = Event(fights)
    event.begin("R1-1")
    seen = desk(fights, OPERATOR, event.id)
    moves.play(fights, event.ticket("R1-1", "Di"), "Di", "yield", None)
    for revision in (seen.bout_revision(event.bracket.id, "R1-1"), str(seen.tournament.revision)):
        with pytest.raises(StaleError, match="Ana won"):
            running.record(*event.at, "R1-1", "Di", revision=revision)


@pytest.mark.parametrize("begun", [False, True])
def test_a_cleared_result_leaves_the_bout_as_it_was(fights, begun):
    event = Event(fights)
    running.record(*event.at, "R1-2", "Bo")
    ticket, fight_id = event.ticket("R1-1", "Di"), event.bout("R1-1").fight
    if begun:
        event.begin("R1-1")
    running.record(*event.at, "R1-1", "Di")
    running.clear(*event.at, "R1-1")
    assert (event.bout("R1-1").status, event.bout("R1-1").fight) == ("live" if begun else "ready", fight_id)
    assert event.bout("R2-1").fighters == ["", "Bo"]
    if not begun:
        event.begin("R1-1")
    moves.play(fights, ticket, "Di", "yield", None)
    progress.collect(fights, fight_id)
    assert event.bout("R1-1").outcome == "Ana wins"
    assert verify(fair_dice.archive_of(fights, fights.read(fight_id)))
    with pytest.raises(ConflictError, match="correct it instead"):
        running.clear(*event.at, "R1-1")


@pytest.mark.parametrize("format_", ["single", "double", "round-robin", "swiss"])
@pytest.mark.parametrize("status", ["withdrawn", "disqualified"])
def test_reinstating_someone_undoes_their_walkovers(fights, format_, status):
    event = Event(fights, format=format_)
    before = [(each.key, each.fighters, each.status) for each in event.bracket.bouts]
    event.put_out("Di", status)
    event.put_out("Di", "approved")
    assert [(each.key, each.fighters, each.status) for each in event.bracket.bouts] == before
    key = next(each.key for each in event.bracket.bouts if "Di" in each.fighters)
    event.lose(key, "Di")
    assert event.bout(key).status == "fought"


def test_nobody_is_reinstated_over_a_bout_that_has_begun(fights):
    event = Event(fights)
    event.put_out("Di")
    running.record(*event.at, "R1-2", "Bo")
    event.begin("R2-1")
    with pytest.raises(ConflictError, match="R2-1"):
        event.put_out("Di", "approved")


def test_correcting_a_swiss_result_keeps_the_times_of_those_who_still_meet(fights, clock):
    event = Event(fights, EIGHT, format="swiss")
    for bout in event.bracket.bouts:
        running.record(*event.at, bout.key, bout.fighters[0])

    def times():
        return {frozenset(each.fighters): each.at for each in event.bracket.bouts if each.round == 2}

    for hours, bout in enumerate(event.bracket.bouts[4:], 1):
        scheduling.set_time(fights.community, OPERATOR, event.id, "", bout.key, clock() + 7200 * hours)
    before = times()
    running.record(*event.at, "R1-4", event.bout("R1-4").fighters[1])
    assert 0 < len(before.keys() & times().keys()) < 4
    assert times() == {pair: before.get(pair) for pair in times()}


def test_a_finished_bracket_keeps_its_champion_and_takes_no_entries(fights):
    event = Event(fights, ("Ana", "Bo"))
    event.lose("R1-1", "Bo")
    with pytest.raises(ConflictError, match="is over"):
        entering.withdraw(fights, event.entered["Ana"].entrant)
    assert event.bracket.champion == "Ana"
    upload = Upload(b"Player: Kim\nName: Cy\nRace: elf\nWeapon: axe\nAvailability: any")
    assert "is over" in imports.roster(fights, OPERATOR, event.id, upload, "good").reading.problems[0]
    assert organising.stages(fights.community, organising.latest(fights.community)) == {event.id: "over"}


def test_a_corrected_entry_fights_its_next_bout_as_corrected(fights, clock):
    event = Event(fights)
    scheduling.set_time(fights.community, OPERATOR, event.id, "", "R1-1", at := clock() + 7200)
    entering.correct(fights, OPERATOR, event.entered["Di"].entrant.id, Correction(name="Dido", weapon="spear"))
    bout = event.bout("R1-1")
    assert (bout.fighters, bout.at, fights.read(bout.fight).setup.sheets[1].weapon) == (["Ana", "Dido"], at, "spear")
    with pytest.raises(ConflictError, match="Someone else has entered"):
        entering.correct(fights, OPERATOR, event.entered["Bo"].entrant.id, Correction(name="dido"))
    event.begin("R1-2")
    with pytest.raises(ConflictError, match="is fighting"):
        entering.correct(fights, OPERATOR, event.entered["Bo"].entrant.id, Correction(race="orc"))


def test_importing_a_corrected_post_corrects_its_entry(fights, community):
    tournament = organising.create(community, OPERATOR, Plan(name="Cup"), [BracketPlan(rules="armed")])
    for weapon in ("axe", "spear"):
        upload = Upload(f"Player: Kim\nName: Cy\nRace: elf\nWeapon: {weapon}\nAvailability: any".encode())
        done = imports.roster(fights, OPERATOR, tournament, upload, "all")
    assert (done.reading.rows[0].warnings, done.links) == (["This changes weapon from axe to spear."], {})
    [only] = overview(community, tournament, OPERATOR).brackets[0].entries
    assert only.weapon == only.sheet["weapon"] == "spear"


def test_a_tournament_is_deleted_unless_a_bout_was_fought(fights):
    unfought, fought = Event(fights), Event(fights)
    fight_id = unfought.bout("R1-1").fight
    running.delete(fights, OPERATOR, unfought.id)
    with pytest.raises(NotFoundError):
        overview(fights.community, unfought.id)
    assert fights.read(fight_id).status == "declined"
    fought.begin("R1-2")
    with pytest.raises(ConflictError, match="is kept"):
        running.delete(fights, OPERATOR, fought.id)
    assert [fights.read(fought.bout(key).fight).status for key in ("R1-1", "R1-2")] == ["challenge", "live"]


def test_times_in_the_wrong_order_or_the_past_are_refused(fights, community, clock):
    event = Event(fights)
    with pytest.raises(ConflictError, match="has passed"):
        scheduling.set_time(community, OPERATOR, event.id, "", "R1-1", clock() - 3600)
    with pytest.raises(SetupError, match="cannot close before"):
        organising.amend(community, OPERATOR, event.id, {"opens": "2030-01-02 10:00", "closes": "2030-01-01 10:00"})


def test_every_export_holds_a_swiss_table(fights, community):
    event = Event(fights, ("Ana", "Bo", "Cy"), format="swiss")
    running.record(*event.at, "R1-1", "Ana")
    event.put_out("Bo", "disqualified")
    shown = overview(community, event.id)
    rows = [row for row in csv.DictReader(publishing.export(shown, "csv").splitlines()) if row["title"] == "Standings"]
    figures = [tuple(row[key] for key in ("fighter", "points", "byes", "status")) for row in rows]
    assert figures == [("Ana", "1", "0", ""), ("Cy", "1", "1", ""), ("Bo", "1", "1", "disqualified")]
    for style in ("bbcode", "markdown", "text"):
        post = publishing.export(shown, style).replace("\\", "")
        assert "Points 1, Won 0, Drawn 0, Lost 0, Byes 1, Buchholz 0" in post
        assert "Bo (disqualified)" in post


def test_an_archery_contest_ranks_its_archers_by_their_scores(fights):
    event = Event(fights, rules="archery")
    fight_id = event.begin("contest")
    tickets = {name: event.ticket("contest", name) for name in FOUR}
    while waiting := fights.read(fight_id).waiting_on:
        moves.play(fights, tickets[waiting[0]], waiting[0], "volley", None)
    progress.collect(fights, fight_id)
    points = {each.name: each.points for each in fights.read(fight_id).fight.fighters}
    winner, *others = event.bracket.standings
    assert {each.name: each.score for each in (winner, *others)} == points
    assert winner.name == event.bracket.champion
    assert [each.score for each in others] == sorted((each.score for each in others), reverse=True)
