"""N23, S27: what follows a stored character from fight to fight.

The character's row is the one truth. It is locked for every move, and a fight that disagrees with it is first put right
by a ruling. So two fights at once share one defensive roll, and a wound taken in one is felt in the other.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dicefight.core.rules.rulebook import Carried
from dicefight.service.fights.stored_fight import Change
from dicefight.store.characters import CHARACTERS, Character


@dataclass(frozen=True)
class Burden:
    """One carried thing, for one character in one fight."""

    seat: str
    character_id: str
    kind: Carried
    in_fight: bool
    stored: dict[str, Any] | None  # as the character has it, unless its time is up


def running(character: Character, key: str, now: float) -> dict[str, Any] | None:
    stored = character.carried.get(key)
    return stored if stored and stored["until"] > now else None


def burdens(change: Change) -> Iterator[Burden]:
    stored_fight = change.stored_fight
    if not stored_fight.setup.rulebook.carried:
        return
    # In the order of their ids, so that two fights never each hold a lock that the other wants.
    for seat, character_id in sorted(stored_fight.record.characters.items(), key=lambda each: each[1]):
        character = CHARACTERS.get(change.connection, lock=True, id=character_id)
        for kind in stored_fight.setup.rulebook.carried:
            if character and (holds := kind.holds(stored_fight.fight.named(seat))) is not None:
                yield Burden(seat, character_id, kind, holds, running(character, kind.key, stored_fight.now))


def corrections(change: Change) -> list[str]:
    """The rulings that make the fight agree with its characters."""
    match = change.stored_fight.playing
    if match.fight.result or match.position.proposal:
        return []
    rulings = []
    for each in burdens(change):
        if each.in_fight != bool(each.stored) and match.fight.named(each.seat).in_fight:
            words, why = (
                (each.kind.lay, "carried from another fight") if each.stored else (each.kind.lift, "it is over")
            )
            rulings.append(words.format(f'"{each.seat}"') + f" | {each.kind.label}: {why}")
    return rulings


def keep(change: Change, before: list[Burden], by_referee: bool) -> None:
    """Stores what a move has changed. Only a referee can lift what another fight did."""
    stored_fight = change.stored_fight
    for each in before:
        holds = each.kind.holds(stored_fight.fight.named(each.seat))
        if holds and not each.in_fight and not each.stored:
            _store(change, each, {"until": stored_fight.now + each.kind.hours * 3600, "fight": stored_fight.id})
        elif each.in_fight and not holds and each.stored and (by_referee or each.stored["fight"] == stored_fight.id):
            _store(change, each, None)


def _store(change: Change, burden: Burden, value: dict[str, Any] | None) -> None:
    if character := CHARACTERS.get(change.connection, id=burden.character_id):
        carried = {key: each for key, each in {**character.carried, burden.kind.key: value}.items() if each}
        CHARACTERS.change(change.connection, {"carried": carried}, id=character.id)
