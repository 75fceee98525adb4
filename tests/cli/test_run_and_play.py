import json
import subprocess
import sys
from pathlib import Path

import pytest
from prompt_toolkit.document import Document
from typer.testing import CliRunner

from dicefight.cli.completion import MoveCompleter
from dicefight.cli.main import app
from tests.paper import play

EXAMPLES = Path(__file__).parents[2] / "examples"
ENDINGS = {
    "duel.toml": ["Ana"],
    "joust.yaml": ["Sir Edwy"],
    "archery.json": ["Wren"],
    "mage-duel.toml": [],
    "gate.toml": [],
    "ambush.toml": ["Aldric", "Ilyra"],
}


def dicefight(*words, input=None):
    return CliRunner().invoke(app, list(map(str, words)), input=input, catch_exceptions=False)


def test_every_example_plays_to_its_ending():
    paths = sorted(path for path in EXAMPLES.iterdir() if path.suffix in (".toml", ".yaml", ".json"))
    result = dicefight("run", *paths, "--json")
    winners = [json.loads(line)["winners"] for line in result.output.splitlines()]
    assert (result.exit_code, dict(zip([path.name for path in paths], winners, strict=True))) == (0, ENDINGS)


def test_without_json_it_tells_the_story():
    output = dicefight("run", EXAMPLES / "duel.toml").output
    assert "+3 aggressive" in output
    assert "Ana wins by knockout. (D8)" in output


def test_each_file_gets_its_line_and_any_fault_gives_status_1(tmp_path):
    refused = tmp_path / "refused.json"
    refused.write_text(json.dumps({"rules": "drache-archery", "fighters": [{"name": "A"}], "moves": ["A: charge"]}))
    result = dicefight("run", tmp_path / "absent.toml", refused, EXAMPLES / "duel.toml", "--json")
    lines = [json.loads(line) for line in result.output.splitlines()]
    assert [line["status"] for line in lines] == ["invalid", "waiting", "finished"]
    assert (result.exit_code, lines[1]["refused"]["move"]) == (1, 1)
    assert dicefight("run").exit_code == 2


def test_run_imports_nothing_heavy():
    code = (
        "import sys; from dicefight.cli.main import app;"
        f"app(['run', {str(EXAMPLES / 'duel.toml')!r}, '--json'], standalone_mode=False);"
        "print(sorted({'fastapi', 'sqlalchemy', 'numpy', 'yaml', 'prompt_toolkit'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1] == "[]"


def test_a_whole_fight_at_one_keyboard():
    lines = ["roll 15", "roll 3", "help", "defend", "attack | \x1b[2Jlunges", "roll 12", "defend", "roll 2"]
    result = dicefight("play", "drache-armed", "Ana", "Bo", "--table-dice", "-o", "hits=1", input="\n".join(lines))
    assert "Ana may say: attack [augmented]" in result.output
    assert "Ana cannot say “defend” now" in result.output
    assert "Ana wins by knockout" in result.output
    assert "\x1b[2J" not in result.output


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["play", "drach", "A", "B"], "not a rulebook"),
        (["play", "drache-armed", "A", "B", "C"], "exactly 2"),
        (["play", "drache-armed", "A", "B", "-o", "hits"], "KEY=VALUE"),
        (["serve", "--public-url", "fights.example"], "must look like"),
    ],
)
def test_a_bad_call_names_its_cause(words, cause):
    result = dicefight(*words)
    assert result.exit_code == 1
    assert cause in result.output


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("att", ["attack"]), ("attack a", ["attack augmented"]), ("Bo: y", ["yield"]), ("B", ["Bo: "])],
)
def test_tab_completes_legal_moves(typed, offered):
    completer = MoveCompleter(play("drache-armed", {"Ana": [9], "Bo": [2]}).match, "Ana")
    assert [each.text for each in completer.get_completions(Document(typed), None)] == offered


def test_fighters_can_be_ready_made_or_described_in_place():
    output = dicefight("play", "nwn", "Ana as wizard", "monk", "Orc x2 {hit_limit = 7}", input="quit").output
    assert "Ana: Hits taken 0/3, at 0 ft, 9 spells" in output
    assert "Shen: Hits taken 0/4" in output
    assert "Orc 2: Hits taken 0/7" in output


def test_a_fight_file_is_played_on_from_where_it_stops():
    output = dicefight("play", EXAMPLES / "mage-duel.toml", input="yield").output
    assert "as the other side yields" in output
