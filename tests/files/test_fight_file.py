import json

import pytest

from dicefight.core.errors import SetupError
from dicefight.files.fight_file import play_file, read_fight_file

TOML = """rules = "drache-armed"
moves = ["Zoë: attack | lunges", "No: defend"]
[[fighters]]
name = "Zoë"
dice = [15, 12]
[[fighters]]
name = "No"
dice = [4, 3]
"""
YAML = """rules: drache-armed
fighters:
  - {name: Zoë, dice: [15, 12]}
  - name: No
    dice: [4, 3]
moves:
  - Zoë: attack | lunges
  - "No: defend"
"""
JSON = json.dumps(
    {
        "rules": "drache-armed",
        "moves": ["Zoë: attack | lunges", "No: defend"],
        "fighters": [{"name": "Zoë", "dice": [15, 12]}, {"name": "No", "dice": [4, 3]}],
    },
    ensure_ascii=False,
    indent=1,
)


def summary(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    return play_file(read_fight_file(tmp_path / name)).summary()


@pytest.mark.parametrize(("name", "text"), [("f.toml", TOML), ("f.yml", YAML), ("f.json", JSON), ("f.txt", TOML)])
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("cp1252", "\r")],
)
def test_every_format_and_way_of_saving_reads_the_same(tmp_path, name, text, encoding, line_end):
    read = summary(tmp_path, name, text.replace("\n", line_end).encode(encoding))
    assert read == summary(tmp_path, "clean.toml", TOML.encode())
    assert (read["fighters"]["Zoë"]["points"], read["waiting_on"]) == (1, ["No"])


def test_curly_quotes_read_as_straight_ones(tmp_path):
    curly = TOML.replace(' "', " “").replace('["', "[“").replace('"', "”")
    assert summary(tmp_path, "f.toml", curly.encode()) == summary(tmp_path, "clean.toml", TOML.encode())


def test_a_seed_gives_the_same_dice_on_every_run(tmp_path):
    def order(seed):
        text = f'rules = "drache-armed"\nseed = {seed}\nfighters = [{{name = "A"}}, {{name = "B"}}]'
        return tuple(summary(tmp_path, "f.toml", text.encode())["order"])

    assert [order(seed) for seed in range(9)] == [order(seed) for seed in range(9)]
    assert {order(seed) for seed in range(9)} == {("A", "B"), ("B", "A")}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("f.toml", b"", "empty"),
        ("f.toml", b"rules = ", "not valid TOML"),
        ("f.json", b"[1]", "is a table"),
        ("f.json", b'{"rules": 1, "rules": 2}', "given twice"),
        ("f.json", b"[" * 100_000, "nested"),
        ("f.toml", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        ("f.toml", b'rules = "drache-armd"\nfighters = []', "Did you mean “drache-armed”"),
        ("f.toml", b'rules = "nwn"\nfighter = []', "Did you mean “fighters”"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, name, data, cause):
    with pytest.raises(SetupError, match=cause):
        summary(tmp_path, name, data)
