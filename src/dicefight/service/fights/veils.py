"""What is left of a card or a ruling while the referee hides a fighter's numbers. Lines mark their own secrets."""

import re
from collections.abc import Collection
from dataclasses import replace

from dicefight.core.story.cards import Card, Spot, Tag
from dicefight.core.story.events import Event, Ruled
from dicefight.core.text.words import listed

_IN_PLAIN_SIGHT = re.compile(r" (place \d+|team .*|numbers \w+|run-by \w+|position -?\d+)$")


def veil_card(card: Card) -> Card:
    """Keeps what anyone in the scene could see: where the fighter stands, and how they are afflicted or helped."""
    tags = [Tag(each.text, tone=each.tone) for each in card.tags if each.tone != "plain"]
    return Card("numbers hidden", (), tags, card.spot and Spot(card.spot.position, 0))


def veil_ruling(event: Event, veiled: Collection[str]) -> Event:
    if not (veiled and isinstance(event, Ruled) and event.words.startswith(("set ", "effect "))):
        return event
    named = [name for name in veiled if re.search(rf" {re.escape(name)}[ ,]", event.words)]
    if not named or _IN_PLAIN_SIGHT.search(event.words):
        return event
    return replace(event, words=f"a change to {listed(named)}")
