from playwright.sync_api import expect

from tests.browser.fighting import button, press, shared_links, story, type_move


def control(page, label):
    return page.locator(f'.control[data-control="{label}"]')


def report(page, *faces):
    for face in faces:
        page.get_by_label("face").fill(str(face))
        press(page, "Roll")


def fill_form(page, rulebook, fighters):
    """Each fighter is a ready-made character's label and a team."""
    page.get_by_label(rulebook).check()
    for number, (model, team) in enumerate(fighters):
        if number >= 2:
            button(page, "Add a fighter").click()
        sheet = page.get_by_role("group", name=f"Fighter {number + 1}")
        sheet.get_by_role("button", name=model, exact=True).click()
        expect(sheet.get_by_label("Name", exact=True).first).not_to_have_value("")
        sheet.get_by_label("Team").first.fill(team)
    page.get_by_text("Dice and referee").click()
    page.locator("[name='way.table_dice'][type=checkbox]").check()


def seat_everyone(visitor, host, count):
    button(host, "Start the fight").click()
    links = shared_links(host)[:count]
    return [visitor(link, phone=number % 2 == 1, dark=number == 1) for number, link in enumerate(links)]


def test_two_against_two_with_a_free_attack_and_a_counterspell(visitor, look):
    host = visitor()
    fill_form(
        host, "Neverwinter Nights", [("wizard", "red"), ("paladin", "blue"), ("cleric", "blue"), ("archer", "red")]
    )
    look(host, "nwn-form")
    wizard, paladin, cleric, archer = pages = seat_everyone(visitor, host, 4)
    for page in pages:
        press(page, "Accept")
    for page, face in zip(pages, (15, 9, 5, 20), strict=True):
        report(page, face)

    control(archer, "Move").get_by_label("position").fill("45")
    press(archer, "Move")
    expect(wizard.locator("figcaption")).to_have_text("Ilyra has Aldric and Maelor in reach.")

    wizard.get_by_text("Cast…").click()
    for name in ("Aldric", "Maelor"):
        control(wizard, "Cast fireball").get_by_label(name).check()
    look(wizard, "nwn-cast")
    press(wizard, "Cast fireball")
    paladin.get_by_label("Emote").fill("cuts at her weaving hands")
    expect(paladin.locator("#banner")).to_contain_text("make a free attack")
    look(paladin, "nwn-free-attack")
    press(paladin, "Attack")
    report(paladin, 2)
    press(wizard, "Defend")
    report(wizard, 18)
    expect(cleric.locator("#banner")).to_contain_text("Maelor to make a free attack")
    press(cleric, "Pass")
    press(cleric, "Counterspell")
    report(cleric, 10)
    expect(story(archer)).to_contain_text("Ilyra's fireball is countered with dispel magic.")
    look(archer, "nwn-countered")


def test_the_form_fills_in_a_known_weapon_and_shows_what_follows(visitor, look):
    page = visitor("/?rules=nwn", phone=True)
    sheet = page.get_by_role("group", name="Fighter 1")
    sheet.get_by_label("Ranged weapon").first.fill("Sling")
    sheet.get_by_label("CON", exact=True).fill("16")
    sheet.get_by_label("CON", exact=True).blur()
    expect(sheet.locator("[data-notes]")).to_contain_text("Falls at hit 5")
    expect(sheet.locator("[name$='.range']")).to_have_value("50")
    expect(sheet.locator("[name$='.ranged_two_handed'][type=checkbox]")).not_to_be_checked()
    look(page, "nwn-form-phone")
    page.goto("/rules/nwn")
    expect(page.get_by_role("row", name="fireball wizard 3")).to_be_visible()


