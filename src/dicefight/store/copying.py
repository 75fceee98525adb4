"""Copying every table from one database to another, of either kind. A backup is such a copy, in a SQLite file."""

import os
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Connection, delete, func, insert, select, text, update

from dicefight.store.database import Database, StorageError
from dicefight.store.schema import metadata

_ROWS_AT_A_TIME = 1000


def file_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


def copy_tables(source: Connection, target: Connection) -> None:
    for table in metadata.sorted_tables:
        rows = source.execute(select(table).execution_options(yield_per=_ROWS_AT_A_TIME))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])


def replace_tables(source: Connection, target: Connection) -> None:
    """Revisions end up above all that the target has had, so that no running server trusts what it remembers."""
    if target.dialect.name == "postgresql":
        target.execute(text(f"LOCK {', '.join(metadata.tables)} IN EXCLUSIVE MODE"))
    revised = [table for table in metadata.sorted_tables if "revision" in table.c]
    highest = {table: target.scalar(select(func.max(table.c.revision))) or 0 for table in revised}
    for table in reversed(metadata.sorted_tables):
        target.execute(delete(table))
    copy_tables(source, target)
    for table, revision in highest.items():
        target.execute(update(table).values(revision=table.c.revision + revision))


def is_empty(connection: Connection) -> bool:
    """A server that has only been started has settings and a first admin's link, and nothing of anyone's."""
    return not any(
        connection.execute(select(metadata.tables[name]).limit(1)).first()
        for name in ("fights", "accounts", "tournaments")
    )


def new_private_file(path: Path) -> None:
    """A backup holds password hashes and the seeds of live fights."""
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError as error:
        raise StorageError(f"{path} cannot be made: {(error.strerror or str(error)).lower()}.") from None


def make_one_file(path: Path) -> None:
    """Folds SQLite's write-ahead log in, so that the file can be carried off alone."""
    with closing(Database(file_url(path))) as database, database.reading() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=DELETE")
