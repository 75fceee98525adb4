"""`dicefight follow`: refereeing from a game's log file as it grows, through the API of a server anywhere."""

import json
import math
import re
import time
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import typer

from dicefight.core import limits
from dicefight.core.errors import DicefightError
from dicefight.core.text.words import harmless
from dicefight.files.chat_logs.following import GrowingLog

_POLL_SECONDS, _QUIET_SECONDS = 0.3, 20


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


class _Follower:
    def __init__(self, file: GrowingLog, referee: _Referee, log: str) -> None:
        self._file, self._referee = file, referee
        self._log = log  # what is not in the fight yet
        self._unread: list[str] = []
        self._noted: set[str] = set()

    def read_on(self) -> bool:
        """Takes in as many new lines as one request can hold. False if there are none."""
        most = limits.LOG_LINES // 2
        self._unread = self._unread or self._file.new_lines()
        lines, self._unread = self._unread[:most], self._unread[most:]
        if lines:
            first, *others = self._log.split("\n")  # the first line is the server's bookmark
            self._log = "\n".join([first, *others[1 - most :], *lines])
        return bool(lines)

    def settle(self, is_quiet: bool) -> None:
        """Goes through the exchanges in the log. One that is not whole waits, until the log has gone quiet."""
        while True:
            proposed = self._referee.call("log", log=self._log)
            if not (proposed["whole"] or (is_quiet and _is_worth_asking(proposed))):
                self._note(proposed["notes"])
                return
            if not (proposed["moves"] or proposed["question"]):
                self._note(proposed["notes"])
                self._log = proposed["rest"]
                return
            _say("", *proposed["notes"])
            self._noted.update(proposed["notes"])
            moves = _picked(proposed) if proposed["question"] else _confirmed(proposed)
            if moves is None:
                return
            self._make(proposed, moves)
            is_quiet = is_quiet and not proposed["question"] and not proposed["whole"]

    def _note(self, notes: list[str]) -> None:
        for note in (each for each in notes if each not in self._noted):
            self._noted.add(note)
            _say(note)

    def _make(self, proposed: dict[str, Any], moves: list[str]) -> None:
        if not moves:
            self._log = proposed["rest_if_skipped"]
            return
        # Another save against the same spell may have come while the referee was reading.
        if not self._unread and self.read_on():
            shown, proposed = proposed, self._referee.call("log", log=self._log)
            if any(proposed[key] != shown[key] for key in ("moves", "position")):
                _say("The log has gone on meanwhile, and changes that. Nothing was made.")
                return
        try:
            made = self._referee.call("exchanges", moves=moves, position=proposed["position"])
        except DicefightError as error:
            _say(str(error))
        else:
            _say(f"Result: {made['result']}" if made["result"] else "Done.")
            self._log = proposed["rest"]


def _is_worth_asking(proposed: dict[str, Any]) -> bool:
    """Whether to ask about an unfinished exchange, such as a last blow, after which no line says who is spared."""
    return bool(proposed["result"] or proposed["choices"])


def _confirmed(proposed: dict[str, Any]) -> list[str]:
    """The moves to make. With none, the exchange's lines are left out."""
    _say(*(f"  {each}" for each in proposed["moves"]), proposed["result"])
    while (answer := typer.prompt("Confirm? [y]es, [n]o, [e]dit", "y", show_default=False).lower()[:1]) not in "yne":
        pass
    moves: list[str] = {"y": proposed["moves"], "n": [], "e": map(_edited, proposed["moves"])}[answer or "y"]
    return [each for each in moves if each != "-"]


def _edited(move: str) -> str:
    return str(typer.prompt(f"{harmless(move)}\n  Enter keeps it, and - drops it", move, show_default=False))


def _picked(proposed: dict[str, Any]) -> list[str] | None:
    """Asks the referee to pick a move. With no moves the line is left out, and None waits for more of the log."""
    choices = {str(number): move for number, move in enumerate(proposed["choices"], 1)}
    _say(proposed["awaiting"], proposed["question"], *(f"  {number}. {move}" for number, move in choices.items()))
    prompt = "Type a number, or a move such as `Ana: pass`. Or [s]kip the line, or press Enter to read on"
    answer = str(typer.prompt(prompt, "", show_default=False)).strip()
    return None if not answer else [] if answer.lower() in ("s", "skip") else [choices.get(answer, answer)]


def follow_log(path: Path, link: str, from_start: bool, encoding: str) -> None:
    file, referee = GrowingLog(path, from_start, encoding), _Referee(link)
    start = referee.call("log", log="")
    _say(f"Following {path.name}, for {referee.fight['title']}. {start['awaiting']}")
    follower, quiet_at = _Follower(file, referee, "" if from_start else start["rest"]), math.inf
    while True:
        if (has_grown := follower.read_on()) or time.monotonic() > quiet_at:
            follower.settle(is_quiet=not has_grown)
            quiet_at = time.monotonic() + _QUIET_SECONDS if has_grown else math.inf
            if referee.call("")["status"] == "finished":
                return
        else:
            time.sleep(_POLL_SECONDS)
