"""A form does what it shows: once, and never over a change that its sender has not seen."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from dicefight.files.grids.reading import Upload
from dicefight.files.rule_tables import TABLES
from dicefight.rulebooks import rulebook
from dicefight.service import house_rules, imports
from dicefight.service.accounts import accounts, characters
from dicefight.service.tournaments import entering, organising
from dicefight.service.tournaments.overview import overview
from dicefight.service.tournaments.plans import Availability, BracketPlan, Plan
from dicefight.store.schema import receipts
from tests.people import PASSWORD, character
from tests.service.tournaments.events import Event, entry
from tests.serving import Seats

ARMED, SHINOBI = rulebook("drache-armed"), rulebook("shinobi")
GUST = {"name": "Gust", "kind": "ninjutsu", "cp": 5, "damage": "1d6"}
POSTS = [
    "Player: heron\nName: Grukk\nRace: Orc\nAvailability: any\n",
    "Player: vole\nName: Vex\nRace: Elf\nAvailability: any\n",
]


@pytest.fixture
def herald(reader):
    return reader("Herald", "admin")


@pytest.fixture
def cup(community, herald):
    return organising.create(community, herald.account, Plan(name="Cup"), [BracketPlan(rules="armed", format="swiss")])


def entries(community, herald, cup):
    return overview(community, cup, herald.account).brackets[0].entries


@pytest.mark.both_databases
def test_a_form_that_is_sent_several_times_at_once_acts_once(herald, community):
    page = herald.open("/tournaments")
    with ThreadPoolExecutor(4) as pool:
        desks = set(pool.map(lambda _: page.send("new", name="Cup").path, range(4)))
    assert len(desks) == len(organising.latest(community)) == 1
    assert page.send("new", name="Another").path not in desks


def test_a_second_tap_on_sign_up_still_signs_in(reader):
    page = (visitor := reader()).open("/sign-up")
    cookie = visitor.client.cookies["dicefight"]
    page.send("auth", name="Ana", password=PASSWORD)
    visitor.client.cookies = {"dicefight": cookie}  # the first answer never arrived
    assert "Yours" in page.send("auth", name="Ana", password=PASSWORD).text


def test_new_links_outlast_a_reload_and_are_neither_stored_readably_nor_shown_to_others(herald, cup, reader, community):
    reader("Ana")
    thread = "\n".join(f"{each}Weapon: axe\n" for each in POSTS)
    imported = herald.open(f"/t/{cup}/roster").send("import", text=thread).send("import", keep="all")
    assert "Copy all" in imported.text
    renewed = herald.open(f"/t/{cup}/desk").send("new-link", entries(community, herald, cup)[0].id)
    for page, link in (
        (imported, imported.shared[1]),
        (renewed, renewed.shared[0]),
        (reset := herald.open("/admin").send("reset"), reset.shared[0]),
    ):
        assert link in page.reload().shared
        assert reader().open(link).status == 200
        assert reader().open(page.path).status == 404
        with community.database.reading() as connection:
            assert link.rpartition("/")[2] not in str(connection.execute(select(receipts)).all())


def test_a_new_link_for_ones_own_seat_leads_back_to_the_fight(client, reader):
    fight = Seats(client).accepted()
    handed = reader().open(f"/s/{fight.tokens['Ana']}").send("hand-over")
    assert handed.link("Back to the fight").path == handed.shared[0]


def test_adding_a_bracket_never_replaces_one(herald, cup, community):
    refused = herald.open(f"/t/{cup}/desk").send("bracket", bracket__format="double")
    assert "Give the new one another name" in refused.text
    assert refused.fields("bracket")["bracket.format"] == "double"
    assert [each.format for each in overview(community, cup).brackets] == ["swiss"]


def test_saving_a_brackets_format_keeps_its_own_options_and_clock(herald, cup, community):
    organising.save_bracket(community, herald.account, cup, BracketPlan(rules="armed", options={"hits": 3}, clock=90))
    herald.open(f"/t/{cup}/desk").send("bracket-", bracket__format="double")
    plan = overview(community, cup).brackets[0].plan
    assert (plan.format, plan.options, plan.clock) == ("double", {"hits": 3}, 90)


def test_a_new_set_never_replaces_one_and_delete_takes_the_set_that_was_opened(herald, community):
    for name in ("Inn", "Keep"):
        house_rules.save(community, herald.account, ARMED, name, {"hits": 3})
    refused = herald.open("/house-rules/drache-armed").send("sheets", name="inn", options__hits="9")
    assert (refused.status, refused.fields("sheets")["options.hits"]) == (409, "9")
    herald.open("/house-rules/drache-armed?name=Keep").send("delete", name="Inn")
    assert [(each.name, each.options) for each in house_rules.saved(community)] == [("Inn", {"hits": 3})]


def test_an_editor_from_before_an_import_says_what_it_would_erase(herald, community):
    house_rules.save(community, herald.account, SHINOBI, "Leaf", {"jutsu": [GUST]})
    editor = herald.open("/house-rules/shinobi?name=Leaf")
    upload = Upload(b"name,kind,cp,damage\nEmber,ninjutsu,4,1d4")
    imports.table(community, herald.account, TABLES["jutsu"], "Leaf", upload, "all")
    refused = editor.send("sheets", add="options.jutsu").send("sheets", remove="options.jutsu.1")
    refused = refused.send("sheets", options__jutsu__0__cp="6")
    assert "removes Ember" in refused.text
    assert len(house_rules.named(community, SHINOBI, "Leaf").options["jutsu"]) == 2
    refused.send("sheets")
    assert [each["cp"] for each in house_rules.named(community, SHINOBI, "Leaf").options["jutsu"]] == [6]


def test_what_is_cleared_under_the_terms_or_from_a_saved_set_is_gone(client, herald, community, fights):
    models = [model | {"name": name} for model, name in zip(SHINOBI.ready_made.values(), ("Ana", "Bo"), strict=False)]
    for rules, names, options, clearing in (
        ("drache-armed", ("Ana", "Bo"), {"hits": 3}, [{"options__hits": ""}]),
        ("shinobi", models, {"jutsu": [GUST]}, [{"remove": "options.jutsu.0"}, {}]),
    ):
        fight = Seats(client, rules, names, options=options)
        house_rules.save(community, herald.account, rulebook(rules), "Inn", options)
        start = herald.open(f"/?rules={rules}").send(
            "sheets", saved="Inn", fighters__0__name="Ana", fighters__1__name="Bo"
        )
        for number, label in enumerate(list(rulebook(rules).ready_made)[:2]):
            start = start.send("sheets", model=f"fighters.{number} {label}")
        terms = herald.open(f"/s/{fight.tokens['Ana']}/terms")
        for changes in clearing:
            terms, start = terms.send("sheets", **changes), start.send("sheets", **changes)
        for fight_id in (fight.id, start.shared[-1].removeprefix("/f/")):
            assert fights.read(fight_id).setup.options.changed() == {}


def test_a_fill_follows_its_post_and_only_what_was_previewed_is_kept(herald, cup, community):
    preview = herald.open(f"/t/{cup}/roster").send("import", text="\n".join(POSTS))
    grukks, _ = (name for name in preview.fields("import") if name.endswith(".weapon"))
    preview = preview.send("import", **{grukks: "greataxe"})
    changed = preview.send("import", text=POSTS[1], keep="good")
    assert "nothing was stored" in changed.text
    assert "greataxe" not in changed.text
    assert entries(community, herald, cup) == []
    preview.send("import", keep="good")
    assert [(each.name, each.weapon) for each in entries(community, herald, cup)] == [("Grukk", "greataxe")]


def test_the_preview_of_a_sheet_says_what_it_would_erase(herald, community):
    character(community, herald.account, "Aldric", nwn={"str": 16, "dex": 14})
    preview = herald.open("/import/sheets").send("import", text="name,str,con\nAldric,18,12")
    assert "changes str from 16 to 18, removes dex (14) and sets con to 12" in preview.text


def test_refused_settings_keep_what_was_typed_and_name_the_label(herald, cup):
    refused = herald.open(f"/t/{cup}/desk").send("plan", plan__about="By the lake", plan__bout_minutes="5")
    assert "Minutes to allow for a bout is “5”: it must be at least 15." in refused.text
    assert refused.fields("plan")["plan.about"] == "By the lake"


def test_a_message_names_another_field_by_its_label(reader):
    page = reader().open("/?rules=nwn")
    refused = page.send("sheets", fighters__0__name="Ana", fighters__1__name="Bo", fighters__0__spells="own_spells")
    assert "goes under “Spells not in the catalogue”" in refused.text


def test_a_typed_seeding_needs_no_menu(herald, cup, community):
    for name in ("Ana", "Bo", "Cy", "Di"):
        entering.enter(community, herald.account, cup, entry(name, player=name))
    herald.open(f"/t/{cup}/desk").send("start", order="Cy\nAna\nDi\nBo")
    assert [each.seed for each in entries(community, herald, cup)] == [2, 4, 1, 3]


def test_approve_all_approves_nobody_unseen(herald, cup, reader, community):
    entering.enter(community, reader("Ana").account, cup, entry("Aldric"))
    desk = herald.open(f"/t/{cup}/desk")
    entering.enter(community, reader("Bo").account, cup, entry("Brenna"))
    assert desk.send("approve-all").status == 409
    assert {each.status for each in entries(community, herald, cup)} == {"pending"}


def test_an_organiser_sees_an_entrys_sheet_and_edits_it(herald, reader, community):
    cup = organising.create(community, herald.account, Plan(name="Cup"), [BracketPlan(rules="nwn")])
    character(community, (ana := reader("Ana")).account, "Aldric", nwn={"str": 48})
    entering.enter(community, ana.account, cup, entry("Aldric"))
    desk = herald.open(f"/t/{cup}/desk")
    assert "str: 48" in desk.text
    assert "48" not in reader().open(f"/api/v1/tournaments/{cup}").text.partition('"sheet"')[2][:40]
    assert "str: 18" in desk.link("Edit").send("sheets", fighters__0__str="18").text


def test_a_ban_applies_no_role(herald, reader, community):
    reader("Ana")
    herald.open("/admin").send("ban", role="admin")
    assert (accounts.named(community, "Ana").role, accounts.named(community, "Ana").banned) == ("player", True)


def test_an_admin_adds_an_account_while_sign_up_is_closed(herald, reader):
    added = herald.open("/admin").send("settings", sign_up_open="off").send("add", name="Ana")
    assert "Ana" in reader().open(added.shared[0]).send("auth", password=PASSWORD).text


def test_an_entrant_is_told_the_truth_about_times_and_their_place(fights, reader, community):
    event = Event(fights)
    entering.set_availability(community, event.entered["Ana"].entrant, Availability(zone="Asia/Tokyo", hours=[20]))
    event.enter("Ed")
    ana, di, ed = (reader().open(f"/e/{event.entered[name].token}") for name in ("Ana", "Di", "Ed"))
    assert "These suit you. Your opponent has marked no hours" in ana.text
    assert "20:00 JST" in ana.text
    assert "These suit Ana. You have marked no hours" in di.text
    assert "You are a substitute" in ed.text
    di.send("propose", typed_at="2031-01-01T20:00", zone="Europe/Berlin")
    assert "They propose Thu 02 Jan 2031, 04:00 JST" in (proposed := ana.reload()).text
    di.send("propose", typed_at="2031-01-01T21:00")
    assert "no longer the one that is proposed" in proposed.send("confirm").text


def test_someone_whom_the_organiser_enters_is_not_given_the_organisers_zone(herald, cup, community):
    given = {"player": "Kim", "name": "Cy", "race": "elf", "weapon": "axe", "availability": "any", "zone": "Asia/Tokyo"}
    [link] = herald.open(f"/t/{cup}/enter").send("enter", **given).shared
    assert entering.by_link(community, link.removeprefix("/e/")).zone == "UTC"


def test_the_api_takes_a_revision_as_an_option(client, herald, cup, community):
    token = client.post("/api/v1/tokens", json={"name": "Herald", "password": PASSWORD}).json()["token"]
    client.headers["Authorization"] = f"Bearer {token}"
    aldric = f"/api/v1/characters/{characters.create(community, herald.account, 'Aldric').id}"
    house_rules.save(community, herald.account, ARMED, "Inn", {})
    for method, path, body, read in (
        ("PATCH", f"/api/v1/tournaments/{cup}", {"about": "New"}, client.get(f"/api/v1/tournaments/{cup}").json()),
        ("PUT", f"{aldric}/sheets/nwn", {"str": 16}, client.get(aldric).json()),
        (
            "PUT",
            "/api/v1/house-rules/drache-armed",
            {"name": "Inn", "options": {"hits": 3}},
            client.get("/api/v1/house-rules").json()[0],
        ),
    ):
        asked = [{"revision": read["revision"]}, {"revision": read["revision"]}, {}]
        assert [client.request(method, path, json=body, params=each).status_code for each in asked] == [200, 409, 200]


@pytest.mark.parametrize("text", ["-", "%", "|", ":", "  "])
def test_any_search_for_a_character_gives_the_list(reader, text):
    assert reader().client.get("/characters", params={"search": text}).status_code == 200


def test_a_page_that_needs_an_account_leads_to_signing_in_and_back(reader, cup):
    visitor = reader()
    refused = visitor.client.post(f"/t/{cup}/desk", data={"do": "close"})
    assert f'href="/sign-in?next=%2Ft%2F{cup}%2Fdesk"' in refused.text
    signing = visitor.open("/house-rules/nwn?name=Inn")
    assert signing.fields("auth")["next"] == "/house-rules/nwn?name=Inn"


def test_a_wrong_address_is_explained_in_plain_words(reader):
    assert "This address has a wrong “before”: it should be a number." in reader().open("/fights?before=soon").text
