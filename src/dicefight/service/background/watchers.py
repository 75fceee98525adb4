"""Waking whoever is watching a fight. A wake-up carries nothing: the watcher reads on from its own place in the log."""

import asyncio
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

_Watcher = tuple[asyncio.AbstractEventLoop, asyncio.Event]


class Watchers:
    def __init__(self) -> None:
        self._watching: dict[str, set[_Watcher]] = {}
        self._woken_for: dict[str, int] = {}
        self._shared: dict[str, dict[Hashable, Any]] = {}
        self._guard = threading.Lock()
        self.closing = False

    @property
    def watched(self) -> list[str]:
        with self._guard:
            return list(self._watching)

    @contextmanager
    def watch(self, subject: str) -> Iterator[asyncio.Event]:
        """The event starts out set, so that the watcher looks once before it first waits."""
        watcher = asyncio.get_running_loop(), asyncio.Event()
        watcher[1].set()
        with self._guard:
            self._watching.setdefault(subject, set()).add(watcher)
        try:
            yield watcher[1]
        finally:
            with self._guard:
                self._watching[subject].discard(watcher)
                if not self._watching[subject]:
                    del self._watching[subject]
                    self._woken_for.pop(subject, None)
                    self._shared.pop(subject, None)

    def revision(self, subject: str) -> int | None:
        """The one that its watchers were last woken for."""
        return self._woken_for.get(subject)

    def shared(self, subject: str) -> dict[Hashable, Any]:
        """What its watchers have worked out since they were last woken."""
        with self._guard:
            return self._shared.setdefault(subject, {})

    def wake(self, subject: str, revision: int | None = None) -> None:
        """Wakes a subject's watchers.

        May be called from any thread. A revision wakes them once, however many times it is heard of.
        """
        with self._guard:
            if subject not in self._watching or (revision is not None and self._woken_for.get(subject) == revision):
                return
            self._woken_for[subject] = revision or 0
            self._shared.pop(subject, None)
            watchers = list(self._watching[subject])
        for loop, event in watchers:
            with suppress(RuntimeError):  # its loop has just closed
                loop.call_soon_threadsafe(event.set)

    def wake_all(self) -> None:
        """Wakes every watcher, to find out whether they may still watch."""
        for subject in self.watched:
            self.wake(subject)

    def close(self) -> None:
        """Ends every stream, which would otherwise hold up the server's shutdown."""
        self.closing = True
        self.wake_all()
