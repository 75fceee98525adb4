"""Copying every table from one database to another, of either kind. A backup is such a copy, in a SQLite file."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import JSON, Connection, MetaData, Table, delete, func, insert, select, text, update

from dicefight.store.database import Database, StorageError, file_url
from dicefight.store.schema import metadata

_ROWS_AT_A_TIME = 1000


def tables_of(connection: Connection) -> list[Table]:
    """Reflects the tables of a database, which may be in an older format."""
    (found := MetaData()).reflect(connection)
    for column in (column for table in found.sorted_tables for column in table.c if isinstance(column.type, JSON)):
        column.type = JSON(none_as_null=bool(column.nullable))
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def copy_tables(source: Connection, target: Connection, tables: Iterable[Table] = ()) -> None:
    for table in tables or metadata.sorted_tables:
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
    """Whether the database holds no community.

    A server that has only been started has settings and a first admin's link, and nothing of anyone's.
    """
    return not any(
        connection.execute(select(metadata.tables[name]).limit(1)).first()
        for name in ("fights", "accounts", "tournaments")
    )


@contextmanager
def new_backup(path: Path) -> Iterator[Database]:
    """Opens an empty database, which gets its name only if the block succeeds.

    It is private, since it will hold seeds.
    """
    unfinished = path.with_name(f"{path.name}.{secrets.token_hex(4)}.part")
    try:
        unfinished.touch(0o600, exist_ok=False)
    except OSError as error:
        raise StorageError(f"{path} cannot be made: {(error.strerror or str(error)).lower()}.") from None
    try:
        with closing(Database(file_url(unfinished))) as backup:
            yield backup
        with closing(Database(file_url(unfinished))) as backup, backup.reading() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=DELETE")  # so that the file can be carried off alone
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
