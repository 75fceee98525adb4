"""Reading a log that a game is still writing."""

import re
from dataclasses import dataclass
from pathlib import Path

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.text.words import quoted
from dicefight.files.text import decode, opened

_HEAD = 200  # bytes, by which a file that was begun afresh is told from one that has grown


@dataclass
class _Place:
    offset: int = 0
    head: bytes = b""


class GrowingLog:
    """The game goes on from `nwclientLog1.txt` to `nwclientLog2.txt` and so on, and later writes over the first."""

    def __init__(self, path: Path, from_start: bool, encoding: str = "") -> None:
        try:
            b"a".decode(encoding or "ascii", "replace")
        except (LookupError, ValueError):
            advice = "The Polish client's is cp1250, and the Russian client's cp1251."
            raise SetupError(f"{quoted(encoding)} is not a known encoding. {advice}") from None
        self._path, self._encoding = path, encoding
        with opened(path):
            began = path.stat().st_mtime
        self._places: dict[Path, _Place] = {}
        for each in self._files():
            if not from_start or each.stat().st_mtime < began:
                with opened(each) as file:
                    self._places[each] = _Place(each.stat().st_size, file.read(_HEAD))

    def _files(self) -> list[Path]:
        """Lists the files of the series that exist, in the order in which they were last written."""
        numbered = re.fullmatch(r"(?i)(nwclientLog)[0-9](\.txt)", self._path.name)
        names = [f"{numbered[1]}{number}{numbered[2]}" for number in range(1, 10)] if numbered else [self._path.name]
        files = [each for name in names if (each := self._path.with_name(name)).is_file()]
        return sorted(files, key=lambda each: each.stat().st_mtime)

    def new_lines(self) -> list[str]:
        """Reads the lines that have been finished since the last call."""
        return [self._text(line) for path in self._files() for line in self._read_on(path).splitlines()]

    def _read_on(self, path: Path) -> bytes:
        place = self._places.setdefault(path, _Place())
        with opened(path) as file:
            head = file.read(_HEAD)
            if not head.startswith(place.head) or path.stat().st_size < place.offset:
                place.offset = 0
            file.seek(place.offset)
            whole, end, _ = file.read(limits.FILE_BYTES).rpartition(b"\n")
        place.offset, place.head = place.offset + len(whole + end), head
        return whole

    def _text(self, line: bytes) -> str:
        """Decodes one line, without its colour tags, whose bytes need not be text."""
        line = re.sub(rb"(?s)<c...>", b"", line)
        try:
            return line.decode(self._encoding, "replace") if self._encoding else decode(line)
        except SetupError:
            return line.decode("cp1252", "ignore").replace("\0", "")