def test_shinobi_teams_with_an_area_attack_a_guard_a_counter_a_stun_and_a_take_back(visitor, look):
    host = visitor()
    fill_form(
        host, "Shinobi DiceFight", [("jounin", ""), ("genin", "leaf"), ("chuunin", "leaf"), ("advanced genin", "leaf")]
    )
    first = host.get_by_role("group", name="Fighter 1")
    first.get_by_label("Start from").select_option("Ember Dart")
    first.get_by_role("button", name="Add to jutsu").click()
    first.locator("summary", has_text="Ember Dart").click()
    first.locator("[name$='jutsu.8.damage']").fill("a lot")
    button(host, "Start the fight").click()
    expect(host.locator(".problems")).to_contain_text("Jutsu “Ember Dart”, Damage is “a lot”")
    look(host, "shinobi-form")
    first.locator("summary", has_text="Ember Dart").click()
    first.locator("[name$='jutsu.8.damage']").fill("1d8")
    raiden, haru, nagisa, tetsu = pages = seat_everyone(visitor, host, 4)
    look(haru, "shinobi-terms")
    for page in pages:
        press(page, "Accept")
    for page, face in zip(pages, (20, 15, 9, 5), strict=True):
        report(page, face)

    raiden.get_by_text("Attack with…").click()
    for name in ("Haru", "Nagisa"):
        control(raiden, "Attack with Kiln Breath").get_by_label(name).check()
    look(raiden, "shinobi-turn")
    press(raiden, "Attack with Kiln Breath")
    expect(button(tetsu, "Guard Haru")).to_be_visible()
    look(tetsu, "shinobi-guard")
    press(tetsu, "Guard Haru")
    press(haru, "Dodge")
    nagisa.get_by_text("Counter with…").click()
    expect(control(nagisa, "Counter with Grit Gale")).to_contain_text("An area jutsu cannot be a counter")
    expect(control(nagisa, "Counter with Mire Grip")).to_contain_text("+5 · 4 CP and the next turn")
    look(nagisa, "shinobi-answer")
    press(nagisa, "Counter with Mire Grip")
    for page, faces in ((raiden, [5]), (nagisa, [2]), (haru, [3]), (tetsu, [18])):
        report(page, *faces)
    type_move(raiden, "roll 4 3")
    expect(story(haru)).to_contain_text("Tetsu takes 5 damage: 7 Kiln Breath −2 DR. 21 HP left.")

    press(haru, "Attack")
    expect(button(raiden, "Dodge")).to_be_visible()
    type_move(haru, "take-back")
    for page in (raiden, nagisa, tetsu):
        press(page, "Agree")
    type_move(haru, "attack with Reed Sweep")
    press(raiden, "Dodge")
    report(haru, 19)
    report(raiden, 1, 2)
    expect(story(tetsu)).to_contain_text("Raiden is stunned (physical, DC 21, 1 round).")
    expect(raiden.locator(".card", has_text="Raiden").first).to_contain_text("DC 20")
    look(raiden, "shinobi-stunned")


def test_on_a_phone_a_refusal_and_then_the_story_come_into_view_and_there_is_a_rematch(visitor, look):
    page = visitor(phone=True)
    fill_form(
        page, "Neverwinter Nights", [("wizard", "red"), ("paladin", "blue"), ("cleric", "red"), ("archer", "blue")]
    )
    page.get_by_label("I will run every seat myself").check()
    button(page, "Start the fight").click()
    for line in (
        "Ilyra: roll 20",
        "Aldric: roll 1",
        "Maelor: roll 3",
        f"{page.locator('.card bdi').last.inner_text()}: roll 5",
    ):
        type_move(page, line)
    expect(control(page, "Approach").get_by_label("target")).to_have_value('"Aldric"')
    look(page, "phone-turn")
    page.get_by_text("Cast…").click()
    button(page, "Cast fireball").click()
    expect(page.locator("#refusal")).to_contain_text("needs its target")
    expect(page.locator("#refusal")).to_be_in_viewport(ratio=0.9)
    expect(page.locator("#refusal")).not_to_contain_text("may say")
    control(page, "Cast fireball").get_by_label("Aldric").check()
    press(page, "Cast fireball")
    expect(story(page)).to_be_in_viewport(ratio=0.9)
    type_move(page, "Referee: end draw | it is late")
    look(page, "phone-over")
    page.get_by_role("link", name="Rematch").click()
    button(page, "Start the fight").click()
    expect(page.locator(".card")).to_have_count(4)
    expect(page.locator(".bill")).to_contain_text("table dice")
