"""`dicefight follow`: refereeing from a game's log file as it grows, through the API of a server anywhere."""

import json
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import typer

from dicefight.core import limits
from dicefight.core.errors import DicefightError
from dicefight.core.words import harmless
from dicefight.files.text import Growing

_POLL_SECONDS = 0.3


class _Referee:
    def __init__(self, link: str) -> None:
        if not (found := re.fullmatch(r"(https?://[!-~]+)/s/([\w-]+)(/log)?/?", link.strip(), re.ASCII)):
            raise DicefightError("Give the referee's link, which looks like https://…/s/….")
        self._api, self._token = f"{found[1]}/api/v1/fights", found[2]
        self.fight = self.call("of-seat")
        self._api += f"/{self.fight['id']}"

    def call(self, path: str, **body: object) -> Any:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        request = Request(f"{self._api}/{path}".rstrip("/"), json.dumps(body).encode() if body else None, headers)
        try:
            with urlopen(request, timeout=30) as response:
                return json.load(response)
        except HTTPError as error:
            ours = error.headers.get_content_type() == "application/json"
            raise DicefightError(json.load(error).get("error") if ours else f"The server says: {error}.") from None
        except (OSError, ValueError) as error:
            raise DicefightError(f"The server cannot be reached: {getattr(error, 'reason', error)}.") from None


def _say(*lines: str) -> None:
    print(harmless("\n".join(lines)), flush=True)


def _batches(file: Growing) -> Iterator[list[str]]:
    most = limits.LOG_LINES // 2
    while True:
        lines = file.new_lines()
        yield from (lines[start : start + most] for start in range(0, len(lines), most))
        time.sleep(_POLL_SECONDS)


def _settle(referee: _Referee, log: str) -> str:
    """Proposes each whole exchange in the log, and gives what is left of it."""
    while True:
        proposed = referee.call("log", log=log)
        only_emotes = not (proposed["result"] or proposed["rest"])  # they wait for the roll that they belong to
        if only_emotes or not (proposed["moves"] and proposed["whole"]):
            return log
        _say("", *proposed["notes"], *(f"  {each}" for each in proposed["moves"]), proposed["result"])
        answer = typer.prompt("Confirm? [y]es, [n]o, [e]dit", "y", show_default=False).lower()[:1]
        if answer == "n":
            log = proposed["rest_if_skipped"]
        elif answer in ("y", "e"):
            moves = proposed["moves"] if answer == "y" else [_edited(each) for each in proposed["moves"]]
            try:
                made = referee.call(
                    "exchanges", moves=[each for each in moves if each != "-"], position=proposed["position"]
                )
            except DicefightError as error:
                _say(str(error))
            else:
                _say(f"Result: {made['result']}")
                log = proposed["rest"]


def _edited(move: str) -> str:
    return str(typer.prompt(f"{harmless(move)}\n  Enter keeps it, and - drops it", move, show_default=False))


def follow_log(path: Path, link: str, from_start: bool) -> None:
    file, referee, log = Growing(path, from_start), _Referee(link), ""
    awaiting = referee.call("log", log="")["awaiting"]
    _say(f"Following {path.name}, for {referee.fight['title']}. {awaiting}")
    for lines in _batches(file):
        log = _settle(referee, "\n".join([*log.split("\n")[-limits.LOG_LINES // 2 :], *lines]))
        if referee.call("")["status"] == "finished":
            return
