"""Worked fights. A case is a fight file with a `name`, and in `expect` the summary's keys or a fighter's status.

Unless it says otherwise, no move is refused and every listed die is used. The cases are model-written.
"""

import tomllib
from pathlib import Path

import pytest

from dicefight.core.errors import SetupError
from dicefight.files.fight_file import fight_file, play_file

CASES = [
    case for path in sorted(Path(__file__).parent.glob("*.toml")) for case in tomllib.loads(path.read_text())["case"]
]


def wanted(expect):
    return {key: None if value == "null" else value for key, value in expect.items()}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    paper = {key: value for key, value in case.items() if key not in ("name", "expect")}
    expect = wanted(case["expect"])
    if expect.get("status") == "invalid":
        with pytest.raises(SetupError):
            play_file(fight_file(paper))
        return
    summary = play_file(fight_file(paper)).summary()
    assert summary.get("refused", {}).get("move") == expect.pop("refused", None), summary.get("refused")
    for sheet in paper["fighters"]:
        status = {"dice_left": 0, **wanted(expect.pop(sheet["name"], {}))}
        assert {key: summary["fighters"][sheet["name"]][key] for key in status} == status, sheet["name"]
    assert {key: summary[key] for key in expect} == expect
