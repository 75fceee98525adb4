"""Loading fights, and changing each in one transaction."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import Connection

from dicefight.core import shapes
from dicefight.core.errors import StoredFightError
from dicefight.core.events import SeedSealed
from dicefight.core.log import Entry, context_of
from dicefight.core.match import Step
from dicefight.core.position import Position
from dicefight.core.setup import Setup
from dicefight.core.words import quoted
from dicefight.rulebooks import KEYS, rulebook
from dicefight.service import clocks, standing_orders, tokens
from dicefight.service.analysts import Analyst
from dicefight.service.bout import Bout
from dicefight.service.community import Community
from dicefight.service.errors import NotFoundError
from dicefight.service.indexes import keep_up
from dicefight.service.record import Record, Ticket
from dicefight.service.uptime import Uptime
from dicefight.store import fights as stored
from dicefight.store.accounts import Account
from dicefight.store.batches import Batches

_BOUTS_IN_MEMORY, _ENTRIES_IN_MEMORY = 1000, 3
_NO_SUCH_FIGHT = "There is no such fight. Check that the whole link was copied, and sign in if the fight is private."


class _OutdatedError(Exception):
    """The open turn has to be restarted, which takes a write."""


@dataclass(frozen=True)
class Change:
    """One transaction on one fight."""

    bout: Bout
    connection: Connection
    recall: Callable[[int], Position]


class Fights:
    def __init__(self, community: Community) -> None:
        self.community = community
        self.database = community.database
        self.batches = Batches(community.database)
        self.uptime = Uptime(community)
        self.analyst = Analyst(most_waiting=8)
        self._loaded: OrderedDict[str, Bout] = OrderedDict()
        self._guard = threading.Lock()

    def ticket(self, token: str) -> Ticket:
        with self.database.reading() as connection:
            if found := stored.ticket(connection, tokens.digest(token)):
                return Ticket(*found)
        raise NotFoundError("This link opens no seat. Check that all of it was copied, or ask for a new one.")

    def read(self, fight_id: str, revision: int | None = None) -> Bout:
        """One who has just heard of its `revision` need not wait for the database."""
        if (known := self._loaded.get(fight_id)) and known.revision == revision:
            return known
        try:
            with self.database.reading() as connection:
                return self._load(connection, fight_id, lock=False)
        except _OutdatedError:
            with self.changing(fight_id) as change:
                return change.bout

    def read_all(self, fight_ids: Iterable[str]) -> list[Bout]:
        """Loads those of the fights that can be opened, so that one that cannot does not break a list."""
        bouts = []
        for fight_id in fight_ids:
            with suppress(StoredFightError):
                bouts.append(self.read(fight_id))
        return bouts

    def visible(self, fight_id: str, account: Account | None) -> Bout:
        """The fight, for someone who has only its id. A private one is for its players, and for admins."""
        bout = self.read(fight_id)
        invited = account and (account.administers or bout.ticket_of(account))
        if bout.record.arrangement.visibility == "private" and not invited:
            raise NotFoundError(_NO_SUCH_FIGHT)
        return bout

    def log(self, bout: Bout, after: int = 0, last: int | None = None) -> list[Entry]:
        """Entries up to those that `bout` has seen, so that the story and the state always agree."""
        last = bout.record.last_entry if last is None else min(last, bout.record.last_entry)
        if after >= last:
            return []
        entries = [each for each in bout.latest if after < each.number <= last]
        if len(entries) < last - after:
            with self.database.reading() as connection:
                entries = stored.log(connection, bout.id, after, last)
        return [entry.without(bout.record.hidden) for entry in entries] if bout.record.hidden else entries

    def position(self, bout: Bout, entry: int) -> Position:
        with self.database.reading() as connection:
            return Position.stored(bout.setup, stored.position(connection, bout.id, entry))

    @contextmanager
    def creating(self, setup: Setup, record: Record) -> Iterator[Change]:
        bout = Bout(tokens.new_id(), 0, setup, record, self.community.clock())
        with self.database.writing() as connection:
            fixed = {"id": bout.id, "rules": setup.rulebook.key, "created_at": bout.now}
            stored.add_fight(connection, fixed | _columns(bout) | _setup_columns(setup))
            bout.write(Step([SeedSealed(record.seed.hash)]), context={"fight": bout.id})
            yield Change(bout, connection, partial(self.position, bout))
            self._save(connection, bout, None)

    @contextmanager
    def changing(self, fight_id: str) -> Iterator[Change]:
        """Nobody sees the change until it is on disk, and if the block raises there is no change."""
        with self.database.writing() as connection:
            before = self._load(connection, fight_id, lock=True)
            bout = before.copy(self.community.clock())
            bout.new_entries = list(before.new_entries)  # a restarted turn
            yield Change(bout, connection, partial(self.position, bout))
            if bout.new_entries or bout.record != before.record:
                self._save(connection, bout, before)

    def _save(self, connection: Connection, bout: Bout, before: Bout | None) -> None:
        bout.revision += 1
        if bout.record.arrangement.clock:
            clocks.wind(bout, self.uptime.now())
        if before and bout.setup is not before.setup:
            stored.change_fight(connection, bout.id, _setup_columns(bout.setup))
        stored.save_fight(connection, bout.id, _columns(bout))
        stored.append(connection, bout.id, bout.new_entries)
        keep_up(connection, bout, before)
        bout.latest = (*bout.latest, *(entry for entry, _ in bout.new_entries))[-_ENTRIES_IN_MEMORY:]
        bout.new_entries = []
        self.database.once_committed(partial(self._remember, bout))
        self.community.announce(connection, bout.id, bout.revision)

    def _remember(self, bout: Bout) -> None:
        with self._guard:
            self._loaded[bout.id] = bout
            self._loaded.move_to_end(bout.id)
            if len(self._loaded) > _BOUTS_IN_MEMORY:
                self._loaded.popitem(last=False)

    def _load(self, connection: Connection, fight_id: str, lock: bool) -> Bout:
        if (revision := stored.revision(connection, fight_id, lock=lock)) is None:
            raise NotFoundError(_NO_SUCH_FIGHT)
        if (known := self._loaded.get(fight_id)) and known.revision == revision:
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
                    raise _OutdatedError
                bout.now = self.community.clock()
                context = context_of(bout.match)
                bout.write(bout.match.restart(position, bout.next_entry), context=context)
                return bout
        self.database.once_committed(partial(self._remember, bout))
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
