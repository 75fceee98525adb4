"""Who wants to hear of their turn, and what they have yet to be told."""

from dataclasses import dataclass
from typing import Literal

from dicefight.store import schema
from dicefight.store.rows import Rows

NoticeKind = Literal["turn", "clock", "declined"]


@dataclass(slots=True, frozen=True)
class Subscription:
    listener: str
    endpoint: str
    p256dh: str
    auth: str
    created_at: float


@dataclass(slots=True, frozen=True)
class Notice:
    fight_id: str
    player: int
    kind: NoticeKind


SUBSCRIPTIONS = Rows(schema.subscriptions, Subscription)
NOTICES = Rows(schema.notices, Notice)


def seat_listener(fight_id: str, player: int) -> str:
    """The listener that a seat's link stands for. An account's is its id."""
    return f"{fight_id}/{player}"
