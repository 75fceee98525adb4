"""The few statements that every move runs. On SQLite they are compiled once, and go straight to the driver."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import JSON, Connection
from sqlalchemy.dialects import sqlite

from dicefight.store.database import as_json


class Prepared:
    def __init__(self, statement: Any, columns: Sequence[str] | None = None) -> None:
        """Prepares a statement. `columns` are those that it writes. It must not read a JSON column."""
        self._statement = statement
        compiled = statement.compile(dialect=sqlite.dialect(paramstyle="named"), column_keys=columns)
        self._sql = str(compiled)
        self._json = [name for name, bound in compiled.binds.items() if isinstance(bound.type, JSON)]

    def run(self, connection: Connection, /, **values: Any) -> Sequence[Any]:
        if connection.dialect.name != "sqlite":
            result = connection.execute(self._statement, values)
            return result.all() if result.returns_rows else []
        values |= {name: as_json(values[name]) for name in self._json if values[name] is not None}
        driver: Any = connection.connection.dbapi_connection
        return list(driver.execute(self._sql, values))
