import pytest

from dicefight.rulebooks import rulebook
from dicefight.service import house_rules
from dicefight.service.accounts import characters, credentials
from dicefight.service.tournaments import organising
from dicefight.service.tournaments.plans import BracketPlan, Plan
from tests.game_files import party_and_monster
from tests.people import person

pytestmark = pytest.mark.both_databases
ROSTER = "Player;Name;Race;Weapon;Bracket;Availability\nKim;Zoë;elf;axe;Joust;any\nLee;Bo;;axe;armed;any\n".encode(
    "cp1252"
)


def sender(client, community, account):
    headers = {"Authorization": f"Bearer {credentials.issue(community, 'api', account.id)}"} if account else {}
    return lambda path, data, **asked: client.post(
        f"/api/v1/imports/{path}", content=data, params=asked, headers=headers
    )


def test_a_roster_is_all_or_nothing_and_goes_in_once(client, community):
    herald = person(community, "Herald", "organiser")
    event = organising.create(
        community, herald, Plan(name="Cup"), [BracketPlan(rules=each) for each in ("armed", "mounted")]
    )
    send, export = (
        sender(client, community, herald),
        lambda: client.get(f"/t/{event}/post?style=roster&save=true").content,
    )
    empty = export()
    for other, refused in ((None, 401), (person(community, "Rival", "organiser"), 403)):
        assert sender(client, community, other)("roster", ROSTER, into=event, keep="good").status_code == refused
    assert [bool(row["problems"]) for row in send("roster", ROSTER, into=event).json()["rows"]] == [False, True]
    assert "Row 3" in send("roster", ROSTER, into=event, keep="all").json()["error"]
    assert export() == empty

    assert list(send("roster", ROSTER, into=event, keep="good").json()["links"]) == ["Zoë (mounted), for Kim"]
    again = send("roster", once := export(), into=event, keep="all").json()
    assert ([row["change"] for row in again["rows"]], again["links"], export()) == (["there already"], {}, once)


def test_sheets_become_characters_and_a_second_import_updates_them(client, community):
    kim = person(community, "Kim")
    send, anyone = sender(client, community, kim), sender(client, community, None)
    assert anyone("sheets/nwn", b"Name: Ana\nSTR: 16").json()["rows"][0]["values"]["str"] == 16
    assert anyone("sheets/nwn", b"Name: Ana\nSTR: 16", keep="all").status_code == 401
    changes = [
        send("sheets/nwn", b"Name: Ana\nSTR: %d" % n, keep="all").json()["rows"][0]["change"] for n in (16, 16, 18)
    ]
    assert changes == ["new", "there already", "changed"]
    assert [each.sheets["nwn"]["str"] for each in characters.of_account(community, kim.id)] == [18]


def test_tables_add_to_a_set_of_house_rules(client, community):
    send, jutsu = (
        sender(client, community, person(community, "Herald", "organiser")),
        b"Jutsu,Type,Damage\nKick,Taijutsu,1d6",
    )
    assert sender(client, community, person(community, "Kim"))("tables/jutsu", jutsu, into="Leaf").status_code == 403
    for kind, data in [("jutsu", jutsu), ("counters", b"Element,Cannot counter\nFire,Water")] * 2:
        assert send(f"tables/{kind}", data, into="Leaf", keep="all").json()["stored"]
    options = house_rules.named(community, rulebook("shinobi"), "Leaf").options
    assert ([each["name"] for each in options["jutsu"]], options["no_counter"]) == (["Kick"], [["fire", "water"]])


def test_the_games_files_are_read_one_by_one_or_together(client):
    files = party_and_monster()
    [alone] = client.post("/api/v1/imports/sheets/nwn", content=files[0].data).json()["rows"]
    assert (alone["values"]["str"], alone["notes"][0].startswith("Worn items added STR +4")) == (20, True)
    together = client.post("/api/v1/imports/sheets/nwn", files=[("file", (each.name, each.data)) for each in files])
    assert [row["values"]["name"] for row in together.json()["rows"]] == ["Ana Stormwind", "Ilyra", "Ogre"]
