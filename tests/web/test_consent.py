"""Nobody is bound by what they were not asked, and nobody keeps what they should have lost."""

import json

import pytest

from dicefight.core.errors import MoveError, SetupError
from dicefight.files.verify import verify
from dicefight.rulebooks import rulebook
from dicefight.service.accounts import accounts, admin, credentials
from dicefight.service.fights import fair_dice, forecasts, lobby
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges, line_ups, seats
from dicefight.service.setting_up.line_ups import LineUp
from tests.people import PASSWORD, challenge, person
from tests.service.bouts import Stored


@pytest.mark.parametrize("refereed", [False, True])
def test_a_spared_character_is_not_killed_by_a_take_back(fights, refereed):
    sheets = [{"name": "Ana", "position": 0}, {"name": "Bo", "position": 0, "hit_limit": 1}]
    fight = Stored(fights, "nwn", sheets, {"lethal": True, "emote_words": 0}, table_dice=True)
    if refereed:
        seats.take(fights, fight.ticket("Referee"))
    for name in ("Ana", "Bo"):
        challenges.accept(fights, fight.ticket(name), consents=[each.key for each in fight.stored_fight.setup.consents])
    if refereed:
        challenges.give_the_word(fights, fight.ticket("Referee"))
    fight.say("Ana: roll 20", "Bo: roll 1", "Ana: attack", "Ana: roll 15", "Bo: dodge", "Bo: roll 2", "Ana: spare")
    assert fight.say("Ana: take-back").stored_fight.waiting_on == ["Bo"]
    with pytest.raises(MoveError):
        fight.say("Ana: coup")


def test_players_who_are_out_must_agree_to_a_ruling_and_not_to_a_draw(fights):
    fight = Stored(fights, "nwn", ("Ana", "Bo", "Cy")).accepted().say("Cy: yield", "Ana: end Ana | we agreed")
    assert fight.stored_fight.waiting_on == ["Bo", "Cy"]
    assert fight.say("Cy: refuse", "Ana: draw").stored_fight.waiting_on == ["Bo"]
    assert verify(fair_dice.archive_of(fights, fight.say("Bo: agree").stored_fight))


def test_a_player_who_is_asked_to_admit_a_latecomer_sees_its_sheet_and_team(fights, reader):
    fight = Stored(fights, "nwn", [{"name": "Ana", "team": "red"}, "Bo"]).accepted()
    form = reader().open(f"/s/{fight.created.token('Ana')}/latecomer")
    form.send("sheets", fighters__0__name="Ogre", fighters__0__str="40", fighters__0__team="red", reason="a friend")
    assert (
        "Ogre would join on the team red. The sheet: str 40." in reader().open(f"/s/{fight.created.token('Bo')}").text
    )


def test_an_archer_wins_without_their_team(fights):
    archers = [{"name": "Ana", "team": "red"}, {"name": "Bo", "team": "red"}, {"name": "Cy"}]
    fight = Stored(fights, "drache-archery", archers).accepted().say("Bo: yield", "Cy: yield")
    assert fight.stored_fight.fight.result.winners == ("Ana",)


@pytest.mark.parametrize("by_api", [False, True])
@pytest.mark.parametrize("how", ["ban", "reset"])
def test_an_open_stream_of_a_private_fight_ends_with_the_sign_in(fights, community, reader, how, by_api):
    ana, bo, herald = reader("Ana"), person(community, "Bo"), person(community, "Herald", "admin")
    stored_fight, _ = challenge(fights, (ana.account, bo), visibility="private")
    for each in (ana.account, bo):
        challenges.accept(fights, stored_fight.ticket_of(each))
    path = f"/api/v1/fights/{stored_fight.id}/live" if by_api else f"/f/{stored_fight.id}/live"
    bearer = {"Authorization": f"Bearer {credentials.issue(community, 'api', ana.account.id)}"}
    with ana.client.stream("GET", path, headers=bearer) as response:
        sent = response.iter_text()
        assert "data:" in next(sent)
        if how == "ban":
            admin.change_account(community, herald, "Ana", banned=True)
        else:
            accounts.reset_password(community, admin.reset_token(community, herald, "Ana"), PASSWORD)
        moves.play(fights, stored_fight.ticket_of(bo), "Brenna", "emote | tells a secret", None)
        assert "secret" not in "".join(sent)


