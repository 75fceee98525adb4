"""Tells each room what has happened in its fights, wherever the moves were made, and remembers how far it has got."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from dicefight.chat.buttons import buttons_for
from dicefight.chat.conversation import Conversation
from dicefight.chat.messages import Button, Message
from dicefight.chat.parley import shareable, tag
from dicefight.core.events import PhraseAdded, SeedSealed
from dicefight.core.log import Entry
from dicefight.core.names import REFEREE
from dicefight.core.story import Line, line
from dicefight.service.bout import Bout
from dicefight.service.chat.feeds import Feeds
from dicefight.service.chat.holds import Person
from dicefight.service.events import Accepted, Began, SeatTaken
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


class Herald:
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
                _log.warning("The herald cannot read the fights: %r", error)
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_BETWEEN_LOOKS):
                    await self.news.wait()

    async def tell(self) -> bool:
        """One round of the rooms. False if there was nothing to tell."""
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
        bout = await asyncio.to_thread(fights.read, feed.subject)
        posted = feed.posted if feed.posted <= bout.record.last_entry else bout.record.last_entry - 1  # after a restore
        if not feed.room:
            room = await self._outlet.open_room(feed.channel, bout.setup.title, bout.id)
            feed = await asyncio.to_thread(self._feeds.save, replace(feed, room=room))
        most = _ENTRIES_AT_A_TIME if feed.revision else _ENTRIES_IN_AN_INTRODUCTION
        entries = await asyncio.to_thread(fights.log, bout, posted, posted + most)
        # What leads up to the fight is told as one message, and after that each move is its own.
        for batch in [[each] for each in entries] if feed.revision else [entries]:
            last = batch[-1].number if batch else posted
            if message := await asyncio.to_thread(self._message, bout, batch, last, introducing=not feed.revision):
                await self._outlet.post(feed.room, message)
            feed = await asyncio.to_thread(self._feeds.save, replace(feed, posted=last, revision=-1))
        if feed.posted >= bout.record.last_entry:
            await asyncio.to_thread(
                self._feeds.save, replace(feed, revision=bout.revision, over=bout.status in ("finished", "declined"))
            )
        else:
            self.news.set()

    def _message(self, bout: Bout, entries: Sequence[Entry], last: int, introducing: bool) -> Message | None:
        lines = [each for entry in entries for each in self._story(bout, entry)]
        stepped_out = bout.record.billing and any(entry.event(Accepted) for entry in entries) and not bout.match
        if not (lines or introducing or stepped_out):
            return None
        if introducing:
            billed = bout.record.billing.title if bout.record.billing else bout.setup.rulebook.title
            lines.insert(
                0, line(f"{bout.setup.title} ({billed}). {shareable(self._community, f'/f/{bout.id}')}".strip())
            )
        message = Message([line(tag(bout.id), tone="heading"), *lines], key=f"{bout.id}-{last}")
        moved_on = introducing or last == (bout.record.position_entry or bout.record.last_entry)
        return self._with_next_move(bout, message, moved_on) if bout.status in ("live", "challenge") else message

    def _story(self, bout: Bout, entry: Entry) -> list[Line]:
        events = [each for each in entry.events if each["event"] not in _UNTOLD]
        if (bout.id, entry.number) in self._talk.mover.seen_here:
            self._talk.mover.seen_here.discard((bout.id, entry.number))
            events = [{**each, "emote": ""} if "emote" in each else each for each in events if each.get("words") != ""]
        return bout.story(replace(entry, events=events))

    def _with_next_move(self, bout: Bout, message: Message, moved_on: bool) -> Message:
        players = range(len(bout.record.players))
        holders = {number: self._talk.holds.holders(bout, number) for number in players}
        asked = sorted(bout.asked) if moved_on else []
        pings = {hold.identity: Person(hold.nick, (hold.identity,)) for number in asked for hold in holders[number][:1]}
        spared = [hold.nick for each in holders.values() for hold in each if hold.identity not in pings]
        if not moved_on:
            return replace(message, spared=spared)
        how = "" if bout.match else f" Say {self._talk.prefix}{_verb_to_begin(bout)}."
        lines = [*message.lines, line(bout.awaiting + how)]
        return replace(message, lines=lines, pings=list(pings.values()), spared=spared, buttons=_buttons(bout))

    async def _tell_tournament(self, feed: Feed) -> None:
        event = await asyncio.to_thread(overview, self._community, feed.subject)
        for bracket in event.brackets:
            bouts = [each.fight for each in bracket.bouts if each.fight and each.status in ("ready", "live")]
            await asyncio.to_thread(self._feeds.follow_new, bouts, feed.channel)
            if bracket.status == "over" and (ending := f"{bracket.id} {bracket.champion}") not in feed.told:
                said = f"{event.plan.name}, {bracket.plan.name}: the champion is {bracket.champion or 'nobody'}."
                await self._outlet.post(
                    feed.channel, Message([line(said, tone="end")], key=f"{bracket.id}-{event.revision}")
                )
                feed = await asyncio.to_thread(self._feeds.save, replace(feed, told=[*feed.told, ending]))
        await asyncio.to_thread(self._feeds.save, replace(feed, revision=event.revision))


def _verb_to_begin(bout: Bout) -> str:
    return "order" if bout.waiting_on == [REFEREE] else "accept"


def _buttons(bout: Bout) -> list[Button]:
    if not bout.match:
        verb = _verb_to_begin(bout)
        return [Button("Give the order" if verb == "order" else "Step out", f"{verb} #{bout.id}")]
    if len(bout.asked) == 1 and len(bout.waiting_on) == 1:
        return buttons_for(bout, bout.waiting_on[0])
    return [Button("My moves", f"help #{bout.id}")]
