"""Group commit. SQLite has one writer, so writes that arrive together share a transaction and its wait for the disk."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from dicefight.store.database import Database, is_outage

T = TypeVar("T")
_MOST_IN_A_BATCH = 32
_GATHERING_SECONDS = 0.003
_POSTGRESQL_WRITERS = 4


class Batches:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._busy = False
        self._this_thread = threading.local()
        self._threads = ThreadPoolExecutor(1 if database.file else _POSTGRESQL_WRITERS, "writer", self._mark_writer)

    def _mark_writer(self) -> None:
        self._this_thread.is_a_writer = True

    def run(self, work: Callable[[], T]) -> T:
        """Does the work in a batch, and waits for it. Within a batch or a transaction it is done on the spot."""
        if self._database.in_transaction or hasattr(self._this_thread, "is_a_writer"):
            return work()
        return self.submit(work).result()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        """The result comes only once all that the work wrote is on disk. One that fails does not undo the others."""
        if not self._database.file:  # PostgreSQL groups commits itself, and fights there are locked one by one
            return self._threads.submit(work)
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()
        self._waiting.append((work, future))
        self._threads.submit(self._run)
        return future

    def _run(self) -> None:
        if not self._waiting:
            return
        if self._busy:  # more are surely on their way. A lone move never waits
            time.sleep(_GATHERING_SECONDS)
        batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), _MOST_IN_A_BATCH))]
        try:
            with self._database.writing():
                answers = [_attempt(work, future) for work, future in batch]
        except Exception as error:
            answers = [partial(future.set_exception, error) for _, future in batch]
        self._busy = len(batch) > 1 or bool(self._waiting)
        for answer in answers:
            answer()


def _attempt(work: Callable[[], T], future: Future[T]) -> Callable[[], None]:
    try:
        return partial(future.set_result, work())
    except Exception as error:
        if is_outage(error):
            raise
        return partial(future.set_exception, error)
