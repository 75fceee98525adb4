"""An open page follows the server, keeps what is half done, and loses what it should."""

import re

import pytest
from playwright.sync_api import expect

from dicefight.service.accounts import accounts, admin
from dicefight.service.fights import fair_dice
from dicefight.service.play import moves
from dicefight.service.tournaments import running
from tests.browser.fighting import button, press, signed_in, story
from tests.people import challenge, person
from tests.service.bouts import Stored
from tests.service.tournaments.events import Event

LONG_NAMES = [f"{title} Wilhelmina von Hohenzollern-Sigmaringen" for title in ("Dame", "Lady", "Maid", "Queen")]


def break_the_connection(page):
    """Answers as a proxy does while the server behind it is down. Gives a function that mends it."""
    page.context.route("**/*", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    page.evaluate("dispatchEvent(new Event('online'))")  # on which the page opens its stream anew
    expect(page.locator("#offline")).to_be_visible()
    return lambda: page.context.unroute("**/*")


def test_a_desk_with_a_touched_field_goes_on_updating_and_keeps_the_field(visitor, fights, community, look):
    event = Event(fights)
    event.begin("R1-1")
    desk = signed_in(visitor, community, "Herald", "admin", f"/t/{event.id}/desk", phone=True)
    for bout in ("Ana vs Di", "Bo vs Cy"):
        desk.get_by_role("group", name=bout).get_by_text("Record or schedule").click()
        desk.get_by_role("group", name=bout).get_by_label("Result").select_option(index=2)
    desk.get_by_text("Settings", exact=True).click()
    desk.get_by_label("About it").fill("By the lake")
    look(desk, "desk-phone")
    moves.play(fights, event.ticket("R1-1", "Di"), "Di", "yield", None)
    expect(desk.get_by_role("group", name="Ana vs Di")).to_have_count(0)
    expect(desk.get_by_label("About it")).to_be_focused()
    expect(desk.get_by_role("group", name="Bo vs Cy").get_by_label("Result")).to_have_value(
        event.bout("R1-2").entrants[1]
    )

    running.swap(*event.at, "Bo", "Cy")
    expect(desk.get_by_role("group", name="Cy vs Bo")).to_be_visible()
    desk.get_by_role("group", name="Cy vs Bo").get_by_role("button", name="Record").click()
    expect(desk.get_by_role("alert")).to_contain_text("Bout R1-2 has changed since you opened it")
    look(desk, "desk-refused-phone")
    event.enter("Ed")
    expect(desk.get_by_text("5 entries")).to_be_visible()
    expect(desk.get_by_role("alert")).to_be_visible()
    assert (event.bout("R1-1").outcome, event.bout("R1-2").status) == ("Ana wins", "ready")


def test_a_double_tap_presses_once(visitor, community):
    page = signed_in(visitor, community, "Herald", "admin", "/tournaments", phone=True)
    page.get_by_label("Name").fill("Cup")
    button(page, "Make the tournament").dblclick()
    button(page, "Close sign-up").dblclick(delay=150)
    expect(button(page, "Open sign-up")).to_be_visible()
    page.go_back()
    page.goto("/tournaments")
    expect(page.get_by_role("link", name="Cup")).to_have_count(1)


def test_a_tournament_page_says_when_it_is_cut_off_and_comes_back(visitor, fights, look):
    event = Event(fights)
    page = visitor(f"/t/{event.id}", phone=True)
    mend = break_the_connection(page)
    look(page, "tournament-offline-phone")
    running.record(*event.at, "R1-1", "Di")
    mend()
    expect(page.locator(".box .winner")).to_have_text("Di")
    expect(page.locator("#offline")).to_be_hidden()


@pytest.mark.parametrize("format_", ["single", "swiss"])
def test_a_large_bracket_uses_the_width_and_says_when_it_goes_on(visitor, fights, look, format_):
    event = Event(fights, [*LONG_NAMES, *(f"Fighter {number}" for number in range(29))], format=format_)
    event.put_out(LONG_NAMES[1], "disqualified")
    wide, phone = visitor(f"/t/{event.id}"), visitor(f"/t/{event.id}", phone=True)
    wide.set_viewport_size({"width": 1280, "height": 800})
    look(wide, f"{format_}-wide")
    look(phone, f"{format_}-phone")
    expect(wide.get_by_text("Scroll sideways")).to_be_hidden()
    expect(phone.get_by_text("Scroll sideways")).to_be_visible(visible=format_ == "single")


def test_what_an_admin_hides_leaves_every_open_page(visitor, fights, community):
    fight, herald = Stored(fights).accepted().say("Ana: emote | says something vile"), person(community, "H", "admin")
    fair_dice.add_phrase(fights, fight.ticket("Bo"), "a vile phrase")
    last = fight.log()[-1].number
    pages = [
        visitor(path)
        for path in (f"/f/{fight.id}", f"/f/{fight.id}?before={last + 1}", f"/s/{fight.created.token('Bo')}")
    ]
    pages[2].get_by_label("Emote").fill("half a thought")
    for number in (last - 1, last):
        admin.hide_emote(fights, herald, fight.id, number)
    for page in pages:
        expect(story(page)).not_to_contain_text("vile")
        expect(story(page).get_by_text("hidden by an admin")).to_have_count(2)
    expect(pages[2].get_by_label("Emote")).to_have_value("half a thought")
    fight.say("Ana: emote | goes on")
    expect(story(pages[0])).to_contain_text("goes on")


def test_a_banned_players_open_page_gives_up_the_private_fight(visitor, fights, community):
    page = signed_in(visitor, community, "Ana", "player", "/")
    people = accounts.named(community, "Ana"), person(community, "Bo")
    page.goto(f"/f/{challenge(fights, people, visibility='private')[0].id}")
    expect(story(page)).to_contain_text("is taken")
    admin.change_account(community, person(community, "Herald", "admin"), "Ana", banned=True)
    expect(page.get_by_role("alert")).to_contain_text("There is no such fight")
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()


def test_the_countdown_starts_afresh_for_a_new_question_and_after_an_outage(visitor, fights):
    fight = Stored(fights, table_dice=True, clock=120).accepted().say("Ana: roll 20", "Bo: roll 1")
    fight.say("Ana: attack", "Ana: roll 5", "Bo: defend")
    page = visitor("/rules")
    page.clock.install()
    page.goto(f"/s/{fight.created.token('Bo')}")
    expect(page.locator("#offline")).to_be_hidden()
    timer, fresh = page.get_by_role("timer"), re.compile("Bo has (2:00|1:[45])")
    expect(timer).to_contain_text(fresh)
    page.wait_for_timeout(500)  # for the stream's first message
    page.clock.fast_forward(60_000)
    expect(timer).to_contain_text(re.compile("Bo has (1:00|0:)"))
    fight.say("Bo: roll 15")
    expect(timer).to_contain_text(fresh)

    mend = break_the_connection(page)
    button(page, "Attack").click()
    expect(page.locator("#refusal")).to_contain_text("cannot be reached")
    page.clock.fast_forward(60_000)
    mend()
    expect(timer).to_contain_text(fresh)
    expect(page.locator("#refusal")).to_be_empty()
    press(page, "Attack")


def test_what_is_typed_before_the_script_has_come_is_kept(visitor, fights):
    fight, page, held = Stored(fights).accepted(), visitor("/rules"), []
    page.route("**/live.js", lambda route: held.append(route))
    page.goto(f"/s/{fight.created.token('Bo')}", wait_until="commit")
    page.get_by_label("Or type a move").fill("yie")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    fight.say("Ana: emote | bows")
    expect(story(page)).to_contain_text("bows")
    expect(page.get_by_label("Or type a move")).to_have_value("yie")


def test_whoever_deletes_a_tournament_is_not_told_that_it_is_missing(visitor, community):
    page = signed_in(visitor, community, "Herald", "admin", "/tournaments")
    page.get_by_label("Name").fill("Cup")
    button(page, "Make the tournament").click()
    page.locator("details:has(#delete) > summary").click()
    held, loaded = [], []
    page.on("request", lambda each: each.is_navigation_request() and each.method == "GET" and loaded.append(each.url))

    def answer_late(route):
        if route.request.method == "POST":
            held.append((route, route.fetch(max_redirects=0)))
        else:
            route.continue_()

    page.route("**/desk", answer_late)
    with page.expect_response(lambda each: each.status == 404):  # the open page has heard that the tournament is gone
        page.locator("#delete button").click(no_wait_after=True)
    page.wait_for_timeout(300)
    [(route, response)] = held
    route.fulfill(response=response)
    expect(page).to_have_url(re.compile("/tournaments$"))
    assert loaded == [page.url]
