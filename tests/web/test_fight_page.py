"""The fight page and its set-up, as a browser without JavaScript has them."""

import html
import re

import pytest

from dicefight.rulebooks import rulebook
from dicefight.rulebooks.nwn.magic.spells import catalogue_names
from dicefight.service import house_rules
from tests.people import character
from tests.service.bouts import Stored
from tests.service.tournaments.events import Event


def tap(page, label, **typed):
    """Presses the button of the moves whose label starts so."""
    found = re.search(rf'<button[^>]* name="(\w+)" value="([^"]*)"[^>]*>\s*(?:<span>)?{re.escape(label)}', page.html)
    assert found, page.text
    return page.send("moves", **{found[1]: html.unescape(found[2])}, **typed)


def seat_page(reader, fight, seat):
    return reader().open(f"/s/{fight.created.token(seat)}")


def test_a_spell_is_cast_in_steps(fights, reader):
    wizard = rulebook("nwn").ready_made["wizard"] | {"name": "Ana", "position": 0}
    fight = Stored(fights, "nwn", [wizard, {"name": "Bo", "position": 30}], table_dice=True).accepted()
    page = seat_page(reader, fight.say("Ana: roll 20", "Bo: roll 1"), "Ana")
    page = tap(tap(page, "Cast…"), "Fireball")
    target = re.search(r'name="([^"]+)" value="([^"]+)" data-says="Bo"', page.html)
    page.send("moves", do="0.0", emote="flings a spark", **{target[1]: html.unescape(target[2])})
    assert fight.log()[-1].text.replace('"', "") == "cast fireball Bo | flings a spark"


def test_a_seats_page_is_small_in_the_largest_fight(fights, reader):
    wizard = rulebook("nwn").ready_made["wizard"] | {"spells": catalogue_names()[:288]}
    fight = Stored(fights, "nwn", [wizard | {"name": f"Mage {n}"} for n in range(24)]).accepted()
    page = seat_page(reader, fight, fight.stored_fight.waiting_on[0])
    assert len(page.html.encode()) < 150_000
    assert len(tap(page, "Cast…").html.encode()) < 150_000


def test_an_exchange_is_one_block_and_what_is_taken_back_is_struck_through(fights, reader):
    fight = Stored(fights, table_dice=True).accepted().say("Ana: roll 9", "Bo: roll 2")
    fight.say("Ana: attack | lunges", "Ana: roll 15", "Bo: defend | parries", "Bo: roll 3")
    page = seat_page(reader, fight, "Bo")
    block = page.html.split('class="passage')[-1]
    assert re.search(r"lunges.*parries.*dice facing.*hits", block, re.S)
    assert "Ana: attack" not in page.text
    fight.say("Bo: attack | slips", "Bo: take-back")
    assert re.search(r"undo.*attack", seat_page(reader, fight, "Ana").text)
    fight.say("Ana: agree")
    assert re.search(r"<del[^>]*>(?:(?!</del>).)*slips", page.reload().html, re.S)


@pytest.mark.parametrize("rules", ["nwn", "shinobi"])
def test_each_player_brings_their_own_sheet(fights, community, reader, rules):
    book, named = rulebook(rules), {f"fighters.{n}.name": name for n, name in enumerate(("Ana", "Bo"))}
    links = reader().open(f"/?rules={rules}").send("sheets", **named, **{f"fighters.{n}-brought": "on" for n in (0, 1)})
    ana, bo = reader("Ana"), reader()
    [first, second] = list(book.ready_made)[:2]
    stored = character(community, ana.account, "Aldric", **{rules: book.ready_made[first] | {"dex": 17}})
    page = ana.open(links.shared[0]).link("Bring ").send("sheets", **{"fighters.0-character": stored.id})
    assert "once everyone has brought a sheet" in page.text
    form = bo.open(links.shared[1]).link("Bring ").send("sheets", model=f"fighters.0 {second}")
    form.send("sheets").send("answer-accept")
    page.reload().send("answer-accept")
    stored_fight = fights.read(links.shared[-1].removeprefix("/f/"))
    assert (stored_fight.status, stored_fight.setup.sheets[0].written()["dex"]) == ("live", 17)
    assert stored_fight.setup.sheets[1].written()["dex"] == book.ready_made[second]["dex"]


def test_a_long_list_of_jutsu_is_referred_to_and_not_drawn(fights, community, reader):
    dm, book = reader("Dee", "organiser"), rulebook("shinobi")
    jutsu = [{"name": f"Art {n}", "kind": "ninjutsu", "damage": "1d6"} for n in range(300)]
    house_rules.save(community, dm.account, book, "Leaf", {"jutsu": jutsu})
    form = dm.open("/?rules=shinobi").send("sheets", saved="Leaf", redraw="on")
    for number in (0, 1):
        form = form.send("sheets", model=f"fighters.{number} {list(book.ready_made)[number]}")
    assert "With the 300 jutsu of the set Leaf" in form.text
    page = form.send("sheets", way__solo="on").send("moves", typed="Referee: end draw | late").link("Rematch")
    assert max(len(form.html), len(page.html)) < 60_000
    again = page.send("sheets")
    fight_id = re.search(r'/f/([\w-]+)"', again.html)[1]
    assert len(fights.read(fight_id).setup.options.jutsu) == 300


def test_a_pasted_link_unfolds_with_a_title_and_a_state(fights, reader):
    fight, event = Stored(fights, visibility="public").accepted(), Event(fights, ("Ana", "Bo"))
    previews = [
        dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', reader().open(path).html))
        for path in (f"/f/{fight.id}", f"/t/{event.id}", f"/s/{fight.created.token('Ana')}")
    ]
    assert previews[0]["title"] == fight.stored_fight.setup.title
    assert "to attack" in previews[0]["description"]
    assert previews[1]["title"]
    assert previews[1]["description"]
    assert previews[2] == {}
