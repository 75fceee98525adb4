"""From the game's own character files to a finished fight."""

from playwright.sync_api import expect

from tests.browser.fighting import button, edit, press, shared_links, signed_in, story, type_move
from tests.game_files import bic, party_and_monster, utc
from tests.game_log import logged
from tests.serving import Seats

_DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def chosen(*uploads):
    return [{"name": each.name, "mimeType": "", "buffer": each.data} for each in uploads]


def sheet(page, number):
    return page.get_by_role("group", name=f"Fighter {number}")


def check(who, kind, face):
    return f"{who}: {kind}, Roll 1d20: {face} = Total: {face}"


def test_a_dm_drops_three_files_and_referees_the_fight_from_the_log(visitor, look):
    dm = visitor()
    dm.evaluate(_DROP, [(each.name, list(each.data)) for each in party_and_monster()])
    expect(sheet(dm, 1)).to_contain_text("Worn items added STR +4.")
    expect(sheet(dm, 1)).to_contain_text("number 2003")
    expect(edit(sheet(dm, 1)).get_by_label("STR").first).to_have_value("20")
    expect(sheet(dm, 3).get_by_label("Team")).to_have_value("monsters")
    look(dm, "game-files-form")
    dm.get_by_text("Dice and referee").click()
    dm.locator("[name='way.table_dice'][type=checkbox]").check()
    dm.locator("[name='way.referee_server_dice'][type=checkbox]").uncheck()
    button(dm, "Start the fight").click()
    *players, own = shared_links(dm)[:3]
    for link in players:
        press(ilyra := visitor(link, phone=True), "Accept")
    dm.goto(own)
    press(dm, "Begin")

    dm.get_by_role("link", name="Paste the game's chat log").click()
    log = logged(
        check("Ilyra", "Dexterity Check", 19),
        check("Ana Stormwind", "Dexterity Check", 12),
        check("Ogre", "Dexterity Check", 2),
        "Ilyra: *mutters over a handful of sand*",
        check("Ilyra", "Concentration Check", 18),
        "Ana Stormwind: *cuts at the ogre's knee*",
        check("Ana Stormwind", "Strength Check", 15),
        check("Ogre", "Dexterity Check", 3),
        "Ogre: *waits*",
        "Ilyra: *casts magic missile at the ogre*",
        check("Ilyra", "Concentration Check", 17),
        "Ilyra: *spares it*",
    )
    dm.get_by_label("Lines of the chat log").fill(log)
    button(dm, "Read the log").click()
    button(dm, "Confirm").click()
    expect(dm.get_by_role("group")).to_contain_text("No move is sure to fit")
    look(dm, "game-log-pick")
    button(dm, 'Ilyra: cast magic missile "Ogre" defensively').click()
    for result in (
        "Ilyra rolls Concentration",
        "Ana Stormwind rolls attack",
        "Ogre: pass",
        "cast magic missile",
        "Ilyra: spare",
    ):
        expect(dm.locator("form")).to_contain_text(result)
        button(dm, "Confirm").click()
    expect(dm.get_by_role("status")).to_have_text("The fight is over.")
    expect(story(ilyra)).to_contain_text("Ana Stormwind and Ilyra win")
    look(ilyra, "game-files-finished")


def test_a_bad_file_is_named_and_the_form_keeps_what_was_typed(visitor, look):
    page = visitor("/?rules=nwn", phone=True)
    sheet(page, 1).get_by_label("Name", exact=True).first.fill("Typed")
    cut = chosen(bic("Cut"))[0] | {"buffer": bic().data[:200]}
    page.get_by_label("Drop or choose character files").set_input_files([cut, *chosen(bic("Bo"))])
    expect(page.get_by_role("alert")).to_contain_text("“cut.bic”: The file is cut short")
    look(page, "game-files-phone")
    page.get_by_label("Drop or choose character files").set_input_files(chosen(bic("Bo", Str=17)))
    expect(sheet(page, 2)).to_contain_text("17")
    expect(edit(sheet(page, 2)).get_by_label("STR").first).to_have_value("17")
    page.get_by_label("Drop or choose character files").set_input_files(cut | {"buffer": bytes(3_100_000)})
    expect(page.get_by_role("alert")).to_contain_text("too large")
    assert [each.input_value() for each in page.locator("[name$='.name']").all()] == ["Typed", "Bo"]


def test_spells_are_picked_by_search_with_their_effects(visitor, look):
    page = visitor("/?rules=nwn", phone=True)
    search = edit(sheet(page, 1)).get_by_role("searchbox").first
    search.fill("missile storm")
    expect(button(page, "isaac's greater missile storm")).to_contain_text("1 hit")
    look(page, "spell-picker")
    button(page, "isaac's greater missile storm").dblclick()
    for _ in range(2):
        search.fill("Mage Armor")
        search.press("Enter")
        expect(search).to_have_value("")
    expect(page.locator("[name='fighters.0.spells']")).to_have_value("isaac's greater missile storm, mage armour x2")


def test_latecomers_come_from_files_and_a_summon_is_its_casters(visitor, look, client):
    wizard = {"name": "Ana", "spells": "summon creature iii", "position": 20, "initiative": 50}
    fight = Seats(client, "nwn", [wizard, {"name": "Bo"}]).accepted()
    dm, ana = visitor(f"/s/{fight.tokens['Referee']}/latecomer"), visitor(f"/s/{fight.tokens['Ana']}", phone=True)
    type_move(ana, "cast summon creature 3")
    expect(ana.locator("#banner")).to_contain_text("Dire wolf")
    look(ana, "summon")
    dm.get_by_label("Drop or choose character files").set_input_files(chosen(utc("Ogre"), utc("Troll")))
    expect(dm.get_by_role("group", name="Latecomer 2")).to_be_visible()
    look(dm, "latecomers")
    dm.get_by_label("Reason").fill("drawn by the noise")
    dm.get_by_label("Reason").press("Enter")
    press(ana, "Pass")
    for name in ("Ogre", "Troll"):
        expect(story(ana)).to_contain_text(f"{name} joins the fight.")


def test_files_become_characters_and_one_refreshes_a_sheet(visitor, look, community):
    page = signed_in(visitor, community, "Kim", "player", "/characters", dark=True)
    page.get_by_role("link", name="Import sheets").click()
    page.get_by_label("Choose a file").set_input_files(chosen(*party_and_monster()))
    button(page, "Preview").click()
    expect(page.get_by_text("Worn items added STR +4.")).to_be_visible()
    look(page, "game-files-preview")
    button(page, "Keep them").click()
    page.get_by_role("link", name="Ilyra").first.click()
    page.goto(f"{page.url}/sheets/nwn")
    page.get_by_label("Fill it in from a character file").set_input_files(chosen(bic("Ilyra", Cha=21)))
    expect(page.get_by_label("CHA", exact=True)).to_have_value("21")
    button(page, "Save the sheet").click()
    expect(page.get_by_role("main")).to_contain_text("21")
