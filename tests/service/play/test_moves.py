from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from dicefight.core.errors import IllegalMoveError
from dicefight.rulebooks.drache import scoring
from dicefight.service.community import Community
from dicefight.service.context import Fights
from dicefight.service.errors import ConflictError, ForbiddenError
from dicefight.service.play import moves
from dicefight.store import fights as stored
from dicefight.store.upgrade import open_database
from tests.service.bouts import Stored


@pytest.fixture
def duel(fights):
    """Ana is to attack."""
    return Stored(fights, table_dice=True, options={"styles": True}).accepted().say("Ana: roll 15", "Bo: roll 3")


def test_the_same_move_sent_many_times_at_once_counts_once(fights):
    fight = Stored(fights, "drache-archery").accepted()
    key = fight.stored_fight.key("Ana")
    with ThreadPoolExecutor(6) as pool:
        entries = list(pool.map(lambda _: fight.move("Ana", "shoot", key), range(6)))
    assert len({entry.number for entry in entries}) == 1
    assert len(fight.stored_fight.fight.named("Ana").arrows) == 1


def test_two_riders_who_charge_at_the_same_moment_on_two_servers_both_count(fights, database_url):
    with closing(open_database(database_url)) as database, ThreadPoolExecutor(2) as pool:
        servers = {"Ana": fights, "Bo": Fights(Community(database))}
        for _ in range(5):
            fight = Stored(fights, "drache-mounted").accepted()
            sent = [
                (server, fight.ticket(seat), seat, "charge", fight.stored_fight.key(seat))
                for seat, server in servers.items()
            ]
            list(pool.map(lambda move: moves.play(*move), sent))
            assert sum("lance strikes" in line for line in fight.story()) == 1


def test_a_move_made_on_an_old_view_is_turned_down(duel):
    key = duel.stored_fight.key("Ana")
    duel.say("Ana: attack", "Ana: roll 5", "Bo: defend", "Bo: roll 6", "Bo: attack", "Bo: roll 6")
    with pytest.raises(ConflictError, match="moved on"):
        duel.move("Ana", "defend", key)


def test_nobody_moves_for_another_seat(fights, duel):
    with pytest.raises(ForbiddenError):
        moves.play(fights, duel.ticket("Bo"), "Ana", "attack", duel.stored_fight.key("Ana"))
    with pytest.raises(ForbiddenError):
        moves.play(fights, duel.ticket("Referee"), "Ana", "yield", duel.stored_fight.key("Ana"))


@pytest.mark.parametrize("line", ["Ana: roll 20", "Bo: attack"])
def test_a_refused_move_leaves_no_trace(duel, line):
    before = duel.log()
    with pytest.raises(IllegalMoveError):
        duel.say(line)
    assert duel.log() == before


def test_only_the_dice_that_are_asked_can_be_reported(fights, duel):
    with pytest.raises(IllegalMoveError, match="only one"):
        duel.say("Ana: attack", "Ana: roll 20 20")
    with pytest.raises(IllegalMoveError, match="nothing to report"):
        Stored(fights).accepted().say("Ana: roll 20")


def test_a_move_that_is_not_stored_is_never_seen(duel, monkeypatch):
    def fail(*_):
        raise OSError("the disk has gone")

    with monkeypatch.context() as patch:
        patch.setattr(stored, "append", fail)
        with pytest.raises(OSError, match="disk"):
            duel.say("Ana: attack")
    assert duel.stored_fight.awaiting == "Waiting for Ana to attack."


def test_a_rule_fix_leaves_history_alone_and_restarts_the_open_turn_with_its_faces(fights, duel, monkeypatch):
    duel.say("Ana: style aggressive", "Ana: attack", "Ana: roll 9", "Bo: defend", "Bo: roll 11")
    duel.say("Bo: attack", "Bo: roll 4", "Ana: defend", "Ana: roll 17", "Ana: attack", "Ana: roll 13")
    history = duel.story()
    monkeypatch.setitem(scoring.ATTACK_BONUS, "aggressive", 1)
    duel.fights = Fights(fights.community)
    assert duel.story()[:-1] == history
    assert "starts again with the same dice" in duel.story()[-1]
    assert duel.say("Ana: attack").story()[-1] == "Ana rolls attack: [13] +1 aggressive = 14"
    assert duel.stored_fight.fight.named("Ana").points == 1
