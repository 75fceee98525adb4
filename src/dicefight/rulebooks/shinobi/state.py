"""Where a fight stands."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dicefight.core.rules.state import Fighter, FightState, Frozen
from dicefight.core.story.events import Modifier
from dicefight.core.text.words import fold
from dicefight.rulebooks.shinobi.jutsu import Jutsu, library
from dicefight.rulebooks.shinobi.numbers import label
from dicefight.rulebooks.shinobi.ranks import RANKS
from dicefight.rulebooks.shinobi.sheet import ShinobiOptions, ShinobiSheet


@dataclass(slots=True)
class Stun:
    kind: str
    rounds: int
    dc: int | None = None  # none for one laid by a ruling, which no roll breaks
    holds: bool = False
    tried: bool = False  # S18: the first turn does not count


@dataclass(slots=True)
class Effect:
    """A running buff, or what a hit has left behind."""

    name: str
    grants: dict[str, int]
    rounds: int | None = None
    user: str = ""  # of a buff, which counts their turns. Anything else counts its bearer's.
    upkeep: int = 0
    ongoing: str = ""


@dataclass(slots=True, eq=False, kw_only=True)
class Shinobi(Fighter):
    sheet: Frozen[ShinobiSheet]
    hp: int
    cp: int
    hp_pool: int
    cp_pool: int
    gone: str = ""  # "absent", "down" or "escaped"
    stun: Stun | None = None
    # Groggy, hidden, stacked, turn-spent and wounded, each with the turns that a ruling has given it.
    marks: dict[str, int | None] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    has_helped: bool = False  # S22
    has_defended_free: bool = False  # S24

    @property
    def in_fight(self) -> bool:
        return not (self.yielded or self.gone)

    def total(self, key: str) -> int:
        total = self.sheet.numbers[key]
        for effect in self.effects:
            total += effect.grants.get(key, 0)
        return total

    def best(self, *keys: str) -> list[Modifier]:
        """The highest of these totals, item by item."""
        key = keys[0] if len(keys) == 1 else max(keys, key=self.total)
        items = [(label(key), self.sheet.numbers[key])]
        for effect in self.effects:
            if key in effect.grants:
                items.append((effect.name, effect.grants[key]))
        return items

    @property
    def dr(self) -> int:
        return max(0, self.total("dr"))

    @property
    def has_a_turn_to_give(self) -> bool:
        """S14."""
        return "stacked" in self.marks or "turn-spent" not in self.marks

    def base_damage(self, technique: Jutsu) -> str:
        """S11, for a technique that has a base."""
        return self.sheet.weapon_damage if technique.type == "kenjutsu" else RANKS[self.sheet.rank].taijutsu

    def effect(self, name: str) -> Effect | None:
        return next((effect for effect in self.effects if effect.name == name), None)


@dataclass(slots=True, eq=False, kw_only=True)
class Battle(FightState[Shinobi]):
    options: Frozen[ShinobiOptions]
    fighters: list[Shinobi]

    def jutsu_of(self, fighter: Shinobi) -> Sequence[Jutsu]:
        sheet = fighter.sheet
        if not sheet.known_jutsu:
            return sheet.jutsu
        shared = shared_jutsu(self.options)
        return [*sheet.jutsu, *(shared[fold(name)] for name in sheet.known_jutsu)]

    @property
    def principals(self) -> list[Shinobi]:
        """Those in the fight, summons aside."""
        return [fighter for fighter in self.fighters if fighter.in_fight and not fighter.owner]

    @property
    def ally_counters(self) -> bool:
        """S16."""
        return all(fighter.sheet.ally_counters for fighter in self.fighters if not fighter.owner)

    def can_answer(self, fighter: Shinobi) -> bool:
        """S17."""
        return not fighter.stun or (fighter.stun.kind != "unconscious" and self.options.stunned_defend)


def shared_jutsu(options: ShinobiOptions) -> dict[str, Jutsu]:
    """What `known_jutsu` can name. The community's own come before the starter library."""
    return {**library(), **{fold(each.name): each for each in options.jutsu}}
