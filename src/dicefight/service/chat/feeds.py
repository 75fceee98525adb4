"""Which channel is told of which fight or tournament, and how far each has been told."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import ColumnElement

from dicefight.service.chat.holds import Holds
from dicefight.service.community import Community
from dicefight.store import schema
from dicefight.store.chat import FEEDS, Feed, behind

Kind = Literal["fights", "tournaments"]
_MOST_IN_A_CHANNEL = 600
_KEPT_SECONDS = 7 * 86_400


@dataclass(frozen=True)
class Feeds:
    community: Community
    network: str

    def follow(self, subject: str, channel: str, posted: int = 0) -> None:
        """Has the fight or tournament told in that channel from now on, starting after the entry `posted`."""
        self.save(Feed(self.network, subject, channel, posted=posted))

    def follow_new(self, subjects: Iterable[str], channel: str) -> None:
        """Follows those that no channel follows yet."""
        with self.community.database.writing() as connection:
            for each in subjects:
                FEEDS.add(connection, Feed(self.network, each, channel, updated_at=self.community.clock()))

    def is_followed(self, subject: str) -> bool:
        with self.community.database.reading() as connection:
            return FEEDS.get(connection, network=self.network, subject=subject) is not None

    def save(self, feed: Feed) -> Feed:
        with self.community.database.writing() as connection:
            FEEDS.put(connection, feed := replace(feed, updated_at=self.community.clock()))
        return feed

    def latest(self, kind: Kind, channel: str = "", id_prefix: str = "") -> list[Feed]:
        """The feeds of a channel, or of every channel, the latest first."""
        table = schema.metadata.tables[kind]
        fitting: list[ColumnElement[bool]] = [table.select().where(table.c.id == FEEDS.c.subject).exists()]
        fitting.append(FEEDS.c.subject.startswith(id_prefix))
        if channel:
            fitting.append(FEEDS.c.channel == channel)
        with self.community.database.reading() as connection:
            order = FEEDS.c.updated_at.desc()
            return FEEDS.all(connection, *fitting, order=order, limit=_MOST_IN_A_CHANNEL, network=self.network)

    def behind(self) -> list[tuple[Feed, Kind]]:
        """The feeds whose subjects have changed since they were last told."""
        kinds: tuple[Kind, ...] = ("fights", "tournaments")
        with self.community.database.reading() as connection:
            return [
                (feed, kind)
                for kind in kinds
                for feed in behind(connection, self.network, schema.metadata.tables[kind])
            ]

    def forget_the_old(self) -> None:
        """Forgets fights that ended a week ago, and who held their seats."""
        with self.community.database.writing() as connection:
            is_old = FEEDS.c.updated_at < self.community.clock() - _KEPT_SECONDS
            for feed in FEEDS.remove(connection, is_old, over=True, network=self.network):
                Holds(self.community, self.network).take_away(f"seat:{feed.subject}/")
