"""The pages as plain forms, with no script."""

import re

import pytest

from dicefight.rulebooks import KEYS
from dicefight.service.tournaments import entering, organising, running
from dicefight.service.tournaments.organising import OPERATOR
from dicefight.service.tournaments.overview import overview
from dicefight.service.tournaments.plans import BracketPlan, Entry, Plan
from tests.serving import Seats

FORM = {"rules": "drache-armed", "fighters.0.name": "Ana", "fighters.1.name": "Bo"}


def test_the_form_gives_a_link_for_each_seat_the_referee_and_spectators(client):
    page = client.post("/", data=FORM, follow_redirects=True).text
    assert re.findall(r'readonly value="http://[^/]+/(\w)/', page) == ["s", "s", "s", "f"]
    assert "only on this computer" in page


def test_a_wrong_form_comes_back_filled_in_with_every_problem(client):
    response = client.post("/", data={**FORM, "fighters.1.name": "", "options.hits": "0"})
    assert response.status_code == 422
    assert 'value="Ana"' in response.text
    assert "Fighter 2, Name: this is required" in response.text
    assert "House rules, Hits is “0”: it must be at least 1." in response.text


def test_a_refused_move_keeps_the_emote(client):
    page = client.post("/", data={**FORM, "way.solo": "on"}).headers["location"]
    keys = dict(re.findall(r'name="(key\.\w+)" value="(\d+)"', client.get(page).text))
    response = client.post(f"{page}/move", data={"typed": "dance", "emote": "a long post", **keys})
    assert response.status_code == 422
    assert "“dance” is not a move" in response.text
    assert "a long post</textarea>" in response.text


def test_names_and_emotes_stay_text(client):
    fight = Seats(client, names=['<img src=x onerror="a">', "</title><script>"]).accepted()
    fight.move("</title><script>", "emote | <marquee>{{ 7 * 7 }}")
    for path in (f"/f/{fight.id}", f"/s/{fight.tokens['Referee']}", fight.created["links_url"]):
        assert not re.search("<img src=x|<script>|<marquee>", client.get(path).text)
    assert "&lt;marquee&gt;{{ 7 * 7 }}" in client.get(f"/f/{fight.id}").text


def test_a_link_preview_does_not_take_a_seat(client):
    fight = Seats(client)
    assert client.get(f"/s/{fight.tokens['Referee']}").status_code == 200
    assert fight.story()[1:] == []


def test_spectators_see_no_secret(client, fights):
    fight = Seats(client).accepted()
    seen = "".join(client.get(path).text for path in (f"/f/{fight.id}", fight.path, f"{fight.path}/entries"))
    assert not any(secret in seen for secret in (*fight.tokens.values(), fights.read(fight.id).record.seed.secret))


@pytest.mark.parametrize("key", KEYS)
def test_each_rulebook_has_its_form_and_its_page(client, key):
    assert f'value="{key}" checked' in client.get("/", params={"rules": key}).text
    assert re.search(r'id="[A-Z]1"', client.get(f"/rules/{key}").text)


@pytest.mark.parametrize("path", ["/f/nothing", "/s/nothing", "/links/nothing", "/rules/nothing", "/nothing", "/f/%00"])
def test_a_wrong_address_gets_a_page_that_says_so(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert "That did not work" in response.text


@pytest.mark.parametrize(
    ("kind", "told"), [("single", "You are out."), ("round-robin", "You have no bout to fight now.")]
)
def test_only_an_elimination_puts_an_entrant_out(client, fights, community, kind, told):
    event = organising.create(community, OPERATOR, Plan(name="Cup"), [BracketPlan(rules="armed", format=kind)])
    entries = (
        Entry(bracket="", name=each, player=each, race="elf", weapon="axe", availability="any") for each in "ABCD"
    )
    first, *_ = [entering.enter(community, OPERATOR, event, each) for each in entries]
    running.start(fights, OPERATOR, event, "")
    while True:
        left = [each for each in overview(community, event).brackets[0].bouts if not each.decided]
        if not (own := [each for each in left if "A" in each.fighters]):
            break
        bout = next(each for each in (*own, *left) if each.status == "ready")
        winner = next(each for each in bout.entrants if each != first.entrant.id)
        running.record(fights, OPERATOR, event, "", bout.key, winner)
    assert told in client.get(f"/e/{first.token}").text
