"""A file's bytes as text, however it was saved."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from dicefight.core import limits
from dicefight.core.errors import SetupError

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_PREFERENCE = {"utf_8": 0, "cp1252": 1}
# Every file that we read has some ASCII in it. None has a NUL, or UTF-8's byte order mark read as letters.
_TEXT = re.compile(r"(?!ï»¿)(?=[^\0]*\Z)(?:[^\0-\x7f]*[\1-\x7f]|\Z)")


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise SetupError(f"The file cannot be opened: {(error.strerror or str(error)).lower()}.") from None


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    with opened(path) as file:
        data = file.read(most + 1)
    if len(data) > most:
        raise SetupError(f"The file is larger than {most // 1_000_000} MB.")
    return data


def write_text(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise SetupError(f"{path} cannot be written: {(error.strerror or str(error)).lower()}.") from None


def decode(data: bytes) -> str:
    """Decodes UTF-8, UTF-16 or Windows-1252, with every line end made a newline."""
    # The library's own ranking takes some valid UTF-8 for Windows-1252, so it is asked for every reading that decodes.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    texts = [each for each in readings if _TEXT.match(str(each))]
    if not texts:
        raise SetupError("The file is not text, or its encoding is damaged. Save it again as UTF-8.")
    text = str(min(texts, key=lambda each: _PREFERENCE.get(each.encoding, len(_PREFERENCE))))
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
