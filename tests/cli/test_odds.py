import json
from xml.etree import ElementTree

import pytest

from tests.cli.test_run_and_play import dicefight

DUEL = {"rules": "drache-armed", "fighters": [{"name": "Ana", "dice": [15]}, {"name": "<Bo>", "dice": [4]}]}
NINJA = {"rank": "genin", "hp": 8}
SPAR = {"rules": "shinobi", "fighters": [{"name": "Ana", **NINJA}, {"name": "Bo", **NINJA}]}


@pytest.fixture
def on_file(tmp_path):
    def run(command, fight, *flags):
        (tmp_path / "fight.json").write_text(json.dumps(fight))
        return dicefight(command, tmp_path / "fight.json", *flags)

    return run


def test_exact_odds_name_each_move(on_file):
    found = json.loads(on_file("odds", DUEL, "--json").output)
    assert (found["exact"], [each["move"] for each in found["moves"]]) == (True, ["attack", "attack augmented"])
    assert "Ana 53.23%" in on_file("odds", DUEL).output


def test_estimated_odds_have_an_interval_around_them(on_file):
    found = json.loads(on_file("odds", {**SPAR, "seed": 1}, "--json", "-n", "400").output)
    low, high = found["interval"]["Ana"]
    assert (found["exact"], low < found["win"]["Ana"] < high, 0.08 < high - low < 0.1) == (False, True, True)
    assert "pass" in [each["move"] for each in found["moves"]]


def test_a_seed_gives_the_same_findings_with_any_number_of_workers(on_file):
    runs = [
        on_file("simulate", SPAR, "-n", "600", "--seed", "a", "--json", "--workers", count).output for count in "12"
    ]
    assert runs[0] == runs[1]
    assert json.loads(runs[0])["fights"] == sum(json.loads(runs[0])["lengths"].values()) == 600


def test_a_sheet_is_varied_side_by_side_and_a_stalemate_is_a_draw(on_file):
    walled = {**SPAR, "fighters": [SPAR["fighters"][0] | {"dr": 99}, SPAR["fighters"][1]]}
    found = json.loads(on_file("simulate", walled, "-n", "20", "--vary", "Bo.dr=0,99", "--json").output)["variants"]
    assert [(each["label"], each["win"]["Ana"], each["draws"]) for each in found] == [
        ("Bo.dr=0", 1, 0),
        ("Bo.dr=99", 0, 1),
    ]
    assert "Did you mean “spar”" in on_file("simulate", SPAR, "--vary", "sparr=no,safe").output


def test_the_plot_is_svg_with_names_as_text(on_file, tmp_path):
    output = on_file("simulate", DUEL, "-n", "50", "--vary", "hits=1,3", "--plot", tmp_path / "plot.svg").output
    assert ["hits=1" in output, "<Bo>" in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()] == [True, True]


@pytest.mark.parametrize("rules", ["drache-armed", "nwn", "shinobi"])
def test_one_person_can_play_the_computer(rules):
    output = dicefight(
        "play", rules, "Ana", "--seed", "1", input="attack | swings very hard\ndefend\npass\n" * 150
    ).output
    assert "Computer: attack" in output
    assert " wins " in output
