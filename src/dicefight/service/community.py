"""What every part of the service works with."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Connection

from dicefight.core.dice.faces import Seed
from dicefight.service.background.watchers import Watchers
from dicefight.store import signals
from dicefight.store.database import Database


@dataclass(frozen=True)
class Community:
    database: Database
    clock: Callable[[], float] = time.time
    new_seed: Callable[[], Seed] = Seed.new
    watchers: Watchers = field(default_factory=Watchers)

    def announce(self, connection: Connection, subject: str, revision: int) -> None:
        """Wakes whoever watches the subject, in every process, once the transaction is on disk."""
        signals.send(connection, subject, revision)
        self.database.once_committed(partial(self.watchers.wake, subject, revision))
