import json

import pytest

from dicefight.rulebooks import rulebook
from dicefight.service import house_rules
from tests.cli.test_run_and_play import dicefight
from tests.people import person


def written(tmp_path, **document):
    (path := tmp_path / "fight.json").write_text(json.dumps(document))
    return path


@pytest.mark.parametrize("command", [["run"], ["play"], ["odds", "-n", "2"], ["simulate", "-n", "2", "--workers", "1"]])
def test_a_ready_set_needs_no_database(tmp_path, command):
    fighters = [{"name": name, "rank": "genin", "hp": 5, "weapon": "katana"} for name in ("Ana", "Bo")]
    file = written(tmp_path, rules="shinobi", fighters=fighters, seed="a")
    assert dicefight(*command, file, "--house-rules", "weapon chart", input="").exit_code == 0
    misspelt = dicefight(*command, file, "--house-rules", "Weapon chat", input="")
    assert misspelt.exit_code == 1
    assert "Did you mean “Weapon chart”?" in misspelt.output
    assert list(tmp_path.iterdir()) == [file]


def test_a_commands_own_options_are_laid_over_a_saved_set(tmp_path, community):
    house_rules.save(community, person(community, "Herald", "admin"), rulebook("drache-armed"), "Inn", {"hits": 3})
    for own, shown in (([], "0/3"), (["-o", "hits=5"], "0/5")):
        assert shown in dicefight("play", "drache-armed", "Ana", "Bo", "--house-rules", "Inn", *own, input="").output
    for own, shown in (({}, "0/3"), ({"hits": 5}, "0/5")):
        file = written(tmp_path, rules="drache-armed", fighters=[{"name": "Ana"}, {"name": "Bo"}], options=own)
        assert shown in dicefight("run", file, "--house-rules", "Inn").output
