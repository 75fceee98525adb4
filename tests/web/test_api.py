import json

import pytest

from tests.serving import Seats


def test_a_program_fights_a_whole_duel_from_the_offers(client):
    fight = Seats(client, options={"hits": 2}).accepted()
    while (state := fight.state())["status"] == "live":
        [seat] = fight.call(state["waiting_on"][0], method="GET").json()["yours"]
        assert fight.move(seat["seat"], seat["offers"][0]["verb"], seat["key"]).status_code == 200
    assert state["outcome"] == "knockout"
    assert state["fighters"][state["winners"][0]]["points"] >= 2


def test_the_api_describes_itself(client):
    assert "/api/v1/fights/{fight_id}/moves" in client.get("/openapi.json").json()["paths"]
    assert "hits" in client.get("/api/v1/rulebooks").json()[0]["options"]["properties"]


def test_each_refusal_has_its_status_and_kind(client):
    fight, other = Seats(client).accepted(), Seats(client)
    first, second = fight.state()["order"]
    other.path = fight.path
    responses = [
        fight.move(first, "atack"),
        fight.move(second, "attack"),
        fight.move(first, "attack", key=0),
        fight.call(second, "moves", seat=first, move="attack", key=fight.key(first)),
        other.call("Ana", "accept"),
        client.post(f"{fight.path}/moves", json={"move": "attack", "key": 1}),
        client.get("/api/v1/fights/nothing"),
    ]
    assert [(each.status_code, each.json()["kind"]) for each in responses] == [
        (422, "unreadable"),
        (422, "illegal"),
        (409, "conflict"),
        *[(403, "forbidden")] * 3,
        (404, "not-found"),
    ]


@pytest.mark.parametrize("extra", [{"seed": 1}, {"fighters": [{"name": "A", "dice": [20]}, {"name": "B"}]}])
def test_dice_and_seed_are_refused_between_people(client, extra):
    body = {"rules": "drache-armed", "fighters": [{"name": "A"}, {"name": "B"}], **extra}
    assert client.post("/api/v1/fights", json=body).status_code == 422


@pytest.mark.parametrize(("query", "headers"), [({"after": 2}, {}), ({"after": 1}, {"Last-Event-ID": "2"})])
def test_the_stream_catches_up_and_then_follows(client, query, headers):
    fight = Seats(client).accepted()
    last = fight.state()["last_entry"]
    with client.stream("GET", f"{fight.path}/live", params=query, headers=headers) as stream:
        entries = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        assert [next(entries)["number"] for _ in range(3, last + 1)] == list(range(3, last + 1))
        fight.say("Bo: emote | waves")
        assert next(entries)["story"][0]["text"] == "Bo waves"
