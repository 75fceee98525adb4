"""The one way to read a fight, and to change one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from dicefight.core.errors import StoredFightError
from dicefight.core.events import SeedSealed
from dicefight.core.faults import RuleFaultError
from dicefight.core.log import Entry
from dicefight.core.match import Step
from dicefight.core.position import Position
from dicefight.core.setup import Setup
from dicefight.service import making, standing_orders, tokens
from dicefight.service.analysts import Analyst
from dicefight.service.bout import Bout, Change
from dicefight.service.community import Community
from dicefight.service.errors import NotFoundError
from dicefight.service.events import ByStandingOrder
from dicefight.service.record import Record, Ticket
from dicefight.service.repository import NO_SUCH_FIGHT, OutdatedError, Repository
from dicefight.service.uptime import Uptime
from dicefight.store import fights as stored
from dicefight.store.accounts import Account
from dicefight.store.batches import Batches


class Fights:
    """The application's context: every use case takes one. It holds the workers that they share."""

    def __init__(self, community: Community) -> None:
        self.community = community
        self.database = community.database
        self.batches = Batches(community.database)
        self.uptime = Uptime(community)
        self.analyst = Analyst(most_waiting=8)
        self._repository = Repository(community, self.uptime)

    def ticket(self, token: str) -> Ticket:
        with self.database.reading() as connection:
            if found := stored.ticket(connection, tokens.digest(token)):
                return Ticket(*found)
        raise NotFoundError("This link opens no seat. Check that all of it was copied, or ask for a new one.")

    def read(self, fight_id: str, revision: int | None = None) -> Bout:
        """Loads a fight. If the cached copy is at `revision`, the database is not asked."""
        if known := self._repository.cached(fight_id, revision):
            return known
        try:
            with self.database.reading() as connection:
                return self._repository.load(connection, fight_id, lock=False)
        except OutdatedError:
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
            raise NotFoundError(NO_SUCH_FIGHT)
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
        return self._repository.position(bout, entry)

    @contextmanager
    def creating(self, setup: Setup, record: Record) -> Iterator[Change]:
        bout = Bout(tokens.new_id(), 0, setup, record, self.community.clock())
        with self.database.writing() as connection:
            self._repository.add(connection, bout)
            bout.write(Step([SeedSealed(record.seed.hash)]), context={"fight": bout.id})
            yield Change(bout, connection, partial(self.position, bout))
            self._repository.save(connection, bout, None)

    @contextmanager
    def changing(self, fight_id: str) -> Iterator[Change]:
        """Changes a fight, and then follows any standing orders that this brings due.

        Nobody sees the change until it is on disk, and if the block raises there is no change.
        """
        with self._transaction(fight_id) as change:
            yield change
        with suppress(RuleFaultError):  # the change stands, and the scheduler tries the order again
            self.follow_orders(change.bout)

    def follow_orders(self, bout: Bout) -> None:
        """Gives every answer that a standing order has ready, each in a transaction of its own."""
        while standing_orders.next_answer(bout):
            with self._transaction(bout.id) as change:
                bout = change.bout
                making.carry_in(change)
                if answer := standing_orders.next_answer(bout):
                    making.make(change, *answer, before=[ByStandingOrder(answer[0])])

    @contextmanager
    def _transaction(self, fight_id: str) -> Iterator[Change]:
        with self.database.writing() as connection:
            before = self._repository.load(connection, fight_id, lock=True)
            bout = before.copy(self.community.clock())
            bout.new_entries = list(before.new_entries)  # a restarted turn
            yield Change(bout, connection, partial(self.position, bout))
            if bout.new_entries or bout.record != before.record:
                self._repository.save(connection, bout, before)
