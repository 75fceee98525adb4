"""Tells each room what has happened in its fights, wherever the moves were made, and remembers how far it has got."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from dicefight.chat.buttons import buttons_for
from dicefight.chat.command import shareable, tag
from dicefight.chat.conversation import Conversation
from dicefight.chat.messages import Button, Message
from dicefight.core.engine.log import LogEntry
from dicefight.core.story.events import PhraseAdded, SeedSealed
from dicefight.core.story.spans import Line, line
from dicefight.core.text.names import REFEREE
from dicefight.service.chat.feeds import Feeds
from dicefight.service.chat.holds import Person
from dicefight.service.fights.events import Accepted, Began, SeatTaken
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.service.tournaments.overview import overview
from dicefight.store.chat import Feed

_log = logging.getLogger(__name__)
_SECONDS_BETWEEN_LOOKS, _SECONDS_AFTER_A_FAILURE = 0.4, 5
_ENTRIES_AT_A_TIME = 5  # of one fight, before the others have their turn
_ENTRIES_IN_AN_INTRODUCTION = 200
_UNTOLD = {each.tag for each in (SeatTaken, Accepted, Began, SeedSealed, PhraseAdded)}


class Outlet(Protocol):
    async def open_room(self, channel: str, title: str, subject: str) -> str: ...

    async def post(self, room: str, message: Message) -> None:
        """Returns once the service has it."""


class Announcer:
    def __init__(self, conversation: Conversation, outlet: Outlet) -> None:
        self._talk = conversation
        self._outlet = outlet
        self._community = conversation.fights.community
        self._feeds = Feeds(self._community, conversation.holds.network)
        self._resting: dict[str, float] = {}
        self.news = asyncio.Event()

    async def run(self) -> None:
        await asyncio.to_thread(self._feeds.forget_the_old)
        while True:
            self.news.clear()
            try:
                await self.tell()
            except Exception as error:
                _log.warning("The announcer cannot read the fights: %r", error)
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_BETWEEN_LOOKS):
                    await self.news.wait()

    async def tell(self) -> bool:
        """Tells each room what is new, once. False if there was nothing to tell."""
        now = asyncio.get_running_loop().time()
        self._resting = {subject: until for subject, until in self._resting.items() if until > now}
        feeds = [each for each in await asyncio.to_thread(self._feeds.behind) if each[0].subject not in self._resting]
        for feed, kind in feeds:
            try:
                await (self._tell_fight if kind == "fights" else self._tell_tournament)(feed)
            except Exception as error:  # one room that cannot be posted to must not hold up the others
                _log.warning("Could not post to %s: %r", feed.channel, error)
                self._resting[feed.subject] = now + _SECONDS_AFTER_A_FAILURE
        return bool(feeds)

    async def _tell_fight(self, feed: Feed) -> None:
        fights = self._talk.fights
        stored_fight = await asyncio.to_thread(fights.read, feed.subject)
        posted = (
            feed.posted if feed.posted <= stored_fight.record.last_entry else stored_fight.record.last_entry - 1
        )  # after a restore
        if not feed.room:
            room = await self._outlet.open_room(feed.channel, stored_fight.setup.title, stored_fight.id)
            feed = await asyncio.to_thread(self._feeds.save, replace(feed, room=room))
        most = _ENTRIES_AT_A_TIME if feed.revision else _ENTRIES_IN_AN_INTRODUCTION
        entries = await asyncio.to_thread(fights.log, stored_fight, posted, posted + most)
        # What leads up to the fight is told as one message, and after that each move is its own.
        for batch in [[each] for each in entries] if feed.revision else [entries]:
            last = batch[-1].number if batch else posted
            if message := await asyncio.to_thread(
                self._message, stored_fight, batch, last, introducing=not feed.revision
            ):
                await self._outlet.post(feed.room, message)
            feed = await asyncio.to_thread(self._feeds.save, replace(feed, posted=last, revision=-1))
        if feed.posted >= stored_fight.record.last_entry:
            await asyncio.to_thread(
                self._feeds.save,
                replace(feed, revision=stored_fight.revision, over=stored_fight.status in ("finished", "declined")),
            )
        else:
            self.news.set()

    def _message(
        self, stored_fight: StoredFight, entries: Sequence[LogEntry], last: int, introducing: bool
    ) -> Message | None:
        lines = [each for entry in entries for each in self._story(stored_fight, entry)]
        stepped_out = (
            stored_fight.record.billing and any(entry.event(Accepted) for entry in entries) and not stored_fight.match
        )
        if not (lines or introducing or stepped_out):
            return None
        if introducing:
            billed = (
                stored_fight.record.billing.title if stored_fight.record.billing else stored_fight.setup.rulebook.title
            )
            link = shareable(self._community, f"/f/{stored_fight.id}")
            lines.insert(0, line(f"{stored_fight.setup.title} ({billed}). {link}".strip()))
        message = Message([line(tag(stored_fight.id), tone="heading"), *lines], key=f"{stored_fight.id}-{last}")
        moved_on = introducing or last == (stored_fight.record.position_entry or stored_fight.record.last_entry)
        return (
            self._with_next_move(stored_fight, message, moved_on)
            if stored_fight.status in ("live", "challenge")
            else message
        )

    def _story(self, stored_fight: StoredFight, entry: LogEntry) -> list[Line]:
        events = [each for each in entry.events if each["event"] not in _UNTOLD]
        if (stored_fight.id, entry.number) in self._talk.mover.seen_here:
            self._talk.mover.seen_here.discard((stored_fight.id, entry.number))
            events = [{**each, "emote": ""} if "emote" in each else each for each in events if each.get("words") != ""]
        return stored_fight.story(replace(entry, events=events))

    def _with_next_move(self, stored_fight: StoredFight, message: Message, moved_on: bool) -> Message:
        players = range(len(stored_fight.record.players))
        holders = {number: self._talk.holds.holders(stored_fight, number) for number in players}
        asked = sorted(stored_fight.asked) if moved_on else []
        pings = {hold.identity: Person(hold.nick, (hold.identity,)) for number in asked for hold in holders[number][:1]}
        spared = [hold.nick for each in holders.values() for hold in each if hold.identity not in pings]
        if not moved_on:
            return replace(message, spared=spared)
        how = "" if stored_fight.match else f" Say {self._talk.prefix}{_verb_to_begin(stored_fight)}."
        lines = [*message.lines, line(stored_fight.awaiting + how)]
        return replace(message, lines=lines, pings=list(pings.values()), spared=spared, buttons=_buttons(stored_fight))

    async def _tell_tournament(self, feed: Feed) -> None:
        tournament = await asyncio.to_thread(overview, self._community, feed.subject)
        for bracket in tournament.brackets:
            bouts = [each.fight for each in bracket.bouts if each.fight and each.status in ("ready", "live")]
            await asyncio.to_thread(self._feeds.follow_new, bouts, feed.channel)
            if bracket.status == "over" and (ending := f"{bracket.id} {bracket.champion}") not in feed.told:
                said = f"{tournament.plan.name}, {bracket.plan.name}: the champion is {bracket.champion or 'nobody'}."
                await self._outlet.post(
                    feed.channel, Message([line(said, tone="end")], key=f"{bracket.id}-{tournament.revision}")
                )
                feed = await asyncio.to_thread(self._feeds.save, replace(feed, told=[*feed.told, ending]))
        await asyncio.to_thread(self._feeds.save, replace(feed, revision=tournament.revision))


def _verb_to_begin(stored_fight: StoredFight) -> str:
    return "order" if stored_fight.waiting_on == [REFEREE] else "accept"


def _buttons(stored_fight: StoredFight) -> list[Button]:
    if not stored_fight.match:
        verb = _verb_to_begin(stored_fight)
        return [Button("Give the order" if verb == "order" else "Step out", f"{verb} #{stored_fight.id}")]
    if len(stored_fight.asked) == 1 and len(stored_fight.waiting_on) == 1:
        return buttons_for(stored_fight, stored_fight.waiting_on[0])
    return [Button("My moves", f"help #{stored_fight.id}")]
