"""Real servers on loopback: in a thread, or as the command itself."""

import asyncio
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from dicefight.web.server import Server, address, listen
from dicefight.web.site import Site

COMMAND = str(Path(sys.executable).with_name("dicefight"))


def http_client(url):
    return httpx.Client(base_url=url, timeout=30, trust_env=False, verify=False)


def eventually(look, seconds=20):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found


@contextmanager
def serving(fights, port=0, proxies=(), **site):
    server = Server(Site(fights, **site), proxies)
    with listen("127.0.0.1", port) as listener, http_client(address(listener)) as client:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            eventually(lambda: server.started)
            yield client
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serve_command(*flags, port=0, **others):
    process = subprocess.Popen(
        [COMMAND, "serve", "--port", str(port), *flags], stdout=subprocess.PIPE, text=True, env=os.environ, **others
    )
    with process:
        try:
            with http_client(process.stdout.readline().split()[-1]) as client:
                yield process, client
        finally:
            process.terminate()


class Seats:
    """A fight made through the API, with every seat's token."""

    def __init__(self, client, rules="drache-armed", names=("Ana", "Bo"), **body):
        self.client = client
        fighters = [name if isinstance(name, dict) else {"name": name} for name in names]
        response = client.post("/api/v1/fights", json={"rules": rules, "fighters": fighters, **body})
        assert response.status_code == 201, response.text
        self.created = response.json()
        self.id = self.created["fight"]["id"]
        self.path = f"/api/v1/fights/{self.id}"
        self.tokens = {seat: link["token"] for link in self.created["links"] for seat in link["seats"]}

    def call(self, seat, action="", /, method="POST", **body):
        headers = {"Authorization": f"Bearer {self.tokens[seat]}"}
        return self.client.request(method, f"{self.path}/{action}".rstrip("/"), headers=headers, json=body or None)

    def accepted(self):
        for seat in self.tokens.keys() - {"Referee"}:
            assert self.call(seat, "accept").status_code == 200
        return self

    def state(self):
        return self.client.get(self.path).json()

    def key(self, seat):
        return next(each["key"] for each in self.call(seat, method="GET").json()["yours"] if each["seat"] == seat)

    def move(self, seat, move, key=None):
        return self.call(seat, "moves", seat=seat, move=move, key=self.key(seat) if key is None else key)

    def say(self, *lines):
        for line in lines:
            response = self.move(*line.split(": ", 1))
            assert response.status_code == 200, response.text

    def story(self):
        return [line["text"] for entry in self.client.get(f"{self.path}/entries").json() for line in entry["story"]]


@contextmanager
def running(work):
    """A coroutine, in a thread of its own until the block ends. Gives its future."""
    started = Future()

    async def run():
        started.set_result(task := asyncio.create_task(work))
        await asyncio.wait([task])

    thread = threading.Thread(target=asyncio.run, args=(run(),))
    thread.start()
    task = started.result()
    try:
        yield task
    finally:
        with suppress(RuntimeError):  # it has ended by itself
            task.get_loop().call_soon_threadsafe(task.cancel)
        thread.join()


def free_port():
    with listen("127.0.0.1", 0) as listener:
        return listener.getsockname()[1]
