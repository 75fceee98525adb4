import pytest

from dicefight.core.dice.pasted import pasted_roll
from dicefight.core.story.events import Differed, Roll
from dicefight.core.text.names import find_speaker, has_speaker
from tests.paper import events, play, refusal, status, story

LOG = "[CHAT WINDOW TEXT] [Tue Feb  4 22:11:25] "
NWN = {"Ana": {"str": 16, "dice": [20]}, "Bo": {"dex": 14, "dice": [1, 14]}}
ATTACK = ["Ana: attack | swings her sword high", "Bo: dodge"]


@pytest.mark.parametrize(
    "before", ["", "roll ", f"{LOG}Ana: ", f"{LOG}<c\xff\x01|>Ana</c>: [Talk] <c   >", "[22:11] <Serv> "]
)
@pytest.mark.parametrize(
    ("line", "faces", "modifier"),
    [
        ("Strength Check, Roll 1d20: 14 + Modifier: 3 = Total: 17", (14,), 3),
        ("Dexterity Check, Roll 1d20: 9 + Modifier: -1 = Total: 8", (9,), -1),
        ("Will Save, Roll 1d20: 12 = Total: 12", (12,), 0),
        ("Roll 2d4: 3 + 1 = Total: 4", (3, 1), None),
        ("Ana rolled 1d20: 14  <Total: 14>", (14,), None),
        ("\x02Ana\x02 rolled 1d20: 14  <Total: 14(+3) = 17>", (14,), 3),
        ("Ana rolled 2d6: 1 6  <Total: 7(-2) = 5>", (1, 6), -2),
        ("Heal Check, Roll 1d20: 14 + Modifier: 3 = Total: 17 vs DC:18", (14,), 3),
        ("[?] Tumble Skill Check = D20: 14 + Tumble Modifier ( -3 ) = 11 [?]", (14,), -3),
        ("Ana Stormwind rolls 1d20 (14): TOTAL = 14.", (14,), None),
        ("1d20 (**20**) + 3 - 1 = `22`", (20,), 2),
        ("2d6 (3, 4) = 7", (3, 4), None),
        ("Ana Request: `1d20 + 3` Roll: `[14]` = **17**", (14,), 3),
        ("Ana rolls 1D20+3 and gets [14+3=17]", (14,), 3),
        ("Ana rolls 2D6 and gets [3+3=6]", (3, 3), None),
    ],
)
def test_every_kind_of_line_gives_its_faces(before, line, faces, modifier):
    roll = pasted_roll(before + line)
    assert roll.faces == faces
    assert getattr(roll.claim(), "modifier", None) == modifier


def fought(line, **options):
    return play("nwn", NWN, ATTACK[0], f"Ana: {line}", ATTACK[1], **options)


def test_a_line_that_agrees_with_the_sheet_brings_no_warning():
    played = fought("Strength Check, Roll 1d20: 14 + Modifier: 3 = Total: 17")
    assert not events(played, Differed)
    assert status(played, "Bo")["hits"] == 1


@pytest.mark.parametrize(("counts", "hits", "total"), [(False, 0, 15), (True, 1, 17)])
def test_a_potion_drunk_in_the_game_counts_only_by_the_option(counts, hits, total):
    played = fought("Strength Check, Roll 1d20: 12 + Modifier: 5 = Total: 17", pasted_modifiers=counts)
    assert events(played, Roll)[-2].total == total
    assert status(played, "Bo")["hits"] == hits
    assert f"Warning: Ana's line adds +5, where the sheet gives +3, and +{total - 12} counts." in story(played)


def test_the_wrong_kind_of_roll_is_warned_of():
    told = story(fought("Constitution Check, Roll 1d20: 12 + Modifier: 3 = Total: 15"))
    assert "Warning: Ana's line is “Constitution Check”, where STR is wanted." in told


def test_a_bare_die_keeps_the_sheets_modifier_even_by_the_option():
    assert events(fought("Ana rolled 1d20: 14  <Total: 14>", pasted_modifiers=True), Roll)[-2].total == 17


def test_a_drache_die_takes_no_modifier():
    played = play("drache-armed", {"Ana": [], "Bo": [9]}, "Ana rolled 1d20: 8  <Total: 8(+3) = 11>")
    assert played.summary()["order"] == ["Bo", "Ana"]
    assert events(played, Differed)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Roll 1d20: 14 + Modifier: 3 = Total: 20", "adds up to 17"),
        ("Roll 2d20: 14 = Total: 14", "shows 1 face"),
        ("Roll 2d20: 14 + 2 = Total: 16", "is to roll 1d20"),
        ("Roll 1d6: 4 = Total: 4", "That roll is 1d6"),
        ("Roll 1d20: 25 = Total: 25", "25"),
        ("Bo rolled 1d20: 14  <Total: 14>", "Bo's, and not Ana's"),
        (f"{LOG}Bo Stone: Roll 1d20: 4 = Total: 4", "Bo's, and not Ana's"),
        ("Ana rolled 1d20: 4  <Total: 4(*2) = 8>", "multiplied"),
        ("14 + Modifier: 3 = Total: 17", "one whole line"),
        ("2d20kh1 (4, 18) = 18", "Avrae and Dice Maiden"),
    ],
)
def test_a_line_that_will_not_do_says_why(line, cause):
    assert cause in refusal("nwn", NWN, ATTACK[0], f"Ana: {line}")


def test_a_pasted_line_names_its_own_speaker():
    seats = ["Ana", "Zoë Marsh", "Referee"]
    for line in (f"{LOG}Zoe: Roll 1d20: 4 = Total: 4", "Zoë_Marsh rolled 1d20: 4 <Total: 4>"):
        assert find_speaker(line, seats) == ("Zoë Marsh", line)
    for line in (
        "Will Save, Roll 1d20: 4 = Total: 4",
        f"{LOG}Cy: Roll 1d20: 4 = Total: 4",
        "x rolled 1d4: 4 <Total: 4>",
    ):
        assert not has_speaker(line, seats)
