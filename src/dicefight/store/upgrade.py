"""Bringing a database to this version's tables."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from dicefight.store.database import Database, StorageError

_MIGRATION_LOCK = 0xD1CE


def migrations() -> Config:
    config = Config()
    config.set_main_option("script_location", "dicefight.store:migrations")
    return config


def open_database(url: str, *, durable: bool = True) -> Database:
    database = Database(url, durable=durable)
    try:
        upgrade(database, migrations())
    except BaseException:
        database.close()
        raise
    return database


def upgrade(database: Database, config: Config) -> None:
    scripts = ScriptDirectory.from_config(config)
    with database.reading() as connection:
        found = MigrationContext.configure(connection).get_current_revision()
        if found not in (None, *(script.revision for script in scripts.walk_revisions())):
            raise StorageError(
                f"{database} was made by a newer dicefight, and is untouched. Upgrade dicefight to use it."
            )
        if database.file:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    if found == scripts.get_current_head():
        return
    with database.writing() as connection:
        if not database.file:
            connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _MIGRATION_LOCK})
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
