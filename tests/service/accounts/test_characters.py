from dataclasses import replace

import pytest

from dicefight.core.errors import IllegalMoveError, SetupError
from dicefight.rulebooks import rulebook
from dicefight.service import house_rules, rate_limits
from dicefight.service.accounts import characters
from dicefight.service.errors import ForbiddenError, NotFoundError, TooOftenError
from dicefight.service.fights import lobby
from dicefight.service.fights.record import Arrangement
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges, line_ups
from dicefight.service.setting_up.line_ups import LineUp
from tests.people import character, person

ROGUE = {"con": 2, "feats": ["defensive roll"]}
GENIN = {"rank": "genin", "hp": 10}


class Duel:
    """Two accounts' characters, with table dice. Ana has the first turn."""

    def __init__(self, fights, pair, rules="drache-armed", options=None, **others):
        self.fights, self.accounts = fights, {each.name: account for account, each in pair}
        arrangement = Arrangement(table_dice=True, visibility=others.pop("visibility", "public"))
        fighters = [{"character": each.id} for _, each in pair]
        line_up = LineUp(rulebook(rules), fighters, options or {}, arrangement=arrangement, **others)
        self.created = line_ups.challenge(fights, line_up, pair[0][0], "here")
        self.id = self.created.stored_fight.id

    @property
    def stored_fight(self):
        return self.fights.read(self.id)

    def begun(self):
        for account in self.accounts.values():
            challenges.accept(self.fights, self.stored_fight.ticket_of(account), consents=["full_spar"])
        return self.say("Ana: roll 19", "Bo: roll 2")

    def say(self, *lines):
        for seat, text in (line.split(": ") for line in lines):
            moves.play(self.fights, self.stored_fight.ticket_of(self.accounts[seat]), seat, text, None)
        return self

    def conditions(self, seat):
        return self.stored_fight.match.summary()["fighters"][seat]["conditions"]


@pytest.fixture
def pair(community):
    people = [person(community, name) for name in ("ana's player", "bo's player")]
    return [
        (p, character(community, p, name, nwn=ROGUE, shinobi=GENIN))
        for p, name in zip(people, ("Ana", "Bo"), strict=True)
    ]


def test_a_fight_keeps_its_sheet_and_goes_on_the_record(fights, community, pair):
    (ana_player, ana), (bo_player, bo) = pair
    duel = Duel(fights, pair, "shinobi")
    assert [each.standing for each in lobby.own(community, bo_player, "challenges")] == ["challenged"]
    duel.begun()
    characters.save_sheet(community, ana_player, ana.id, rulebook("shinobi"), {**GENIN, "hp": 99})
    assert duel.stored_fight.setup.sheets[0].hp == 10
    assert [len(lobby.own(community, each, "to-move")) for each in (ana_player, bo_player)] == [1, 0]
    assert [each.id for each in lobby.public(community, "live")] == [duel.id]
    duel.say("Bo: yield")
    assert [lobby.record(community, each, None)[0]["won"] for each in (ana, bo)] == [1, 0]
    duel.say("Bo: take-back", "Ana: agree")
    assert lobby.record(community, ana, None)[0]["won"] == 0


def test_the_challenger_gets_no_link_to_play_or_referee_anothers_character(fights, pair):
    created = Duel(fights, pair).created
    for seat in ("Bo", "Referee"):
        with pytest.raises(NotFoundError):
            fights.ticket(created.token(seat))
    solo = LineUp(rulebook("nwn"), [{"character": each.id} for _, each in pair], arrangement=Arrangement(solo=True))
    with pytest.raises(SetupError, match="Bo is someone else's character"):
        line_ups.challenge(fights, solo, pair[0][0], "here")


def test_a_private_fight_is_for_its_players_and_is_listed_to_nobody_else(fights, community, pair):
    duel = Duel(fights, pair, visibility="private").begun()
    assert fights.visible(duel.id, pair[1][0])
    for outsider in (None, person(community, "Cy", "organiser")):
        with pytest.raises(NotFoundError):
            fights.visible(duel.id, outsider)
    assert (lobby.public(community, "live"), lobby.record(community, pair[0][1], None)[1]) == ([], [])


def to_the_brink(fights, pair):
    duel = Duel(fights, pair, "nwn", {"emote_words": 0}).begun()
    limit = duel.stored_fight.fight.named("Bo").sheet.limit
    duel.say(f"Ana: set Bo hits {max(0, limit - 1)} | worn out", "Bo: agree")
    return duel.say("Ana: attack", "Ana: roll 15", "Bo: dodge", "Bo: roll 1")


def test_two_fights_at_once_share_one_defensive_roll_which_is_back_in_a_day(fights, pair, clock):
    first, second = to_the_brink(fights, pair), to_the_brink(fights, pair)
    first.say("Bo: defensive-roll")
    with pytest.raises(IllegalMoveError, match="spent meanwhile"):
        second.say("Bo: defensive-roll")
    clock.ahead += 24 * 3600 - 60
    assert not Duel(fights, pair, "nwn").begun().stored_fight.fight.named("Bo").defensive_roll
    clock.ahead += 120
    assert second.say("Bo: defensive-roll").stored_fight.waiting_on == ["Bo"]


def test_a_take_back_returns_the_defensive_roll(fights, community, pair):
    duel = to_the_brink(fights, pair).say("Bo: defensive-roll")
    assert list(characters.burdens(community, characters.read(community, pair[1][1].id))) == [
        "defensive roll spent (N23)"
    ]
    duel.say("Bo: take-back", "Ana: agree")
    assert characters.burdens(community, characters.read(community, pair[1][1].id)) == {}


def test_a_wound_is_felt_in_a_fight_already_under_way_and_cannot_be_agreed_away(fights, pair, clock):
    other = Duel(fights, pair, "shinobi").begun()
    spar = Duel(fights, pair, "shinobi", {"spar": "full"}).begun()
    spar.say("Ana: attack", "Bo: dodge", "Ana: roll 15", "Bo: roll 1", "Ana: roll 3")
    assert other.say("Ana: pass").conditions("Bo") == ["wounded"]
    assert other.say("Bo: lift Bo wounded | a favour", "Ana: agree", "Bo: pass").conditions("Bo") == ["wounded"]
    clock.ahead += 48 * 3600 + 1
    assert other.say("Ana: pass").conditions("Bo") == []


def test_house_rules_are_an_organisers_and_are_picked_by_name(fights, community, pair):
    book, organiser = rulebook("drache-armed"), person(community, "Cy", "organiser")
    house_rules.save(community, organiser, book, "Inn rules", {"hits": 3})
    for other in (pair[0][0], person(community, "Di", "organiser")):
        with pytest.raises(ForbiddenError):
            house_rules.save(community, other, book, "inn rules", {"hits": 9})
    plain, changed = (
        Duel(fights, pair, options=each, house_rules="inn RULES").stored_fight for each in ({}, {"styles": True})
    )
    assert [(each.setup.options.hits, each.record.house_rules) for each in (plain, changed)] == [
        (3, "Inn rules"),
        (3, ""),
    ]


def test_starting_fights_is_limited(fights, pair, monkeypatch):
    monkeypatch.setattr(rate_limits, "NEW_FIGHTS", replace(rate_limits.NEW_FIGHTS, most=1))
    Duel(fights, pair)
    with pytest.raises(TooOftenError, match="new fights"):
        Duel(fights, pair)
