"""Writing Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence


def escaped(text: str, also: str = "") -> str:
    """Escapes Markdown's marks, and any others that a dialect has."""
    marked = re.sub(rf"[\\`*_~|\[\]<>#&{re.escape(also)}]", r"\\\g<0>", text)
    return re.sub(r"(?m)^( *[0-9]*)([-+=.)])", r"\1\\\2", marked)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [headings, ["---"] * len(headings), *([escaped(str(cell)) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)
