"""Processes that work out odds, so that no request or move ever waits for the CPU that they take."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import Any, TypeVar

from dicefight.core.errors import DicefightError
from dicefight.odds.jobs import settle_in
from dicefight.service.errors import TooOftenError

T = TypeVar("T")
_ANSWERS_KEPT = 500


class OddsPool:
    """One process, started when it is first needed. Those who ask the same thing share one answer."""

    def __init__(self, most_waiting: int) -> None:
        self._most_waiting = most_waiting
        self._pool: ProcessPoolExecutor | None = None
        self._answers: OrderedDict[Hashable, Future[Any]] = OrderedDict()
        self._guard = threading.Lock()

    def known(self, key: Hashable) -> Future[Any] | None:
        """Gives an answer that has been worked out already. A refusal is an answer too, and a crash is not."""
        found = self._answers.get(key)
        failed = (
            found and found.done() and (found.cancelled() or not isinstance(found.exception(), DicefightError | None))
        )
        return None if failed else found

    def ask(self, key: Hashable, job: Callable[..., T], *given: object) -> Future[T]:
        with self._guard:
            if found := self.known(key):
                return found
            if sum(not each.done() for each in self._answers.values()) >= self._most_waiting:
                raise TooOftenError("Too many odds are being worked out just now. Try again in a few seconds.", 5)
            try:
                answer = self._started().submit(job, *given)
            except BrokenProcessPool:
                self._pool = None
                answer = self._started().submit(job, *given)
            self._answers[key] = answer
            if len(self._answers) > _ANSWERS_KEPT:
                self._answers.popitem(last=False)
            return answer

    def _started(self) -> ProcessPoolExecutor:
        self._pool = self._pool or ProcessPoolExecutor(1, get_context("spawn"), settle_in)
        return self._pool

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
