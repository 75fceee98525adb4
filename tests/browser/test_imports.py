from playwright.sync_api import expect

from tests.browser.fighting import button, edit, signed_in, story, type_move
from tests.files.savers import xlsx
from tests.game_log import DUEL, PARTY
from tests.serving import Seats

THREAD = """[b]Player:[/b] Kim
[b]Name:[/b] Zoë <i>
Race: Elf
Weapon: Spear
Availability: evenings

Count me in!
Name: Brannoc
Race: Dwarf
Weapon: Axe
Availability: weekends
Eyes: grey
"""


def test_a_pasted_thread_is_filled_in_on_the_preview(visitor, look, community):
    page = signed_in(visitor, community, "Herald", "admin", "/tournaments", phone=True)
    page.get_by_label("Name").fill("Midwinter")
    button(page, "Make the tournament").click()
    page.get_by_role("link", name="Import sign-ups").click()
    page.get_by_label("Or paste it").fill(THREAD)
    button(page, "Preview").click()
    expect(page.get_by_text("Ignored: the label “Eyes”.")).to_be_visible()
    look(page, "import-roster")
    page.get_by_label("Player of Brannoc").fill("Lee")
    button(page, "Check again").click()
    button(page, "Enter them").click()
    expect(page.locator(".share input")).to_have_count(2)
    page.goto("/admin/bots")
    look(page, "bots")


def test_a_workbook_of_sheets_goes_into_a_fight(visitor, look):
    page = visitor("/?rules=nwn")
    page.get_by_role("link", name="Import sheets").click()
    book = xlsx([["Name", "Strength", "Feats"], ["Ana", "18 (+4)", "Knockdown"], ["Bo", 12, ""], ["Cy", "+3", ""]])
    page.get_by_label("Choose a file").set_input_files({"name": "party.xlsx", "mimeType": "", "buffer": book})
    button(page, "Preview").click()
    expect(page.get_by_text("2 of 3 sheets in order")).to_be_visible()
    look(page, "import-sheets")
    button(page, "Set up a fight").click()
    edit(page.get_by_role("group", name="Fighter 1"))
    expect(page.locator("[name='fighters.0.str']")).to_have_value("18")
    button(page, "Start the fight").click()
    expect(page.locator(".share").first).to_contain_text("Ana")


def test_a_table_of_spells_goes_into_house_rules(visitor, look, community):
    page = signed_in(visitor, community, "Herald", "organiser", "/import/tables", dark=True)
    page.get_by_label("A table of").select_option("spells")
    page.get_by_label("Into the set").fill("Our server")
    page.get_by_label("Or paste it").fill("Spell\tCircle\tSave\tRange\tHits\nHearth Spark\twizard 1\tReflex\tclose\t1")
    button(page, "Preview").click()
    look(page, "import-table")
    button(page, "Add them to the set").click()
    page.get_by_role("link", name="Our server", exact=True).click()
    expect(page.get_by_role("main")).to_contain_text("earth")


def test_a_referee_confirms_the_games_log_and_a_player_pastes_a_roll(visitor, look, client):
    fight = Seats(client, "nwn", PARTY, arrangement={"table_dice": True}).accepted()
    page, bo = visitor(f"/s/{fight.tokens['Referee']}"), visitor(f"/s/{fight.tokens['Bo']}", phone=True)
    type_move(bo, "Dexterity Check, Roll 1d20: 3 + Modifier: 4 = Total: 7")
    page.get_by_role("link", name="Paste the game's chat log").click()
    page.get_by_label("Lines of the chat log").fill(
        "\n".join(each for each in DUEL.splitlines() if "Total: 5" not in each)
    )
    button(page, "Read the log").click()
    button(page, "Confirm").click()
    button(page, "Confirm").click()
    expect(page.get_by_label("The result")).to_contain_text("Bo rolls dodge")
    look(page, "game-log")
    expect(story(bo)).to_contain_text("adds +4, where the sheet gives +2")
    look(bo, "pasted-roll")


JUTSU = """Name) Raiton: Wasp Wire
Type) Ninjutsu
Rank) D
CP Cost) 4
RP Description) A thread of sparks, as thin as a hair.
PvP Effect) 1d8 DMG, slips past a point of armour

Name) Heron Screen
Type) Ninjutsu
CP Cost) 3
PvP Effect) WIS Block VS Ranged, +1 vs Fire
"""


def test_a_clause_that_was_not_understood_is_reworded_on_a_phone(visitor, look, community):
    page = signed_in(visitor, community, "Herald", "organiser", "/import/tables", phone=True)
    page.get_by_label("Into the set").fill("Our server")
    page.get_by_label("Or paste it").fill(JUTSU)
    button(page, "Preview").click()
    expect(page.locator("mark")).to_have_text("Not understood: slips past a point of armour")
    look(page, "import-jutsu")
    page.get_by_label("PvP Effect of Raiton: Wasp Wire").fill("1d8 DMG, 1 DR Pierce")
    page.get_by_role("button", name="Read it again").first.click()
    expect(page.locator(".write-up").first).to_contain_text("+1 DR pierced")
    expect(page.locator("mark")).to_have_count(0)
    button(page, "Add them to the set").click()
    expect(page.get_by_role("listitem").filter(has_text="Our server")).to_be_visible()
