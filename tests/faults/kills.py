"""Kills the server at random moments while many fights run. `make faults` is the long form, on both databases."""

import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from random import Random
from tempfile import TemporaryDirectory
from threading import Event

import httpx

from dicefight.files.verify import verify
from dicefight.odds.random_play import random_move
from dicefight.rulebooks import all_rulebooks
from dicefight.service.community import Community
from dicefight.service.context import Fights
from dicefight.service.fights import fair_dice
from dicefight.service.fights.record import Arrangement
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges
from dicefight.store.upgrade import open_database
from tests.conformance.walks import random_setup
from tests.postgresql import running_postgresql
from tests.serving import free_port, http_client, serve_command

PLAYERS = 12
PATIENCE = 60  # seconds for one move, through any number of restarts


class Player:
    """Plays one fight after another. It sets them up in the database itself, as a bot would, and moves by the API."""

    def __init__(self, fights, port, number):
        self.fights, self.number, self.random = fights, number, Random(number)
        self.client = http_client(f"http://127.0.0.1:{port}")
        self.acknowledged, self.resent = {}, set()  # by fight: each move's entry

    def run(self, stop):
        with self.client:
            while not stop.is_set():
                self.fight(stop)

    def fight(self, stop):
        setup = random_setup(self.random.choice(all_rulebooks()), self.random)
        created = challenges.create(self.fights, setup, Arrangement(solo=True))
        token, made = created.token("Referee"), self.acknowledged.setdefault(created.stored_fight.id, {})
        while (bout := self.fights.read(created.stored_fight.id)).status == "live":
            if stop.is_set() or len(made) > 80:
                moves.play(self.fights, self.fights.ticket(token), "Referee", "end draw | time is up", None)
                continue
            seat, move = random_move(bout.match, self.random)
            move += f"{'' if '|' in move else ' |'} move {len(made)}"
            made[move] = self.send(bout.id, token, {"seat": seat, "move": move, "key": bout.key(seat)})

    def send(self, fight_id, token, body):
        deadline, headers = time.monotonic() + PATIENCE, {"Authorization": f"Bearer {token}"}
        while True:
            with suppress(httpx.TransportError):
                response = self.client.post(f"/api/v1/fights/{fight_id}/moves", json=body, headers=headers)
                assert response.status_code == 200, response.text
                return response.json()["entry"]["number"]
            assert time.monotonic() < deadline, "The server never came back."
            self.resent.add((fight_id, body["move"]))
            time.sleep(0.2)

    def check(self):
        for fight_id, made in self.acknowledged.items():
            bout = self.fights.read(fight_id)
            logged = [(each.text, each.number) for each in self.fights.log(bout) if each.key is not None]
            assert logged == list(made.items()), f"A move was lost or doubled in {fight_id}."
            assert "Every result follows from the rules." in verify(fair_dice.archive_of(self.fights, bout))
        return Counter(
            fights=len(self.acknowledged), moves=sum(map(len, self.acknowledged.values())), resent=len(self.resent)
        )


def kill_and_check(url, kills):
    """The server takes the same URL from the environment."""
    port, stop, random = free_port(), Event(), Random(kills)
    with closing(open_database(url)) as database, ThreadPoolExecutor(PLAYERS) as threads:
        players = [Player(Fights(Community(database)), port, number) for number in range(PLAYERS)]
        playing = [threads.submit(each.run, stop) for each in players]
        try:
            for _ in range(kills):
                with serve_command(port=port, stderr=subprocess.DEVNULL) as (process, client):
                    client.get("/health")
                    time.sleep(random.uniform(0.2, 1))
                    process.kill()
        finally:
            with serve_command(port=port, stderr=subprocess.DEVNULL):
                stop.set()
                for each in playing:
                    each.result()
        return sum((each.check() for each in players), Counter())


if __name__ == "__main__":
    with TemporaryDirectory() as folder, running_postgresql(durable=True) as postgresql:
        for url in (f"sqlite:///{folder}/fights.sqlite3", postgresql.new_database()):
            os.environ["DICEFIGHT_DATABASE_URL"] = url
            print(url.partition(":")[0], dict(kill_and_check(url, int(sys.argv[1]))), flush=True)
