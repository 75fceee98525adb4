import socket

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
