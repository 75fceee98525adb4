import hashlib
import hmac
from collections import Counter

import pytest

from dicefight.core.dice.faces import Dice, Seed
from dicefight.core.errors import SetupError
from tests.paper import attempt, play, refusal, status, story, waiting


def test_faces_are_even():
    counts = Counter(Seed("even").face(counter, 20) for counter in range(20_000))
    assert sorted(counts) == list(range(1, 21))
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 43.8  # chi-squared, p = 0.001


def test_a_value_in_the_uneven_top_is_rejected():
    sides = 2**31 + 1  # nearly half of all values are too high

    def value(counter, attempt):
        return int.from_bytes(hmac.new(b"s", f"{counter}\n{attempt}".encode(), hashlib.sha256).digest()[:4])

    counter = next(each for each in range(99) if value(each, 0) >= sides > value(each, 1))
    assert Seed("s").face(counter, sides) == value(counter, 1) + 1


def test_each_new_seed_is_another():
    assert len({Seed.new().secret for _ in range(50)}) == 50


def test_only_the_seeds_dice_move_the_counter():
    dice = Dice(Seed("s"), reported={"Ana": [7]})
    assert [dice.draw("Ana", 20).counter, dice.draw("Ana", 20), dice.draw("Bo", 20).counter] == [None, None, 1]


def test_the_fight_waits_for_table_dice_and_marks_them():
    assert waiting(play("drache-armed", {"Ana": {}, "Bo": {}})) == ["Ana", "Bo"]
    played = play("drache-armed", {"Ana": {}, "Bo": {}}, "Bo: roll 12 5", "Ana: roll 3")
    assert played.summary()["order"] == ["Bo", "Ana"]
    assert status(played, "Bo")["dice_left"] == 1
    assert "Bo reports 12, 5 (table dice)." in story(played)


@pytest.mark.parametrize("face", [0, 21, -3])
def test_an_impossible_face_is_never_clamped(face):
    assert "20" in refusal("drache-armed", {"Ana": {}, "Bo": {}}, f"Ana: roll {face}")
    with pytest.raises(SetupError):
        attempt("drache-armed", {"Ana": [5, face], "Bo": [2]})
