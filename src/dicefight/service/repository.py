"""Loading and saving fights, with the latest kept in memory."""

import threading
from collections import OrderedDict
from functools import partial
from typing import Any

from sqlalchemy import Connection

from dicefight.core import shapes
from dicefight.core.errors import StoredFightError
from dicefight.core.log import context_of
from dicefight.core.position import Position
from dicefight.core.setup import Setup
from dicefight.core.words import quoted
from dicefight.rulebooks import KEYS, rulebook
from dicefight.service import clocks, standing_orders
from dicefight.service.bout import Bout
from dicefight.service.community import Community
from dicefight.service.errors import NotFoundError
from dicefight.service.indexes import keep_up
from dicefight.service.record import Record
from dicefight.service.uptime import Uptime
from dicefight.store import fights as stored

_BOUTS_IN_MEMORY, _ENTRIES_IN_MEMORY = 1000, 3
NO_SUCH_FIGHT = "There is no such fight. Check that the whole link was copied, and sign in if the fight is private."


class OutdatedError(Exception):
    """The open turn has to be restarted, which takes a write."""


class Repository:
    def __init__(self, community: Community, uptime: Uptime) -> None:
        self._community = community
        self._uptime = uptime
        self._loaded: OrderedDict[str, Bout] = OrderedDict()
        self._guard = threading.Lock()

    def cached(self, fight_id: str, revision: int | None) -> Bout | None:
        """The copy in memory, if it is at that revision."""
        known = self._loaded.get(fight_id)
        return known if known and known.revision == revision else None

    def position(self, bout: Bout, entry: int) -> Position:
        with self._community.database.reading() as connection:
            return Position.stored(bout.setup, stored.position(connection, bout.id, entry))

    def add(self, connection: Connection, bout: Bout) -> None:
        fixed = {"id": bout.id, "rules": bout.setup.rulebook.key, "created_at": bout.now}
        stored.add_fight(connection, fixed | _columns(bout) | _setup_columns(bout.setup))

    def save(self, connection: Connection, bout: Bout, before: Bout | None) -> None:
        bout.revision += 1
        if bout.record.arrangement.clock:
            clocks.wind(bout, self._uptime.now())
        if before and bout.setup is not before.setup:
            stored.change_fight(connection, bout.id, _setup_columns(bout.setup))
        stored.save_fight(connection, bout.id, _columns(bout))
        stored.append(connection, bout.id, bout.new_entries)
        keep_up(connection, bout, before)
        bout.latest = (*bout.latest, *(entry for entry, _ in bout.new_entries))[-_ENTRIES_IN_MEMORY:]
        bout.new_entries = []
        self._community.database.once_committed(partial(self._remember, bout))
        self._community.announce(connection, bout.id, bout.revision)

    def _remember(self, bout: Bout) -> None:
        with self._guard:
            self._loaded[bout.id] = bout
            self._loaded.move_to_end(bout.id)
            if len(self._loaded) > _BOUTS_IN_MEMORY:
                self._loaded.popitem(last=False)

    def load(self, connection: Connection, fight_id: str, lock: bool) -> Bout:
        if (revision := stored.revision(connection, fight_id, lock=lock)) is None:
            raise NotFoundError(NO_SUCH_FIGHT)
        if known := self.cached(fight_id, revision):
            return known
        row = stored.fight(connection, fight_id)
        if row["rules"] not in KEYS:
            raise StoredFightError(f"it has no rulebook called {quoted(row['rules'])}")
        setup = Setup.stored(rulebook(row["rules"]), row["setup"])
        bout = Bout(fight_id, row["revision"], setup, shapes.load(Record, row["record"]), row["updated_at"])
        if bout.record.position_entry:
            position = Position.stored(setup, stored.position(connection, fight_id, bout.record.position_entry))
            bout.match = bout.new_match(partial(self.position, bout))
            if not bout.match.resume(position):
                if not lock:
                    raise OutdatedError
                bout.now = self._community.clock()
                context = context_of(bout.match)
                bout.write(bout.match.restart(position, bout.next_entry), context=context)
                return bout
        self._community.database.once_committed(partial(self._remember, bout))
        return bout


def _columns(bout: Bout) -> dict[str, Any]:
    return {
        "revision": bout.revision,
        "status": bout.status,
        "record": shapes.dump(bout.record),
        "updated_at": bout.now,
        "visibility": bout.record.arrangement.visibility,
        "due_at": 0
        if bout.unreported or bout.computer_seat or standing_orders.next_answer(bout)
        else clocks.next_due(bout),
    }


def _setup_columns(setup: Setup) -> dict[str, Any]:
    return {"title": setup.title, "setup": setup.written()}
