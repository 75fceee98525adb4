"""Dice that anyone can check: the players' phrases, the archive, and how the faces fell."""

from collections import Counter
from dataclasses import dataclass, replace
from math import erfc, sqrt
from typing import Any

from dicefight.core import limits
from dicefight.core.errors import DicefightError
from dicefight.core.events import PhraseAdded
from dicefight.core.words import tidy
from dicefight.files.archive import archive
from dicefight.service.bout import Bout
from dicefight.service.errors import ConflictError
from dicefight.service.fights import Fights
from dicefight.service.record import Player, Ticket
from dicefight.service.seats import sit
from dicefight.store import fights as stored


def stir(bout: Bout, player: Player, phrase: str) -> list[PhraseAdded]:
    """Every later die depends on the phrase, which the server did not know when it sealed the seed."""
    seed = bout.record.seed
    if not (phrase := tidy(phrase)):
        return []
    if len(phrase) > limits.PHRASE_LENGTH or not phrase.isprintable():
        raise DicefightError(f"A phrase is one line of at most {limits.PHRASE_LENGTH} printable characters.")
    if len(seed.phrases) >= limits.PHRASES + len(bout.record.players):
        raise ConflictError("These dice have been stirred enough.")
    bout.change_seed(replace(seed, phrases=(*seed.phrases, phrase)))
    return [PhraseAdded(player.seats[0], phrase)]


def add_phrase(fights: Fights, ticket: Ticket, phrase: str) -> None:
    with fights.changing(ticket.fight_id) as change:
        bout = change.bout
        if bout.status in ("finished", "declined"):
            raise ConflictError("The fight is over, so there are no dice left to stir.")
        if added := stir(bout, sit(bout, ticket), phrase):
            bout.note(*added)


def revealed_seed(bout: Bout) -> str | None:
    return bout.record.seed.secret if bout.status == "finished" else None


def archive_of(fights: Fights, bout: Bout) -> dict[str, Any]:
    if (seed := revealed_seed(bout)) is None:
        raise ConflictError("The archive holds the seed, so it is kept until the fight is over.")
    record = bout.record
    with fights.database.reading() as connection:
        entries = stored.log(connection, bout.id, 0, record.last_entry)
    return archive(bout.id, bout.setup, [*record.earlier_seeds, seed], bout.fight.result, entries, record.hidden)


@dataclass(frozen=True)
class Faces:
    """How one fighter's dice of one size fell."""

    seat: str
    sides: int
    at_table: bool
    counts: list[int]  # of each face, from 1

    @property
    def rolls(self) -> int:
        return sum(self.counts)

    @property
    def mean(self) -> float:
        return sum(face * count for face, count in enumerate(self.counts, 1)) / self.rolls

    @property
    def fair_mean(self) -> float:
        return (self.sides + 1) / 2

    @property
    def chance(self) -> float:
        """How often a fair die's mean is at least this far out, by the normal approximation."""
        gap = max(0, abs(self.mean - self.fair_mean) * self.rolls - 0.5)
        return erfc(gap / sqrt(2 * self.rolls * (self.sides**2 - 1) / 12)) if gap else 1


def faces_of(fights: Fights, bout: Bout) -> list[Faces]:
    """Dice that were taken back count too, since they were rolled."""
    fallen: dict[tuple[str, int, bool], Counter[int]] = {}
    for throw in (throw for entry in fights.log(bout) for throw in entry.throws):
        fallen.setdefault((throw["seat"], throw["sides"], throw["counter"] is None), Counter())[throw["face"]] += 1
    return [
        Faces(seat, sides, at_table, [counts[face] for face in range(1, sides + 1)])
        for (seat, sides, at_table), counts in sorted(fallen.items(), key=lambda each: (-each[0][1], each[0][0]))
    ]
