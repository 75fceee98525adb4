"""Where a fight stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from dicefight.core.errors import SetupError
from dicefight.core.fight import Fight, Fighter, Frozen
from dicefight.core.setup import check_two_teams
from dicefight.core.sheets import gathered
from dicefight.core.words import did_you_mean, quoted
from dicefight.rulebooks.nwn.conditions import CONDITIONS, NO_CONDITION, Condition, Deed
from dicefight.rulebooks.nwn.sheet import NwnOptions, NwnSheet
from dicefight.rulebooks.nwn.spells import REACH, Spell, catalogue_names, find_spell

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
    fallen: str = ""  # "unconscious" or "dead"
    position: int
    smites: int
    spells: list[str]
    spell_level: int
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
class Combat(Fight[Character]):
    options: Frozen[NwnOptions]
    fighters: list[Character]
    last_hitter: str = ""
    decided: bool = False  # only N12's question is left

    def spell(self, caster: Character, name: str) -> Spell:
        return _spell(caster.sheet, self.options, name)

    def rounds_from_now(self, rounds: int) -> Until:
        """It is tied to the place that has come, so every fighter has that many turns under it."""
        return Until(self.round + rounds + (not self.place), self.place)

    def fallen_opponents(self, fighter: Character) -> list[Character]:
        opponents = [other for other in self.fighters if other.side != fighter.side]
        return [other for other in opponents if other.fallen == "unconscious" and not other.yielded]


def _spell(sheet: NwnSheet, options: NwnOptions, name: str) -> Spell:
    further = (*options.spells, *sheet.own_spells)
    if spell := find_spell(name, further):
        return spell
    advice = did_you_mean(name, [*catalogue_names(), *(each.name for each in further)], most=3)
    raise SetupError(
        f"Fighter {quoted(sheet.name)}: the spell {quoted(name)} is not in the catalogue.{advice} "
        "Any other spell goes under own_spells, with its circle, range and save."
    )


def enter(sheet: NwnSheet, options: NwnOptions) -> Character:
    spells = [_spell(sheet, options, name) for name in sheet.castings]
    highest = max((spell.circle_for(sheet.classes) for spell in spells), default=0)
    return Character(
        sheet=sheet,
        name=sheet.name,
        side=sheet.side,
        position=sheet.position,
        smites=sheet.first_smites,
        spells=sorted(spell.name for spell in spells),
        spell_level=highest if sheet.spell_level is None else sheet.spell_level,
        epic_dodge="epic dodge" in sheet.feats,
        defensive_roll="defensive roll" in sheet.feats and not sheet.defensive_roll_used,
    )


def begin(sheets: Sequence[NwnSheet], options: NwnOptions) -> Combat:
    check_two_teams(sheets)
    return Combat(options=options, fighters=gathered(partial(enter, sheet, options) for sheet in sheets))