@pytest.mark.parametrize("both_are_hers", [False, True])
def test_a_ban_ends_the_players_seat_links_and_challenges(fights, community, reader, both_are_hers):
    ana, bo, herald = person(community, "Ana"), reader("Bo"), person(community, "Herald", "admin")
    stored_fight, (aldric, _) = challenge(fights, (ana, ana if both_are_hers else bo.account))
    token = seats.hand_over(fights, stored_fight.ticket_of(ana), "Aldric")
    assert reader().open(f"/s/{token}").status == 200
    admin.change_account(community, herald, "Ana", banned=True)
    assert reader().open(f"/s/{token}").status == 404
    assert "Challenge" not in bo.open(f"/characters/{aldric.id}").text
    line_up = LineUp(rulebook("drache-armed"), [{"character": aldric.id}, {"name": "Cy"}])
    with pytest.raises(SetupError, match="Ana is banned"):
        line_ups.challenge(fights, line_up, bo.account, "here")


def test_a_hidden_phrase_is_shown_nowhere_but_in_the_archive_that_needs_it(fights, reader, community):
    fight, herald = Stored(fights).accepted(), reader("Herald", "admin")
    fair_dice.add_phrase(fights, fight.ticket("Ana"), "something vile")
    herald.open(f"/f/{fight.id}").send("hide", entry=fight.log()[-1].number)
    fight.say("Bo: yield")
    for path in (
        "/f/{}",
        "/f/{}/dice",
        "/f/{}/post",
        "/f/{}/replay?step=99",
        "/f/{}/file",
        "/api/v1/fights/{}/entries",
    ):
        assert "vile" not in reader().open(path.format(fight.id)).html
    assert verify(json.loads(reader().open(f"/f/{fight.id}/archive").html))


def test_a_declined_challenge_is_shown_to_its_maker(fights, community, reader):
    ana, bo = reader("Ana"), person(community, "Bo")
    stored_fight, _ = challenge(fights, (ana.account, bo))
    challenges.decline(fights, stored_fight.ticket_of(bo))
    assert "Declined this week Aldric vs Brenna" in ana.open("/").text


def test_a_rematch_keeps_the_referee(fights, community, reader):
    ana, bo, dm = reader("Ana"), person(community, "Bo"), person(community, "Dee")
    stored_fight, _ = challenge(fights, (ana.account, bo), referee="Dee")
    again = ana.open(f"/f/{stored_fight.id}/rematch").send("sheets")
    assert fights.read(again.path.removeprefix("/f/")).record.referee.account == dm.id


def test_a_fight_between_ones_own_characters_is_practice(fights, community):
    ana = person(community, "Ana")
    stored_fight, stored = challenge(fights, (ana, ana))
    challenges.accept(fights, ticket := stored_fight.ticket_of(ana))
    moves.play(fights, ticket, "Brenna", "yield", None)
    assert [lobby.record(community, each, ana)[0] for each in stored] == [{"won": 0, "lost": 0, "drawn": 0}] * 2


def test_the_review_charges_no_move_that_was_taken_back_and_links_to_early_ones(fights, reader):
    fight = Stored(fights, table_dice=True).accepted().say("Ana: roll 20", "Bo: roll 1")
    fight.say(
        "Ana: attack augmented", "Ana: take-back", "Bo: agree", "Ana: attack", "Ana: roll 1", "Bo: defend augmented"
    )
    wasted = fight.log()[-1].number
    fight.say(*(f"Ana: emote | waits for the {count}th time" for count in range(120)), "Bo: yield")
    assert [each.entry for each in forecasts.history(fights, fight.stored_fight).result().slips] == [wasted]
    linked = reader().open(f"/f/{fight.id}/odds").link("<bdi>Bo</bdi>: defend augmented")
    assert f'id="entry-{wasted}"' in linked.html
