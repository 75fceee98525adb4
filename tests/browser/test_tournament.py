from playwright.sync_api import expect

from tests.browser.fighting import button, press, signed_in, type_move


def fill_entry(page, name):
    for label, value in {
        "Character's name": name,
        "Race": "Elf",
        "Weapon": "Spear",
        "When you can play": "evenings",
    }.items():
        page.get_by_label(label).fill(value)


def record(desk, winner):
    form = desk.locator(".bout", has_text=f"{winner} wins").first
    form.get_by_text("Record or schedule").click()
    form.get_by_label("Result").select_option(label=f"{winner} wins")
    with desk.expect_navigation():
        form.get_by_role("button", name="Record", exact=True).click()


def test_five_entrants_from_sign_up_to_champion(visitor, look, community):
    desk = signed_in(visitor, community, "Herald", "organiser", "/tournaments")
    desk.get_by_label("Name").fill("Midwinter Tournament")
    button(desk, "Make the tournament").click()
    expect(desk.get_by_role("heading", level=1)).to_contain_text("desk")
    path, links = desk.url.removesuffix("/desk"), {}
    for name in ("Brannoc", "Ilse", "Sir Bran, the Bold", "Zoë"):
        desk.get_by_role("link", name="Enter someone").click()
        desk.get_by_label("Player").fill(f"{name}'s player")
        fill_entry(desk, name)
        button(desk, "Enter the tournament").click()
        links[name] = desk.locator(".share input").input_value()

    nan = signed_in(visitor, community, "quill", "player", path, phone=True)
    nan.get_by_role("link", name="Sign up").click()
    fill_entry(nan, "Nan")
    nan.get_by_text("Mark the hours").click()
    nan.get_by_role("button", name="19:00").click()
    look(nan, "tournament-sign-up")
    button(nan, "Enter the tournament").click()
    expect(nan.get_by_role("status")).to_contain_text("yet to approve")

    watcher = visitor(path, phone=True, dark=True)
    desk.get_by_role("link", name="Back to the desk").click()
    button(desk, "Approve all").click()
    desk.get_by_text("Seeding: at random").click()
    desk.get_by_label("By hand").fill("\n".join([*links, "Nan"]))
    look(desk, "tournament-desk-before")
    button(desk, "Start the armed bracket").click()

    nan.locator(".chip[name=at]").first.click()
    look(nan, "tournament-entry")
    zoe = visitor(links["Zoë"])
    button(zoe, "Confirm").click()
    expect(nan.locator("#tournament")).to_contain_text("It is set for")
    look(desk, "tournament-desk")
    button(zoe, "Go to your bout").click()
    nan.get_by_role("link", name="Go to your bout").click()
    for page, wait in ((zoe, "Waiting for Nan to step out"), (nan, "Waiting for the announcer's order")):
        press(page, "Step out")
        expect(desk.get_by_role("group", name="Zoë vs Nan")).to_contain_text(wait)
    look(desk, "tournament-desk-ready")
    desk.get_by_role("group", name="Zoë vs Nan").get_by_role("button", name="Give the order").click()
    expect(watcher.locator(".bracket .live")).to_have_count(1)
    look(watcher, "tournament-live")
    type_move(zoe, "yield")
    expect(desk.get_by_role("group", name="Brannoc vs Nan")).to_be_visible()
    zoe.get_by_role("link", name="Your entry").click()
    expect(zoe.get_by_role("status")).to_have_text("You are out.")
    for winner in ("Nan", "Ilse", "Nan"):
        record(desk, winner)
    expect(watcher.locator("#tournament")).to_contain_text("Nan is the champion.")
    watcher.locator(".bracket a").first.click()
    expect(watcher.get_by_role("log")).to_contain_text("Zoë gives up")
    desk.goto(path)
    look(desk, "tournament-over")
    desk.goto("/tournaments")
    expect(desk.get_by_role("listitem").filter(has_text="Nan")).to_contain_text("Midwinter Tournament, armed")
