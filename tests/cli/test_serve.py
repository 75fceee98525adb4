import socket

import pytest
from typer.testing import CliRunner

from dicefight.cli.main import app
from tests.serving import Seats, serve_command


def test_killed_between_attack_and_defence_it_resumes_with_the_same_die():
    with serve_command() as (server, client):
        assert client.base_url.host == "127.0.0.1"
        fight = Seats(client).accepted()
        attacker, defender = fight.state()["order"]
        fight.say(f"{attacker}: attack | lunges")
        told, key = fight.story(), fight.key(defender)
        server.kill()
    with serve_command() as (_, fight.client):
        assert (fight.story(), fight.state()["waiting_on"]) == (told, [defender])
        events = fight.move(defender, "defend", key).json()["entry"]["events"]
    attack, defence = int(told[-1].split("[")[1][:-1]), events[1]["total"]
    assert (events[2]["event"], events[2].get("hit", False)) == (
        "Tied" if attack == defence else "Exchanged",
        attack > defence,
    )


def test_the_public_url_goes_in_shared_links():
    with serve_command("--public-url", "https://fights.example/") as (_, client):
        created = Seats(client).created
        page = client.get(created["links_url"].removeprefix("https://fights.example")).text
    assert created["spectator_url"].startswith("https://fights.example/f/")
    assert "only on this computer" not in page


def test_a_busy_port_is_a_plain_error():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = CliRunner().invoke(app, ["serve", "--port", str(busy.getsockname()[1])])
    assert result.exit_code == 1
    assert "Try another --port" in result.output


@pytest.mark.both_databases
def test_a_move_on_one_server_reaches_a_spectator_on_another():
    with serve_command("--workers", "2") as (_, one), serve_command() as (_, other):
        fight = Seats(one).accepted()
        with other.stream("GET", f"{fight.path}/live") as stream:
            lines = stream.iter_lines()
            assert any("Began" in line for line in lines)
            fight.say("Ana: emote | waves across")
            assert any("waves across" in line for line in lines)


def test_the_first_start_prints_the_admins_link_and_no_secret_is_logged(capfd):
    with serve_command() as (server, client):
        link = next(line for line in server.stdout if "first admin" in line).split()[-1]
        token = Seats(client).tokens["Ana"]
        assert [client.get(path).status_code for path in (link, f"/s/{token}")] == [200, 200]
    log = capfd.readouterr().err
    assert "/welcome/" in log
    assert [secret for secret in (link.rpartition("/")[2], token) if secret in log] == []


def test_backup_and_restore_while_the_server_runs(tmp_path):
    with serve_command() as (_, client):
        fight = Seats(client).accepted()
        assert CliRunner().invoke(app, ["backup", str(tmp_path / "backup")]).exit_code == 0
        fight.say("Ana: yield")
        assert CliRunner().invoke(app, ["restore", str(tmp_path / "backup"), "--replace"]).exit_code == 0
        assert fight.state()["status"] == "live"
