"""Values that the whole server shares."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from dicefight.store import schema
from dicefight.store.rows import Rows


@dataclass(slots=True, frozen=True)
class _Setting:
    key: str
    value: Any


_SETTINGS = Rows(schema.settings, _Setting)


def read(connection: Connection, key: str, default: Any = None) -> Any:
    found = _SETTINGS.get(connection, key=key)
    return found.value if found else default


def hold(connection: Connection, key: str, first: Any) -> Any:
    """The value, locked to the end of the transaction. It is `first` if there was none."""
    _SETTINGS.add(connection, _Setting(key, first))
    found = _SETTINGS.get(connection, lock=True, key=key)
    return found and found.value


def write(connection: Connection, key: str, value: Any) -> None:
    _SETTINGS.put(connection, _Setting(key, value))
