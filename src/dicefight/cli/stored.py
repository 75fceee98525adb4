"""The community that a command works on."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from dicefight.service.community import Community
from dicefight.service.context import Fights
from dicefight.store.database import Database, StorageError, configured_url
from dicefight.store.upgrade import open_database


@contextmanager
def stored_fights(url: str = "", *, must_exist: bool = False) -> Iterator[Fights]:
    url = url or configured_url()
    if must_exist and (file := Database(url).file) and not file.exists():
        raise StorageError(f"There is no database at {file}. Set DICEFIGHT_DATABASE_URL as the server has it.")
    with closing(open_database(url)) as database:
        yield Fights(Community(database))
