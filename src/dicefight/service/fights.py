"""Loading fights, and changing each in one transaction."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Connection

from dicefight.core import shapes
from dicefight.core.position import Position
from dicefight.core.setup import Setup
from dicefight.rulebooks import rulebook
from dicefight.service import standing_orders, tokens
from dicefight.service.bout import Bout
from dicefight.service.errors import NotFoundError
from dicefight.service.live import Watchers
from dicefight.service.record import Record, Ticket
from dicefight.store import fights as stored
from dicefight.store.database import Database
from dicefight.store.fights import Entry

_BOUTS_IN_MEMORY = 1000


class _OutdatedError(Exception):
    """The open turn has to be restarted, which takes a write."""


@dataclass(frozen=True)
class Change:
    """One transaction on one fight."""

    bout: Bout
    connection: Connection
    recall: Callable[[int], Position]


class Fights:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self.database = database
        self.clock = clock
        self.watchers = Watchers()
        self._loaded: OrderedDict[str, Bout] = OrderedDict()
        self._guard = threading.Lock()

    def ticket(self, token: str) -> Ticket:
        with self.database.reading() as connection:
            if found := stored.ticket(connection, tokens.digest(token)):
                return Ticket(*found)
        raise NotFoundError("This link opens no seat. Check that all of it was copied, or ask for a new one.")

    def read(self, fight_id: str) -> Bout:
        try:
            with self.database.reading() as connection:
                return self._load(connection, fight_id, lock=False)
        except _OutdatedError:
            with self.changing(fight_id) as change:
                return change.bout

    def log(self, bout: Bout, after: int = 0, last: int | None = None) -> list[Entry]:
        """Entries up to those that `bout` has seen, so that the story and the state always agree."""
        last = bout.record.last_entry if last is None else min(last, bout.record.last_entry)
        if after >= last:
            return []
        with self.database.reading() as connection:
            return stored.log(connection, bout.id, after, last)

    def position(self, fight_id: str, entry: int) -> Position:
        with self.database.reading() as connection:
            return shapes.load(Position, stored.position(connection, fight_id, entry))

    @contextmanager
    def creating(self, setup: Setup, record: Record) -> Iterator[Change]:
        bout = Bout(tokens.new_id(), 0, setup, record, self.clock())
        with self.database.writing() as connection:
            fixed = {"id": bout.id, "rules": setup.rulebook.key, "created_at": bout.now}
            stored.add_fight(connection, fixed | _columns(bout) | _setup_columns(setup))
            yield Change(bout, connection, partial(self.position, bout.id))
            self._save(connection, bout, setup)
        self._publish(bout)

    @contextmanager
    def changing(self, fight_id: str) -> Iterator[Change]:
        """Nobody sees the change until it is on disk, and if the block raises there is no change."""
        with self.database.writing() as connection:
            before = self._load(connection, fight_id, lock=True)
            bout = before.copy(self.clock())
            bout.new_entries = list(before.new_entries)  # a restarted turn
            yield Change(bout, connection, partial(self.position, fight_id))
            if not bout.new_entries and bout.record == before.record:
                return
            self._save(connection, bout, before.setup)
        self._publish(bout)

    def _save(self, connection: Connection, bout: Bout, earlier: Setup) -> None:
        bout.revision += 1
        terms = {} if bout.setup is earlier else _setup_columns(bout.setup)
        stored.change_fight(connection, bout.id, _columns(bout) | terms)
        stored.append(connection, bout.id, bout.new_entries)
        bout.new_entries = []

    def _publish(self, bout: Bout) -> None:
        self._remember(bout)
        self.watchers.wake(bout.id)

    def _remember(self, bout: Bout) -> None:
        with self._guard:
            self._loaded[bout.id] = bout
            self._loaded.move_to_end(bout.id)
            if len(self._loaded) > _BOUTS_IN_MEMORY:
                self._loaded.popitem(last=False)

    def _load(self, connection: Connection, fight_id: str, lock: bool) -> Bout:
        plausible = fight_id.isascii() and fight_id.isalnum()
        if not plausible or (revision := stored.revision(connection, fight_id, lock=lock)) is None:
            raise NotFoundError("There is no such fight. Check that the whole link was copied.")
        if (known := self._loaded.get(fight_id)) and known.revision == revision:
            return known
        row = stored.fight(connection, fight_id)
        setup = Setup.stored(rulebook(row["rules"]), row["setup"])
        bout = Bout(fight_id, row["revision"], setup, shapes.load(Record, row["record"]), row["updated_at"])
        if bout.record.position_entry:
            position = shapes.load(Position, stored.position(connection, fight_id, bout.record.position_entry))
            bout.match = bout.new_match(partial(self.position, fight_id))
            if not bout.match.resume(position):
                if not lock:
                    raise _OutdatedError
                bout.now = self.clock()
                bout.write(bout.match.restart(position, bout.next_entry))
                return bout
        self._remember(bout)
        return bout


def _columns(bout: Bout) -> dict[str, Any]:
    return {
        "revision": bout.revision,
        "status": bout.status,
        "record": shapes.dump(bout.record),
        "updated_at": bout.now,
        "due_at": bout.now if standing_orders.next_answer(bout) else None,
    }


def _setup_columns(setup: Setup) -> dict[str, Any]:
    return {"title": setup.title, "setup": setup.written()}
