"""A fight's changes as they happen, for server-sent events."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Hashable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Query
from fastapi.sse import ServerSentEvent
from starlette.concurrency import run_in_threadpool

from dicefight.core.log import Entry
from dicefight.service.bout import Bout
from dicefight.service.fights import Fights
from dicefight.store.database import StorageError
from dicefight.web.site import Visiting

Draw = Callable[[Bout, list[Entry]], list[ServerSentEvent]]

PAGE = 200  # entries at a time
EntryNumber = Annotated[int, Query(ge=0, lt=2**31)]


async def _resume_from(after: EntryNumber = 0, last_event_id: Annotated[str, Header()] = "") -> int:
    """A browser sends Last-Event-ID only when it reconnects by itself, and then it is the later of the two."""
    return (
        int(last_event_id) if last_event_id.isascii() and last_event_id.isdigit() and len(last_event_id) < 10 else after
    )


After = Annotated[int, Depends(_resume_from)]


def catch_up(fights: Fights, fight_id: str, after: int) -> tuple[Bout, list[Entry]]:
    bout = fights.read(fight_id)
    return bout, fights.log(bout, after, after + PAGE)


async def _follow(
    fights: Fights, fight_id: str, after: int, draw: Draw, audience: Hashable
) -> AsyncGenerator[ServerSentEvent]:
    """The fight with its entries past `after`: at once, and again at each change. Nothing queues for a slow reader.

    Those of one audience who have come equally far share one drawing.
    """

    def drawn(after: int) -> tuple[Bout, int, list[ServerSentEvent]]:
        bout, entries = catch_up(fights, fight_id, after)
        return bout, entries[-1].number if entries else after, draw(bout, entries)

    watchers, revision = fights.community.watchers, None
    with watchers.watch(fight_id) as changed:
        while await changed.wait() and not watchers.closing:
            changed.clear()
            shared, key = watchers.shared(fight_id), (asyncio.get_running_loop(), audience, after)
            if key not in shared:
                shared[key] = asyncio.ensure_future(run_in_threadpool(drawn, after))
            try:
                bout, reached, events = await asyncio.shield(shared[key])
            except StorageError:
                shared.pop(key, None)
                return  # the reader connects again, and goes on from where it was
            for event in events if reached > after or bout.revision != revision else ():
                yield event
            revision, after = bout.revision, reached
            if after < bout.record.last_entry:
                changed.set()


async def _changes(fights: Fights, subject: str) -> AsyncGenerator[None]:
    """Once at once, and again whenever the subject changes."""
    with fights.community.watchers.watch(subject) as changed:
        while await changed.wait() and not fights.community.watchers.closing:
            changed.clear()
            yield
            await asyncio.sleep(0.5)  # a busy event is drawn again at most this often


@dataclass(frozen=True)
class Streams:
    """FastAPI leaves a stream's generator open if its reader goes while it is blocked, so these are closed here."""

    fights: Fights
    closing: AsyncExitStack

    def of_fight(self, fight_id: str, after: int, draw: Draw, audience: Hashable) -> AsyncIterator[ServerSentEvent]:
        self.closing.push_async_callback((stream := _follow(self.fights, fight_id, after, draw, audience)).aclose)
        return stream

    def of_changes(self, subject: str) -> AsyncIterator[None]:
        self.closing.push_async_callback((stream := _changes(self.fights, subject)).aclose)
        return stream


async def _streams(visit: Visiting) -> AsyncIterator[Streams]:
    async with AsyncExitStack() as closing:
        yield Streams(visit.fights, closing)


Streaming = Annotated[Streams, Depends(_streams)]
