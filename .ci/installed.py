"""Uses an installed dicefight in each way that needs a file other than Python code."""

import json
import re
import subprocess
import sys
from importlib.resources import files
from urllib.request import ProxyHandler, Request, build_opener

from dicefight import Fight

assert files("dicefight").joinpath("py.typed").is_file()
assert sum(Fight("drache-armed", ["Ana", "Bo"]).odds().values()) > 0.99

command = [sys.executable, "-m", "dicefight", "serve", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
    site = server.stdout.readline().split()[-1]

    def fetch(path, body=None):
        request = Request(site + path, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
        return build_opener(ProxyHandler({})).open(request, timeout=60).read().decode()

    try:
        fighters = [{"name": "Ana", "casting": "int", "spells": ["fireball"]}, {"name": "Bo"}]
        fight = json.loads(fetch("/api/v1/fights", {"rules": "nwn", "fighters": fighters}))["fight"]
        pages = "".join(
            map(fetch, ["/", "/health", "/rules", "/rules/drache-armed", "/rules/nwn", f"/f/{fight['id']}"])
        )
        assert "Kiln Breath" in fetch("/rules/shinobi")
        assert all(map(fetch, set(re.findall(r'"(/static/[^"]+)"', pages))))
    finally:
        server.terminate()
print("It runs from", files("dicefight"))
