"""The rulings that every rulebook shares."""

import pytest

from dicefight.core.story.events import Roll
from dicefight.rulebooks import all_rulebooks
from dicefight.rulebooks.drache.events import ArrowShot
from tests.paper import events, play, refusal, status, story, waiting

every_rulebook = pytest.mark.parametrize("book", all_rulebooks(), ids=lambda book: book.key)
with_scenes = pytest.mark.parametrize(
    "book", [each for each in all_rulebooks() if each.powers.scenes], ids=lambda book: book.key
)
COUNTED = {"nwn": "hits", "shinobi": "cp"}
OPENINGS = {
    "drache-mage": ["Ana: attack fire"],
    "drache-mounted": ["Ana: charge", "Bo: charge"],
    "drache-archery": ["Ana: shoot"],
    "shinobi": ["Ana: attack Bo", "Bo: defend"],
    "nwn": ["Ana: attack Bo | cuts at him", "Bo: defend"],
}


def cast(book, *names):
    """Fighters who go in the order given, and roll low after that."""
    sheet = {"rank": "genin", "hp": 30, "cp": 30} if book.key == "shinobi" else {}
    sheet |= {"con": 20} if book.key == "nwn" else {}
    return {name: sheet | {"dice": [19 - 3 * place, *[2] * 30]} for place, name in enumerate(names or ("Ana", "Bo"))}


def ruled(book, *rulings, names=(), then=()):
    return play(book.key, cast(book, *names), *(f"Referee: {each} | a reason" for each in rulings), *then)


@every_rulebook
def test_a_sign_adds_to_a_value_and_stops_at_its_least(book):
    key = COUNTED.get(book.key, "points")
    assert status(ruled(book, f"set Bo {key} 1", f"set Bo {key} +1"), "Bo")[key] == 2
    assert status(ruled(book, f"set Bo {key} 2", f"set Bo {key} -1"), "Bo")[key] == 1
    assert status(ruled(book, f"set Bo {key} 1", f"set Bo {key} -5"), "Bo")[key] == 0


@every_rulebook
def test_an_effect_is_counted_in_the_rolls_that_it_names_until_it_is_lifted(book):
    roll, opening = book.powers.rolls[0], OPENINGS.get(book.key, ["Ana: attack"])

    def bonuses(*rulings):
        played = ruled(book, *rulings, then=opening)
        if arrows := events(played, ArrowShot):
            return {"high ground": arrows[-1].bonus} if arrows[-1].bonus else {}
        return dict([each for each in events(played, Roll) if each.who == "Ana"][-1].modifiers)

    for effect in (f"effect Ana high ground, +2 to {roll}, 3 rounds", f"effect Ana high ground +2 {roll} 3 rounds"):
        assert bonuses(effect)["high ground"] == 2
    assert "high ground" not in bonuses(effect, "lift Ana high ground")
    for other in book.powers.rolls[1:2]:
        assert "high ground" not in bonuses(f"effect Ana high ground +2 {other}")


@pytest.mark.parametrize("book", [each for each in all_rulebooks() if each.key in ("drache-armed", *COUNTED)])
def test_an_effect_ends_after_its_rounds(book):
    aim = (" Bo", " Ana") if book.powers.scenes else ("", "")
    sheets = cast(book)
    sheets["Bo"]["dice"] = [4, *[4] * 20]
    moves = [f"Ana: attack{aim[0]} | cuts at him", "Bo: defend", f"Bo: attack{aim[1]} | cuts at her", "Ana: defend"] * 3
    played = play(book.key, sheets, "Referee: effect Ana cover +1 2 rounds | a wall", *moves)
    attacks = [each for each in events(played, Roll) if each.who == "Ana" and "attack" in each.purpose]
    assert ["cover" in dict(each.modifiers) for each in attacks] == [True, True, False]


@every_rulebook
def test_a_roll_is_called_from_everyone(book):
    played = ruled(book, "call all 10")
    assert [(each.who, each.dc) for each in events(played, Roll)[-2:]] == [("Ana", 10), ("Bo", 10)]


@every_rulebook
def test_a_fighter_leaves_without_yielding_and_somebody_must_stay(book):
    played = ruled(book, "leave Bo")
    assert played.match.fight.result.winners == ("Ana",)
    assert "yield" not in " ".join(story(played))
    assert "nobody in the fight" in refusal(book.key, cast(book), "Referee: leave Ana Bo | dusk")


@with_scenes
def test_a_place_in_the_order_is_set(book):
    played = ruled(book, "set Cy place 2", "skip", names=("Ana", "Bo", "Cy"))
    assert (played.summary()["order"], waiting(played)) == (["Ana", "Cy", "Bo"], ["Cy"])


@with_scenes
def test_a_fighter_changes_team_and_wins_with_it(book):
    played = ruled(book, "set Ana team red", "set Cy team red", "forfeit Bo", names=("Ana", "Bo", "Cy"))
    assert set(played.match.fight.result.winners) == {"Ana", "Cy"}


@with_scenes
def test_a_value_on_a_sheet_is_set_and_a_bad_one_is_refused(book):
    assert ruled(book, "set Bo dex 16").match.fight.named("Bo").sheet.written()["dex"] == 16
    assert "dex" in refusal(book.key, cast(book), "Referee: set Bo dex 99999 | a typo").lower()


@with_scenes
def test_the_surprised_lose_one_turn(book):
    names = ("Ana", "Bo", "Cy")
    assert waiting(ruled(book, "surprise Ana Bo", names=names)) == ["Cy"]
    assert waiting(ruled(book, "surprise Ana Bo", "skip", names=names)) == ["Ana"]
