"""A referee's scene: an ambush, hidden numbers, a bestiary, and monsters run by the computer."""

import re

import pytest

from dicefight.service.setting_up import challenges, seats
from dicefight.web.api.routers import ROUTERS as API_ROUTERS
from dicefight.web.pages.routers import ROUTERS
from tests.people import character
from tests.service.bouts import Stored
from tests.serving import eventually

# Numbers that nothing else on a page would hold.
MONSTERS = {
    "shinobi": ({"rank": "jounin", "hp": 7351, "cp": 6173, "str": 87}, r"\b(73[0-5]\d|6173|87)\b"),
    "nwn": ({"str": 87, "con": 93}, r"\b(87|93)\b|[+−]38\b"),
}
HERO = {"shinobi": {"rank": "genin", "hp": 900}, "nwn": {"con": 30}}
in_scenes = pytest.mark.parametrize("rules", MONSTERS)


def ambush(fights, rules, **arrangement):
    sheets = [HERO[rules] | {"name": "Ana"}, MONSTERS[rules][0] | {"name": "Ogre"}]
    fight = Stored(fights, rules, sheets, referee_runs=("Ogre",), surprised=("Ana",), **arrangement)
    seats.take(fights, fight.ticket("Referee"))
    challenges.give_the_word(fights, fight.accepted().ticket("Referee"))
    return fight


def all_that_is_shown(client, fight, seat):
    """The text of every route that reads a fight, as that seat gets it."""
    token, shown = fight.created.token(seat), {}
    for route in (each for router in (*ROUTERS, *API_ROUTERS) for each in router.routes if "GET" in each.methods):
        if re.search("{fight_id}|^/s/{token}", route.path) and not route.path.endswith(("/live", "/events")):
            path = re.sub(r"{\w+}", "1", route.path.replace("{fight_id}", fight.id).replace("{token}", token))
            headers = {"Authorization": f"Bearer {token}"} if "/api/" in path else {}
            shown[route.path] = re.sub(r"<svg.*?</svg>", "", client.get(path, headers=headers).text, flags=re.S)
    return {path: re.sub(r"[\w-]{12,}|\d+\.\d+", "", text) for path, text in shown.items()}


@in_scenes
def test_hidden_numbers_reach_the_players_by_no_route_until_the_end(fights, client, rules):
    fight, secret = ambush(fights, rules, hidden=("Ogre",)), re.compile(MONSTERS[rules][1])
    assert fight.stored_fight.waiting_on == ["Ogre"]
    fight.say("Referee: set Ogre str 87 | a potion", "Ogre: attack Ana | swings its club", "Ana: defend")

    def telling(seat):
        return [path for path, text in all_that_is_shown(client, fight, seat).items() if secret.search(text)]

    assert telling("Ana") == []
    assert "/s/{token}" in telling("Referee")
    fight.say("Referee: end draw | dawn")
    assert "/f/{fight_id}" in telling("Ana")


@in_scenes
def test_a_ruling_from_a_monsters_seat_is_the_referees(fights, rules):
    fight = ambush(fights, rules)
    assert fight.move("Ogre", "effect Ana shaken -1 | the roar").seat == "Referee"


@in_scenes
def test_a_monster_is_handed_to_the_computer_and_taken_back(fights, client, rules):
    fight = ambush(fights, rules).say("Referee: set Ogre run-by computer | busy")
    assert fight.stored_fight.is_the_computers("Ogre")
    eventually(lambda: any(entry.seat == "Ogre" for entry in fight.log()))
    assert not fight.say("Referee: set Ogre run-by referee | back").stored_fight.is_the_computers("Ogre")


@in_scenes
def test_a_latecomer_comes_from_a_bestiary_that_players_cannot_read(fights, community, reader, rules):
    dm, player, fight = reader("Dee"), reader("Pat"), ambush(fights, rules)
    troll = character(community, dm.account, "Troll", **{rules: MONSTERS[rules][0]})
    dm.open(f"/characters/{troll.id}").send("name", private="on")
    assert "Troll" not in player.open("/characters").text
    assert player.open(f"/characters/{troll.id}").status == 404
    page = dm.open(f"/s/{fight.created.token('Referee')}/latecomer")
    page.send("sheets", **{"fighters.0-character": troll.id, "fighters.0-hidden": "on", "reason": "from the cave"})
    fight.say("Referee: skip | it arrives")
    assert fight.stored_fight.fight.named("Troll").sheet.written()["str"] == 87
    assert "Troll" in fight.stored_fight.veiled
