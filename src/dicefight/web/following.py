"""A fight's changes as they happen, for server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Header, Query
from starlette.concurrency import run_in_threadpool

from dicefight.core.log import Entry
from dicefight.service.bout import Bout
from dicefight.service.fights import Fights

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


async def follow(fights: Fights, fight_id: str, after: int) -> AsyncIterator[tuple[Bout, list[Entry]]]:
    """The fight with its entries past `after`: at once, and again at each change. Nothing queues for a slow reader."""
    revision = None
    with fights.community.watchers.watch(fight_id) as changed:
        while await changed.wait() and not fights.community.watchers.closing:
            changed.clear()
            bout, entries = await run_in_threadpool(catch_up, fights, fight_id, after)
            if entries or bout.revision != revision:
                yield bout, entries
            revision, after = bout.revision, entries[-1].number if entries else after
            if after < bout.record.last_entry:
                changed.set()


async def changes(fights: Fights, subject: str) -> AsyncIterator[None]:
    """Once at once, and again whenever the subject changes."""
    with fights.community.watchers.watch(subject) as changed:
        while await changed.wait() and not fights.community.watchers.closing:
            changed.clear()
            yield
            await asyncio.sleep(0.5)  # a busy event is drawn again at most this often
