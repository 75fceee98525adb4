"""Refusing a table in a document that gives one key twice."""

from collections.abc import Iterable
from typing import Any

from dicefight.core.text.words import quoted


def unique_keys(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    table = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {quoted(str(key))} is given twice")
        table[key] = value
    return table
