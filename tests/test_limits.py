"""Past each limit comes a short refusal, from a process that is capped in memory and CPU time."""

import io
import json
import re
import resource
import subprocess
import zipfile
from pathlib import Path

import pytest

from dicefight.core import limits
from tests.serving import COMMAND, Seats, serve_command

MEMORY, CPU_SECONDS = 1_000_000_000, 20


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def workbook(part):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("content.xml", part)
    return packed.getvalue()


def duel(fighters=("Ana", "Bo"), **others):
    return json.dumps(
        {"rules": "drache-armed", "fighters": [{"name": each} for each in fighters], "seed": "a", **others}
    )


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}*a{n}]\n" for n in range(12))
REPEATED = (
    '<table><table-row number-rows-repeated="999999">'
    '<table-cell number-columns-repeated="9999" value="1"/></table-row></table>'
)
CASES = {
    "a large file": ("run", lambda: " " * (limits.FILE_BYTES + 1), "larger than"),
    "a large table": ("roster", lambda: "a," * limits.TABLE_BYTES, "larger than"),
    "rows": ("roster", lambda: "Name,Race\n" + "a,b\n" * 400_000, "at most 5,000"),
    "nested JSON": ("run", lambda: '{"a":' + "[" * 1_000_000, "nested"),
    "nested YAML": ("run", lambda: "a: " + "[" * 1_000_000, "nested"),
    "nested TOML": ("run", lambda: "a = " + "[" * 1_000_000, "nested"),
    "YAML aliases": ("run", lambda: LAUGHS, "values"),
    "an unpacked workbook": ("roster", lambda: workbook(b" " * 200_000_000), "unpacks to"),
    "repeated cells": ("roster", lambda: workbook(REPEATED), "cells|too much"),
    "fighters": ("run", lambda: duel(map("F{}".format, range(50_000)), rules="nwn"), "24"),
    "an emote": ("run", lambda: duel(moves=["Ana: emote | " + "la " * 1_000_000]), "the most is 6,000"),
    "dice": ("run", lambda: duel(moves=["Referee: call Ana dice 999999999d999999999 | why"]), "1 to 100 dice"),
    "the solver": ("odds", lambda: duel(options={"hits": 1000}), "up to 20 hits"),
    "a simulation": (f"simulate -n {limits.SIMULATED_FIGHTS + 1}", duel, "10000000"),
    "a large archive": ("verify", lambda: "[" * 1_000_000, "not an archive"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_command_refuses(case, tmp_path):
    words, content, cause = CASES[case]
    (file := tmp_path / "file").write_bytes(data if isinstance(data := content(), bytes) else data.encode())
    done = subprocess.run([COMMAND, *words.split(), file], capture_output=True, text=True, preexec_fn=capped)
    assert done.returncode in (1, 2)
    assert re.search(cause, done.stderr + done.stdout)
    assert len(done.stderr + done.stdout) < 2_000


def test_the_server_refuses():
    with serve_command(preexec_fn=capped, stderr=subprocess.DEVNULL) as (_, client):
        fight, as_json = Seats(client).accepted(), {"Content-Type": "application/json"}
        lab = json.loads(duel()) | {"fights": limits.SIMULATED_FIGHTS_ON_A_PAGE + 1}
        refusals = [
            (413, client.post("/api/v1/imports/roster", content=b" " * (limits.REQUEST_BYTES + 1))),
            (400, client.post("/api/v1/fights", content="[" * 1_000_000, headers=as_json)),
            (422, client.post("/api/v1/fights", json={"rules": "nwn", "fighters": [{"name": "a"}] * 50_000})),
            (422, client.post("/api/v1/simulations", json=lab)),
            (422, fight.move("Ana", "emote | " + "la " * 500_000)),
        ]
        assert [(reply.status_code, len(reply.text) < 2_000) for _, reply in refusals] == [
            (due, True) for due, _ in refusals
        ]
        for large in (
            {"files": {"file": b" " * 4_000_000}},
            {"data": {"text": "a" * 2_000_000, "kept": "a" * 2_000_000}},
        ):
            assert "at most 3 MB" in client.post("/import/sheets", **large).text
        assert client.get("/health").status_code == 200


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = {name: value for value, name in re.findall(r"\| ([\d,]+) \| `(\w+)` \|", page)}
    assert stated == {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}
