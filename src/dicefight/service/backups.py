"""Backing a community up and bringing it back, while its server runs. Any backup is a SQLite file."""

import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import inspect

from dicefight.core.dice.faces import Seed
from dicefight.core.errors import StoredFightError
from dicefight.service.context import Fights
from dicefight.service.errors import ConflictError
from dicefight.service.fights.events import Recovered
from dicefight.store import copying
from dicefight.store import fights as stored
from dicefight.store.database import Database, StorageError, file_url
from dicefight.store.upgrade import migrations, open_database, upgrade


def back_up(database: Database, path: Path) -> None:
    if path.exists():
        raise ConflictError(f"{path} is there already, and is untouched. Give the backup another name.")
    with copying.new_backup(path) as backup:
        upgrade(backup, migrations())
        with database.snapshot() as source, backup.writing() as target:
            copying.copy_tables(source, target)


def restore(fights: Fights, path: Path, *, replacing: bool = False) -> list[str]:
    """Restores a backup.

    All or nothing. A fight that is not over gets a new seed, since it may have ended and shown its old one. Gives the
    ids of any that this version cannot open. They are restored as they are, with their old seeds.
    """
    unopened = []
    with (
        TemporaryDirectory() as folder,
        closing(_opened(path, Path(folder, "backup"))) as backup,
        backup.snapshot() as source,
        fights.database.writing() as target,
    ):
        if not replacing and not copying.is_empty(target):
            raise ConflictError(f"{fights.database} holds a community already. Add --replace to give it up.")
        copying.replace_tables(source, target)
        for fight_id in stored.unfinished(target):
            try:
                _reseal(fights, fight_id)
            except StoredFightError:
                unopened.append(fight_id)
    return unopened


def _reseal(fights: Fights, fight_id: str) -> None:
    with fights.changing(fight_id) as change:
        stored_fight = change.stored_fight
        seed = replace(Seed.new(), phrases=stored_fight.record.seed.phrases)
        stored_fight.note(Recovered(), stored_fight.reseal(seed))
        stored_fight.change_seed(seed)


def _opened(path: Path, scratch: Path) -> Database:
    """Opens a copy of a backup, since an older one has to be migrated."""
    try:
        shutil.copyfile(path, scratch)
    except OSError as error:
        raise StorageError(f"{path} cannot be read: {(error.strerror or str(error)).lower()}.") from None
    try:
        with closing(Database(file_url(scratch))) as unknown, unknown.reading() as connection:
            known = {"alembic_version", "fights"} <= set(inspect(connection).get_table_names())
    except StorageError:
        known = False
    if not known:
        raise StorageError(f"{path} is not a backup from `dicefight backup`, or is damaged.")
    return open_database(file_url(scratch))
