import json
import subprocess

import pytest
from typer.testing import CliRunner

from dicefight.cli.main import app
from dicefight.service.tournaments import organising
from dicefight.service.tournaments.plans import BracketPlan, Plan
from tests.files.test_jutsu_posts import CHARTS
from tests.game_files import party_and_monster
from tests.game_log import DUEL, PARTY, logged
from tests.serving import COMMAND, Seats

THREAD = "[b]Name:[/b] Ana\nRace: elf\nWeapon: axe\nAvailability: any\n\nName: Bo\nWeapon: bow\nAvailability: any\n"


def test_a_roster_is_checked_and_then_entered(tmp_path, community):
    (file := tmp_path / "thread.txt").write_text(THREAD)
    words = ["roster", str(file), "--json", "--player", "Kim", "--bracket", "armed"]
    checked = json.loads(CliRunner().invoke(app, words).stdout)
    assert [each["character"] for each in checked["accepted"]] == ["Ana"]
    assert [(each["row"], "no race" in each["reason"]) for each in checked["refused"]] == [(6, True)]

    organising.create(community, organising.OPERATOR, Plan(name="Cup"), [BracketPlan(rules="armed")])
    assert "Nothing was taken" in CliRunner().invoke(app, [*words, "--into", "Cup"]).stderr
    assert len(json.loads(CliRunner().invoke(app, [*words, "--into", "Cup", "--keep-good"]).stdout)["links"]) == 1


def test_sheets_with_a_problem_print_nothing_but_the_problem(tmp_path):
    (file := tmp_path / "party.csv").write_text("Name,STR\nAna,16\nBo,+3\n")
    words = ["sheets", str(file), "--rules", "nwn", "--json"]
    refused = CliRunner().invoke(app, words)
    assert (refused.exit_code, refused.stdout, "Row 3" in refused.stderr) == (1, "", True)
    assert [each["str"] for each in json.loads(CliRunner().invoke(app, [*words, "--keep-good"]).stdout)] == [16]


def test_several_of_the_games_files_are_read_at_once(tmp_path):
    for each in party_and_monster():
        (tmp_path / each.name).write_bytes(each.data)
    read = CliRunner().invoke(app, ["sheets", *sorted(map(str, tmp_path.glob("*.??c"))), "--rules", "nwn", "--json"])
    assert [each["name"] for each in json.loads(read.stdout)] == ["Ana Stormwind", "Ilyra", "Ogre"]
    assert "Worn items added STR +4" in read.stderr


def test_following_asks_where_the_log_is_unclear_in_a_russian_clients_second_file(tmp_path, client):
    fight = Seats(client, "nwn", [{"name": "Иван"}, {"name": "Bo", "position": 20}], arrangement={"table_dice": True})
    fight.accepted()
    rolls = [f"{who}: Roll 1d20: {face} = Total: {face}" for who, face in (("Иван", 19), ("Bo", 2)) * 2]
    (tmp_path / "nwclientLog1.txt").write_bytes(logged(*rolls[:2]).encode("cp1251"))
    second = logged("x", "x", "Иван: *бьёт мечом плашмя*", *rolls[2:])
    (tmp_path / "nwclientLog2.txt").write_bytes(second.encode("cp1251"))
    link = f"{client.base_url}/s/{fight.tokens['Referee']}"
    command = [COMMAND, "follow", tmp_path / "nwclientLog1.txt", link, "--from-start", "--encoding", "cp1251"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            process.stdin.write("\n".join(["y", "Иван: approach Bo", "y", ""]))
            process.stdin.close()
            assert any("No move is sure to fit" in line for line in process.stdout)
            assert any("Result:" in line and "Иван rolls attack: [19]" in line for line in process.stdout)
        finally:
            process.kill()
    assert fight.state()["fighters"]["Bo"]["hits"] == 1


def test_following_a_log_as_the_game_writes_it(tmp_path, client):
    fight = Seats(client, "nwn", PARTY, arrangement={"table_dice": True}).accepted()
    (file := tmp_path / "nwclientLog1.txt").write_text("Ana: Roll 1d20: 1 = Total: 1\n" * 50)
    command = [COMMAND, "follow", file, f"{client.base_url}/s/{fight.tokens['Referee']}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def until(wanted):
            return next(line for line in process.stdout if wanted in line)

        try:
            until("Following")
            process.stdin.write("y\ny\n")
            process.stdin.close()
            lines = DUEL.encode("cp1252").splitlines(keepends=True)
            file.write_bytes(b"".join(lines[:6]) + lines[6][:30])  # the game has begun its log afresh
            assert "Order of turns: Ana, then Bo" in until("Result:")
            with file.open("ab") as log:
                log.write(lines[6][30:] + b"".join(lines[7:]))
            assert "Bo rolls dodge: [9] +2 DEX = 11" in until("Result:")
            until("drinks a potion")
        finally:
            process.kill()
    assert fight.state()["waiting_on"] == ["Bo"]


def test_a_jutsus_lines_are_printed_with_their_meanings(tmp_path):
    (file := tmp_path / "list.txt").write_text("Name) Art\nType) Ninjutsu\nCP Cost) 2\nPvP Effect) 1d6 DMG, hums")
    printed = CliRunner().invoke(app, ["table", "jutsu", str(file)]).stdout
    assert "    PvP Effect) 1d6 DMG, hums\n      = 1d6 damage\n      ? not understood: hums\n" in printed


@pytest.mark.parametrize("kind", CHARTS)
def test_a_chart_is_read(tmp_path, kind):
    (file := tmp_path / "chart.txt").write_text(CHARTS[kind][0])
    assert json.loads(CliRunner().invoke(app, ["table", kind, str(file), "--json"]).stdout) == [CHARTS[kind][1]]
