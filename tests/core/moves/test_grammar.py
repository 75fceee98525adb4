import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicefight.core.errors import AmbiguousMoveError, IllegalMoveError, MoveError, UnreadableMoveError
from dicefight.core.moves.grammar import read
from dicefight.core.moves.hints import suggestions
from dicefight.core.moves.offers import Choice, Number, Offer, Option, Section, keyword
from tests.paper import play, refusal, story

TARGETS = Choice(
    "target",
    [Option("Ana"), Option("Anakin"), Option("Éowyn of Rohan"), Option("Bo", "Bo is too far.")],
    most=2,
    fighters=True,
)
JUTSU = Choice("jutsu", [Option("Fire Fang"), Option("Grey-Mist")], least=0, lead="with", bracketed=True)
ATTACK = [Offer("attack", [TARGETS, JUTSU, keyword("defensively"), Number("feet", 0, 30, least=0)])]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("attack Ana", {"target": ("Ana",)}),
        ("ATTACK   anak", {"target": ("Anakin",)}),
        ("attack eow", {"target": ("Éowyn of Rohan",)}),
        ("attack “Éowyn of Rohan”, Ana", {"target": ("Éowyn of Rohan", "Ana")}),
        ("attack defensively Ana 10", {"target": ("Ana",), "defensively": ("defensively",), "feet": ("10",)}),
        ("attack with gray mist Ana", {"target": ("Ana",), "jutsu": ("Grey-Mist",)}),
        ("attack Ana | bites [fire fang]", {"target": ("Ana",), "jutsu": ("Fire Fang",)}),
    ],
)
def test_a_move_is_read_as_people_type_it(text, values):
    assert read(text, ATTACK).values == values


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("attack An", AmbiguousMoveError, "Ana or Anakin"),
        ("attack", AmbiguousMoveError, "needs its target"),
        ("attack Bo", IllegalMoveError, "too far"),
        ("attack Ana 31", IllegalMoveError, "from 0 to 30"),
        ("attack Ana with fire fung", UnreadableMoveError, "Did you mean “Fire Fang”"),
    ],
)
def test_unreadable_ambiguous_and_illegal_moves_are_told_apart(text, kind, cause):
    with pytest.raises(kind, match=cause):
        read(text, ATTACK)


def test_the_emote_is_kept_as_typed():
    assert story(play("drache-armed", {"Ana": [9], "Bo": [2]}, "Ana: attack | A  | <b>: c"))[-1].endswith("A  | <b>: c")


def test_a_refusal_says_why_and_what_may_be_done():
    reason = refusal("drache-armed", {"Ana": [9], "Bo": [2]}, "Ana: atack")
    assert "Did you mean “attack”?" in reason
    assert "Ana may say: attack [augmented]" in reason


def test_completion_follows_the_offers():
    assert [text for text, _ in suggestions([Section("turn", ATTACK)], "attack Ana with f")] == [
        "attack Ana with Fire Fang"
    ]


@given(
    st.text(), st.sampled_from(["", "Ana:", "Ana: attack ", "Ana: roll ", "Referee: set Bo ", "Referee: call Bo dice "])
)
def test_any_text_is_a_move_or_our_own_error(text, start):
    match = play("drache-mage", {"Ana": [9], "Bo": [2]}).match
    before = match.summary()
    try:
        match.say(start + text)
    except MoveError:
        assert match.summary() == before
