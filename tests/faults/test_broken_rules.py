"""A rule that raises harms no other fight, and leaves the referee a way on."""

import pytest

from dicefight.rulebooks.drache import duel, offers
from dicefight.service.community import Community
from dicefight.service.context import Fights
from dicefight.service.play import moves
from dicefight.store import fights as stored
from tests.serving import Seats, eventually, serving

pytestmark = [pytest.mark.both_databases, pytest.mark.rule_faults]


def break_for_the_cursed(monkeypatch, module, name, at):
    """`at` is where the fight stands among the function's arguments."""
    sound = getattr(module, name)

    def broken(*given):
        return 1 / 0 if given[at].fighters[0].name == "Cursed" else sound(*given)

    monkeypatch.setattr(module, name, broken)


def refereed(client, name):
    fight = Seats(client, names=(name, "Bo"), arrangement={"table_dice": True}).accepted()
    fight.call("Referee", "take")
    fight.say(f"{name}: roll 15", "Bo: roll 3", f"{name}: attack")
    return fight


def can_be_seen_and_ended(fight):
    assert fight.client.get(f"/s/{fight.tokens['Referee']}").status_code == 200
    fight.say("Referee: end draw | the rules are broken")
    return fight.state()["status"] == "finished"


def test_a_move_that_meets_a_fault_changes_nothing(client, monkeypatch):
    cursed, other = refereed(client, "Cursed"), refereed(client, "Ana")
    break_for_the_cursed(monkeypatch, duel, "judge", 1)
    cursed.say("Cursed: roll 19", "Bo: defend")
    before, reply = cursed.state(), cursed.move("Bo", "roll 2")
    assert (reply.status_code, "by a ruling" in reply.json()["error"], cursed.state()) == (500, True, before)
    other.say("Ana: roll 19", "Bo: defend", "Bo: roll 2")
    assert can_be_seen_and_ended(cursed)


def test_offers_that_cannot_be_worked_out(client, monkeypatch):
    cursed = refereed(client, "Cursed")
    break_for_the_cursed(monkeypatch, offers, "defend", 0)
    cursed.say("Cursed: roll 19")
    assert client.get(f"/s/{cursed.tokens['Bo']}").status_code == 200
    assert can_be_seen_and_ended(cursed)


@pytest.mark.parametrize("mended", [False, True])
def test_an_upgrade_under_which_the_open_turn_cannot_even_begin(fights, client, monkeypatch, mended):
    cursed = refereed(client, "Cursed")
    break_for_the_cursed(monkeypatch, duel, "exchange", 1)
    with serving(Fights(Community(fights.database))) as cursed.client:
        assert "a fault has stopped" in cursed.state()["awaiting"]
        if mended:
            monkeypatch.undo()
            cursed.say("Referee: set Bo points 1 | go on")
            assert cursed.state()["waiting_on"] == ["Cursed"]
        assert can_be_seen_and_ended(cursed)


def test_a_standing_order_that_fails_leaves_the_move_before_it_and_is_not_tried_at_every_round(
    fights, client, monkeypatch
):
    cursed = refereed(client, "Cursed")
    cursed.call("Bo", "standing-orders", method="PUT", orders={"defence": "defend"})
    sound = duel.swing
    monkeypatch.setattr(duel, "swing", lambda *given: 1 / 0 if given[-1] == "defence" else sound(*given))
    cursed.say("Cursed: roll 19")

    def is_put_off():
        with fights.database.reading() as connection:
            return not stored.due_fights(connection, fights.uptime.now())

    eventually(is_put_off)
    assert can_be_seen_and_ended(cursed)


def test_a_move_that_fails_does_not_undo_those_committed_with_it(fights, client):
    one, other = refereed(client, "Ana"), refereed(client, "Cy")

    def play(fight, then):
        with fights.database.writing():
            moves.play(fights, fights.ticket(fight.tokens["Bo"]), "Bo", "yield", None)
            then()

    failing, sound = (
        fights.batches.submit(lambda given=given: play(*given)) for given in ((one, lambda: 1 / 0), (other, int))
    )
    assert (type(failing.exception()), sound.result()) == (ZeroDivisionError, None)
    assert [each.state()["status"] for each in (one, other)] == ["live", "finished"]
