"""The state that every rulebook's fight has. Rulebooks extend these, and snapshots are made from their fields."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field, SkipValidation

from dicefight.core.moves.offers import Choice, Option
from dicefight.core.rules.sheets import Sheet

Snapshot = dict[str, Any]
T = TypeVar("T")
# Fixed at set-up, so left out of snapshots.
Frozen = Annotated[T, SkipValidation, Field(exclude=True)]


@dataclass(slots=True, eq=False, kw_only=True)
class Fighter:
    sheet: Frozen[Sheet]
    name: str
    side: str
    owner: str = ""  # of a summon
    yielded: bool = False  # has left the fight, by a yield or a forfeit
    forfeited: bool = False
    initiative: list[int] = field(default_factory=list)  # the first total, then each re-roll's

    @property
    def in_fight(self) -> bool:
        return not self.yielded

    @property
    def how_left(self) -> str:
        """The word for a card, if the fighter has left the fight unbeaten."""
        if self.forfeited:
            return "forfeited"
        return "yielded" if self.yielded else ""


@dataclass(slots=True, frozen=True)
class Result:
    outcome: str
    winners: tuple[str, ...] = ()


F = TypeVar("F", bound=Fighter)


@dataclass(slots=True, eq=False, kw_only=True)
class FightState(Generic[F]):
    fighters: list[F]
    order: list[str] = field(default_factory=list)
    place: str = ""  # whose place in the order has come
    round: int = 0
    result: Result | None = None
    latecomers: list[dict[str, Any]] = field(default_factory=list)  # their sheets, entered or still to enter

    def named(self, name: str) -> F:
        for fighter in self.fighters:
            if fighter.name == name:
                return fighter
        raise KeyError(name)

    def standing(self) -> list[F]:
        return [fighter for fighter in self.fighters if fighter.in_fight]

    @property
    def teams_left(self) -> int:
        """Summons do not keep a team in the fight."""
        return len({fighter.side for fighter in self.fighters if not fighter.owner and fighter.in_fight})

    @property
    def survivor(self) -> F | None:
        """Someone of the team that is left, once it has come to that."""
        return next((fighter for fighter in self.fighters if fighter.in_fight and not fighter.owner), None)

    def opponents(self, fighter: F) -> list[F]:
        """Those of other teams who are still in the fight, in turn order once there is one."""
        found = [other for other in self.fighters if other.side != fighter.side and other.in_fight]
        return self.in_order(found) if len(found) > 1 else found

    def in_order(self, fighters: Iterable[F]) -> list[F]:
        places = {name: place for place, name in enumerate(self.order)}
        return sorted(fighters, key=lambda fighter: places.get(fighter.name, len(places)))

    def team(self, side: str) -> tuple[str, ...]:
        return tuple(fighter.name for fighter in self.fighters if fighter.side == side)

    def winners_with(self, winner: F) -> tuple[str, ...]:
        """All who win when this fighter does."""
        return self.team(winner.side)

    def add_summon(self, summon: F) -> None:
        """Brings in a fighter that a rule has made, with the place after its owner's."""
        present = {fighter.name for fighter in self.fighters}
        # Sheets and fighters are paired by their order, so it goes before any latecomer who is still to enter.
        self.latecomers.insert(sum(sheet["name"] in present for sheet in self.latecomers), summon.sheet.written())
        self.fighters.append(summon)
        self.order.insert(self.order.index(summon.owner) + 1, summon.name)

    def next_place(self) -> F:
        """Moves on to the next place in the order, whether or not its fighter is still in the fight."""
        following = self.order.index(self.place) + 1 if self.place else 0
        following %= len(self.order)
        self.round += not following
        self.place = self.order[following]
        return self.named(self.place)

    def pick(self, name: str, barred: Callable[[F], str], default: F | None = None, most: int = 1) -> Choice:
        """Makes an argument that names fighters. All are listed, so that a wrong one is refused with its reason."""
        options = [Option(fighter.name, barred(fighter)) for fighter in self.fighters]
        return Choice(name, options, most=most, default=default.name if default else "", fighters=True)

    def pick_opponent(self, fighter: F, barred: Callable[[F], str] = lambda _: "", most: int = 1) -> Choice:
        """Makes an argument for a target, which may be left out when only one opponent is still in the fight."""

        def why_not(other: F) -> str:
            if other.side == fighter.side:
                return f"{other.name} is not an opponent."
            return barred(other) if other.in_fight else f"{other.name} is not in the fight."

        opponents = self.opponents(fighter)
        return self.pick("target", why_not, opponents[0] if len(opponents) == 1 else None, most)


def add_forfeited(snapshot: Snapshot) -> Snapshot:
    """Upgrades a snapshot from before a forfeit was kept apart from a yield."""
    for fighter in snapshot["fighters"]:
        fighter["forfeited"] = False
    return snapshot
