import pytest

from dicefight.files.rule_tables import TABLES
from dicefight.rulebooks import rulebook
from dicefight.service import house_rules
from dicefight.service.accounts import characters, credentials
from dicefight.service.tournaments import organising
from dicefight.service.tournaments.plans import BracketPlan, Plan
from tests.files.test_jutsu_posts import CHARTS
from tests.game_files import party_and_monster
from tests.people import person
from tests.web.pages import Visitor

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


def test_a_posted_jutsu_is_previewed_line_by_line_and_reworded(client, community):
    post = "Name) <u>Art</u>\nType) Ninjutsu\nCP Cost) 2\nPvP Effect) 1d6 DMG, slips <past> armour"
    page = Visitor(client, community, "Herald", "organiser").open("/import/tables")
    page = page.send("import", kind="jutsu", into="Reed", text=post)
    assert "1d6 DMG, slips <past> armour 1d6 damage Not understood: slips <past> armour" in page.text
    assert "<past>" not in page.html
    assert "<u>" not in page.html
    [field] = [name for name in page.fields("import") if name.startswith("fix.")]
    assert "nothing was stored" in page.send("import", keep="all", **{field: "2d6 DMG"}).text
    page = page.send("import", **{field: "1d6 DMG, 2 DR Pierce"})
    assert "Not understood" not in page.text
    page.send("import", keep="all")
    [stored] = house_rules.named(community, rulebook("shinobi"), "Reed").options["jutsu"]
    assert (stored["clauses"][0]["grants"], stored.get("note", "")) == ({"pierce": 2}, "")


def test_a_sheets_jutsu_are_reworded_too(client, community):
    post = "Name: Ana\nRank: Kage\nHealth: 9/9\n\nArt\nType: Ninjutsu\nCost: 2\nEffect: stings"
    visitor = Visitor(client, community, "Kim")
    page = visitor.open("/import/sheets?rules=shinobi").send("import", text=post)
    assert "“Kage” is not a usual rank" in page.text
    [field] = [name for name in page.fields("import") if name.startswith("fix.")]
    page.send("import", **{field: "3 DMG"}).send("import", keep="all")
    [ana] = characters.of_account(community, visitor.account.id)
    assert (ana.sheets["shinobi"]["rank"], ana.sheets["shinobi"]["jutsu"][0]["damage"]) == ("Kage", "3")


@pytest.mark.parametrize("kind", CHARTS)
def test_charts_go_in_by_the_api_and_the_page(client, community, kind):
    (text, values), herald = CHARTS[kind], Visitor(client, community, "Herald", "organiser")
    sender(client, community, herald.account)(f"tables/{kind}", text.encode(), into="Sent", keep="all")
    herald.open("/import/tables").send("import", kind=kind, into="Pasted", text=text).send("import", keep="all")
    for name in ("Sent", "Pasted"):
        [row] = house_rules.named(community, rulebook("shinobi"), name).options[TABLES[kind].option]
        assert values.items() <= row.items()


def test_the_api_says_what_each_line_was_taken_to_mean(client):
    post = b"Name) Art\nType) Ninjutsu\nCP Cost) 2\nPvP Effect) 1d6 DMG, hums"
    [row] = client.post("/api/v1/imports/tables/jutsu", content=post).json()["rows"]
    effect = {"original": "PvP Effect) 1d6 DMG, hums", "understood": ["1d6 damage"], "unread": ["hums"]}
    assert row["write_ups"][0]["lines"][-1] == effect
