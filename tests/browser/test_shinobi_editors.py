from playwright.sync_api import expect

from dicefight.rulebooks import rulebook
from dicefight.service import house_rules
from tests.browser.fighting import button, press, send, signed_in, step, story
from tests.service.bouts import Stored


def test_an_organiser_writes_a_rank_and_a_jutsu_with_a_clause(visitor, look, community):
    page = signed_in(visitor, community, "Herald", "organiser", "/house-rules/shinobi", phone=True)
    page.locator("[name=name]").fill("Leaf")
    button(page, "Add to the community's ranks").click()
    for key, value in {"name": "Kage", "taijutsu": "2d6", "critical": "1d12"}.items():
        page.locator(f"[name='options.ranks.0.{key}']").fill(value)
    button(page, "Add to the community's jutsu").click()
    page.locator("[name='options.jutsu.0.name']").fill("Iron Skin")
    page.locator("[name='options.jutsu.0.type']").select_option("ninjutsu")
    page.locator("[name='options.jutsu.0.use']").select_option("passive")
    button(page, "Add to clauses").click()
    page.locator("[name='options.jutsu.0.clauses.0.grants']").fill("dr 1/2/3")
    page.locator("[name='options.jutsu.0.clauses.0.against']").fill("melee")
    look(page, "clause-editor")
    button(page, "Save").click()
    expect(page.get_by_role("listitem").filter(has_text="Leaf")).to_be_visible()
    options = house_rules.named(community, rulebook("shinobi"), "Leaf").options
    assert options["ranks"][0]["name"] == "Kage"
    assert [(each["rank"], each["grants"], each["against"]) for each in options["jutsu"][0]["clauses"]] == [
        (rank, {"dr": step}, ["melee"]) for step, rank in enumerate(("genin", "chuunin", "jounin"), 1)
    ]


def test_a_player_throws_several_needles_and_releases_a_buff(visitor, look, fights):
    known = ["Needle Fan", "Bark Mantle", "Otter Blood", "Knotted Coil"]
    ana = {"name": "Ana", "rank": "chuunin", "hp": 90, "cp": 20, "initiative": 50, "known_jutsu": known}
    fight = Stored(fights, "shinobi", [ana, {"name": "Bo", "rank": "genin", "hp": 90}], {"hiding_contest": True})
    fight.accepted().say("Ana: use Bark Mantle x3", "Bo: pass")
    page = visitor(f"/s/{fight.created.token('Ana')}", phone=True)
    look(page, "shinobi-new-moves")
    press(page, "Release Bark Mantle")
    expect(story(page)).to_contain_text("Ana is no longer under Bark Mantle.")
    step(page, "Attack with…")
    look(page, "shinobi-tools")
    step(page, "Needle Fan")
    page.get_by_label("x3").check()
    look(page, "shinobi-times")
    send(page, "Attack Bo with Needle Fan x3")
    fight.say("Bo: dodge")
    expect(story(page)).to_contain_text("Ana uses Needle Fan, and has 3 left.")
    look(page, "shinobi-strikes")
