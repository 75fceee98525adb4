"""KEY=VALUE on the command line."""

from collections.abc import Iterable

from dicefight.core.errors import SetupError
from dicefight.core.words import quoted


def read_pairs(texts: Iterable[str]) -> dict[str, str]:
    pairs = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not key or not equals:
            raise SetupError(f"{quoted(text)} should be KEY=VALUE, such as hits=5.")
        pairs[key] = value
    return pairs
