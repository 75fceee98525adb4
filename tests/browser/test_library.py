from playwright.sync_api import expect

from dicefight.rulebooks import rulebook
from dicefight.service import house_rules
from tests.browser.fighting import button, edit
from tests.browser.test_accessibility import serious
from tests.people import person
from tests.web.test_library import LEAF


def test_a_player_finds_a_jutsu_on_a_phone_and_fights_with_it(visitor, community, look):
    many = [{**LEAF[number % 4], "name": f"Art {number}"} for number in range(499)]
    wanted = {"name": "Fuuton: Gale, Greater", "type": "ninjutsu", "element": "wind", "rank": "B", "cp": 4, "damage": 7}
    herald = person(community, "Herald", "admin")
    house_rules.save(community, herald, rulebook("shinobi"), "Leaf", {"jutsu": [*many, wanted]})
    page = visitor("/house-rules", phone=True, dark=True)
    look(page, "sets")
    page.get_by_role("link", name="Weapon chart").click()
    look(page, "ready-set")
    assert serious(page) == []
    page.go_back()
    page.get_by_role("link", name="Leaf").click()
    look(page, "library")
    assert serious(page) == []
    page.get_by_label("Element").select_option("wind")
    page.get_by_label("Rank").select_option("B")
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator(".listing strong")).to_have_text([wanted["name"]])

    page.get_by_role("link", name="Fight with it").click()
    for number, model in enumerate(("genin", "chuunin"), 1):
        sheet = page.get_by_role("group", name=f"Fighter {number}")
        sheet.get_by_role("button", name=model, exact=True).click()
        expect(sheet.get_by_label("Name", exact=True)).not_to_have_value("")
    search = edit(sheet).get_by_role("searchbox")
    search.fill("gale")
    expect(sheet.locator(".picker button")).to_contain_text([wanted["name"], "Grit Gale"], use_inner_text=True)
    look(page, "jutsu-picker")
    button(sheet, "Fuuton").click()
    page.get_by_label("I will run every seat myself").check()
    button(page, "Start the fight").click()
    page.get_by_text("Terms and sheets", exact=True).click()
    expect(page.locator("#extras")).to_contain_text("known jutsu: Fuuton: Gale Greater")
