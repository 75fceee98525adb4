"""Where a fight stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dicefight.core.rules.state import Fighter, FightState, Frozen, Snapshot
from dicefight.rulebooks.nwn.conditions import CONDITIONS, NO_CONDITION, Condition, Deed
from dicefight.rulebooks.nwn.magic.metamagic import find_casting
from dicefight.rulebooks.nwn.magic.spells import REACH, Spell
from dicefight.rulebooks.nwn.sheet import NwnOptions, NwnSheet

_LAME_FEET = 15  # N26


@dataclass(slots=True)
class Until:
    """The moment at which someone's place in the order comes, or with no place, at which the round begins."""

    round: int
    place: str


@dataclass(slots=True)
class Effect:
    """A condition, or a spell that lingers, on one fighter."""

    name: str
    spell: str = ""
    until: Until | None = None
    bonuses: dict[str, int] = field(default_factory=dict)
    wards: tuple[str, ...] = ()
    up_to: int = 9
    uses: int = 0
    fragile: bool = False
    save: str = ""
    dc: int = 0
    absorbs: int = 0  # circles that the ward can still stop, if it has such a limit
    strikes_back: bool = False

    @property
    def condition(self) -> Condition:
        return CONDITIONS.get(self.name, NO_CONDITION)

    def bonus(self, keys: Sequence[str]) -> int:
        inherent: Mapping[str, int] = self.condition.bonuses
        return sum(self.bonuses.get(key, 0) + inherent.get(key, 0) for key in keys)


@dataclass(slots=True, eq=False, kw_only=True)
class Character(Fighter):
    sheet: Frozen[NwnSheet]
    hits: int = 0
    fallen: str = ""  # "unconscious" or "dead", or for a summon "gone"
    position: int
    smites: int
    spells: list[str]  # prepared, each with its metamagic
    known: list[str]
    slots: list[int]  # left, by circle
    spell_level: int
    potions: int
    laid_hands: bool = False
    effects: list[Effect] = field(default_factory=list)
    moved: int = 0  # feet, this round
    acted: bool = False  # this round
    epic_dodge: bool
    defensive_roll: bool

    @property
    def in_fight(self) -> bool:
        return not (self.yielded or self.fallen)

    def has(self, name: str) -> bool:
        return bool(self.effects) and any(effect.name == name for effect in self.effects)

    @property
    def disabled(self) -> str:
        """The condition that costs them their turns, if any."""
        return next((effect.name for effect in self.effects if effect.condition.loses_turns), "")

    @property
    def helpless(self) -> bool:
        return any(effect.condition.helpless for effect in self.effects)

    @property
    def untouchable(self) -> str:
        """Why nobody else can attack them or cast on them, or nothing."""
        for effect in self.effects:
            if effect.condition.untouchable:
                return f"{self.name} is {effect.name}, and cannot be touched."
        return ""

    @property
    def spell_resistance(self) -> int:
        """The best of several counts."""
        return max([self.sheet.spell_resistance, *(effect.bonuses.get("resistance", 0) for effect in self.effects)])

    def hindered(self, *deeds: Deed) -> str:
        """Why a condition stops them from doing this, or nothing."""
        for effect in self.effects:
            if effect.condition.loses_turns or any(deed in effect.condition.bars for deed in deeds):
                return f"{self.name} is {effect.name}."
        return ""

    def sees(self, other: "Character") -> bool:
        if other is self or not (self.effects or other.effects):
            return True
        hidden = other.has("invisible") and not other.has("outlined") and not self.has("keen-eyed")
        return not hidden and not self.has("blinded")

    def distance(self, other: "Character") -> int:
        return abs(self.position - other.position)

    def reaches(self, other: "Character") -> bool:
        return abs(self.position - other.position) <= REACH

    @property
    def speed(self) -> int:
        if not self.effects:
            return self.sheet.speed
        if self.has("grappled"):
            return 0
        speed = max(0, self.sheet.speed + sum(effect.bonus(("speed",)) for effect in self.effects))
        return speed // 2 if any(effect.condition.half_speed for effect in self.effects) else speed

    @property
    def feet_left(self) -> int:
        """N3, N16, N26: how much further they can go this turn, by running if they may."""
        most = self.speed if self.acted or self.hindered("run") else 2 * self.speed
        return max(0, (min(most, _LAME_FEET) if self.has("leg") else most) - self.moved)

    @property
    def walk_left(self) -> int:
        return max(0, min(self.speed - self.moved, self.feet_left))

    @property
    def weapon_in_hand(self) -> bool:
        return bool(self.sheet.weapon) and not self.has("disarmed")

    @property
    def can_be_disarmed(self) -> bool:
        """N25."""
        return bool(self.sheet.weapon or self.sheet.ranged_weapon) and not self.has("disarmed")

    @property
    def can_parry(self) -> bool:
        """N7, N27."""
        if not self.has("arm"):
            return self.weapon_in_hand or bool(self.sheet.offhand)
        return self.weapon_in_hand and (not self.sheet.two_handed or self.sheet.size in ("large", "huge"))

    @property
    def can_block(self) -> bool:
        return self.sheet.shield and not self.has("arm")

    @property
    def can_shoot(self) -> bool:
        """N6, N25, N27."""
        dropped = self.has("disarmed") and not self.sheet.weapon
        return bool(self.sheet.ranged_weapon) and not dropped and not (self.sheet.ranged_two_handed and self.has("arm"))


@dataclass(slots=True, eq=False, kw_only=True)
class Combat(FightState[Character]):
    options: Frozen[NwnOptions]
    fighters: list[Character]
    last_hitter: str = ""
    decided: bool = False  # only N12's question is left

    def spell(self, caster: Character, name: str) -> Spell:
        """The spell that the caster means by `name`, which may have metamagic."""
        found = find_casting(name, (*self.options.spells, *caster.sheet.own_spells))
        if found is None:
            raise KeyError(name)
        return found[0]

    def team(self, side: str) -> tuple[str, ...]:
        """Summons come and go, and are not named among the winners."""
        return tuple(fighter.name for fighter in self.fighters if fighter.side == side and not fighter.owner)

    def rounds_from_now(self, rounds: int) -> Until:
        """Gives the moment at which an effect ends.

        It is tied to the place that has come, so every fighter has that many turns under it.
        """
        return Until(self.round + rounds + (not self.place), self.place)

    def fallen_opponents(self, fighter: Character) -> list[Character]:
        opponents = [other for other in self.fighters if other.side != fighter.side]
        return [other for other in opponents if other.fallen == "unconscious" and not other.yielded]


def to_version_2(snapshot: Snapshot) -> Snapshot:
    """Adds known spells, potions and Lay on Hands, and the wards that absorb or strike back."""
    for fighter in snapshot["fighters"]:
        fighter.update(known=[], slots=[], potions=0, laid_hands=False)
        for effect in fighter["effects"]:
            effect.update(absorbs=0, strikes_back=False)
    return snapshot
