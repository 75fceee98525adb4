"""A jutsu as a community writes it down. The basic strikes are jutsu too, so that every rule has one kind to read."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Annotated, ClassVar, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from dicefight.core import limits
from dicefight.core.dice.notation import notation
from dicefight.core.rules.rulebook import packaged
from dicefight.core.rules.sheets import Form, Tallies, Term, Text, Whole, key_of, spelt
from dicefight.core.text.words import counted, did_you_mean, fold, listed, quoted, signed

Type = Literal["ninjutsu", "genjutsu", "taijutsu", "kenjutsu"]
Use = Literal["attack", "defence", "escape", "buff", "heal", "hide"]
Stat = Literal["str", "dex", "con", "int", "wis", "cha"]
StunKind = Literal["physical", "mental", "unconscious"]
TYPES: tuple[str, ...] = get_args(Type)
STATS: tuple[str, ...] = get_args(Stat)
KEYWORDS = frozenset({"weapon", "jutsu", "stacked", "harmless"})

_STATS_BY_TYPE = {"ninjutsu": ("wis",), "genjutsu": ("int",), "taijutsu": ("str", "dex"), "kenjutsu": ("str", "dex")}
_STATS_IN_FULL = {
    each: each[:3] for each in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
}
_GRANTABLE = (*STATS, "atk", "def", "escape", "dr", "damage_bonus", "crit", *(f"{each}_damage" for each in TYPES))
# The uses for which a key means anything.
_READ_BY: Mapping[str, tuple[Use, ...]] = {
    **dict.fromkeys(("stun", "inflicts", "ongoing"), ("attack", "defence")),
    **dict.fromkeys(("grants", "upkeep"), ("buff",)),
    "damage": ("attack", "defence", "heal"),
    "on_ally": ("buff", "heal"),
    "area": ("attack",),
    "keeps_turn": ("defence",),
}


def _dice(text: str) -> str:
    return str(notation(text)) if text else ""


def _sayable(name: str) -> str:
    if "|" in name or "[" in name or "]" in name:
        raise ValueError("a jutsu's name cannot hold | [ or ], since moves use them")
    if not fold(name):
        raise ValueError("a name needs a letter or a digit")
    if fold(name) in KEYWORDS:
        raise ValueError("that word has its own meaning in a move")
    return name


def _by_type(grants: object) -> object:
    """Reads `damage_bonus = { taijutsu = 2 }`, as a sheet may have it, as `taijutsu_damage = 2`."""
    if not isinstance(grants, Mapping):
        return grants
    flat: dict[object, object] = {}
    for key, value in grants.items():
        nested = key_of(key) == "damage_bonus" and isinstance(value, Mapping)
        flat |= {f"{kind}_damage": each for kind, each in value.items()} if nested else {key: value}
    return flat


def _grantable(grants: dict[str, int]) -> dict[str, int]:
    for key in map(key_of, grants):
        if key not in _GRANTABLE:
            advice = did_you_mean(key, _GRANTABLE) or f" There are {listed(_GRANTABLE)}."
            raise ValueError(f"{quoted(key)} is not something that a jutsu can change.{advice}")
    return {key_of(key): amount for key, amount in grants.items()}


Bonus = Annotated[Whole, Field(ge=-10_000, le=10_000)]
Points = Annotated[Whole, Field(ge=0, le=1_000_000)]
Dice = Annotated[Text, AfterValidator(_dice)]
Grants = Annotated[Tallies[Bonus], BeforeValidator(_by_type), AfterValidator(_grantable)]


class Jutsu(Form):
    wordings: ClassVar[Mapping[str, str]] = {
        "type": "kind",
        "cp": "cost, cp cost, chakra, chakra cost",
        "element": "nature",
        "damage": "dmg, damage dice",
        "area": "aoe",
        "free": "free action",
        "rounds": "duration",
        "note": "notes, effect, description",
    }

    name: Annotated[Text, Field(max_length=limits.NAME_LENGTH), AfterValidator(_sayable)]
    type: Annotated[Type, spelt(*TYPES)]
    use: Annotated[Use, spelt(*get_args(Use))] = "attack"
    cp: Points = Field(0, json_schema_extra={"label": "CP"})
    stat: Annotated[Stat, spelt(*STATS, also=_STATS_IN_FULL)] | None = Field(
        None, description="If not the one that its type rolls."
    )
    bonus: Bonus = Field(0, description="Added to the roll.")
    element: Term = ""
    damage: Dice = Field("", description="Dice or a number. For a heal, the HP restored.")
    stun: Annotated[StunKind, spelt(*get_args(StunKind))] | None = None
    stun_rounds: Whole = Field(1, ge=1, le=100)
    stun_holds: bool = Field(False, description="A hit does not end its stun.")
    area: bool = Field(False, description="It can have several targets.")
    free: bool = Field(False, description="A free action.")
    keeps_turn: bool = Field(False, description="Guarding with it costs no turn.")
    can_crit: bool = Field(False, description="Its damage in defence can be critical.")
    no_base: bool = Field(False, description="No base damage.")
    keeps_stun: bool = Field(False, description="Its hit frees nobody from a stun.")
    while_stunned: bool = Field(False, description="The stunned may use it.")
    grants: Grants = Field({}, description="What a buff adds.", json_schema_extra={"placeholder": "atk 2, dr 1"})
    inflicts: Grants = Field({}, description="Added to whoever it hits.", json_schema_extra={"placeholder": "def -2"})
    ongoing: Dice = Field("", description="Damage as each of the target's turns begins.")
    rounds: Annotated[Whole, Field(ge=1, le=10_000)] | None = Field(None, description="Blank for the whole fight.")
    upkeep: Points = Field(0, description="CP a turn, or the buff ends.")
    on_ally: bool = Field(False, description="The buff can be laid on a teammate.")
    note: Text = Field("", description="An effect in words, for the players to apply by a ruling.")

    @cached_property
    def stats(self) -> tuple[str, ...]:
        """S5: the best of these is rolled."""
        return (self.stat,) if self.stat else _STATS_BY_TYPE[self.type]

    @cached_property
    def has_base(self) -> bool:
        """S11, S12."""
        return self.use == "attack" and not self.no_base and self.type in ("taijutsu", "kenjutsu")

    @cached_property
    def damaging(self) -> bool:
        return self.has_base or bool(self.damage)

    @property
    def effects(self) -> list[str]:
        """What it does, in a few words."""
        lasting = f" for {counted(self.rounds, 'round')}" if self.rounds else ""
        said = {
            f"{self.damage} {'HP' if self.use == 'heal' else 'damage'}": self.damage,
            f"{self.stun} stun, {counted(self.stun_rounds, 'round')}": self.stun,
            f"{granted(self.grants)}{lasting}": self.grants,
            f"inflicts {granted(self.inflicts)}{lasting}": self.inflicts,
            f"{self.ongoing} damage a turn{lasting}": self.ongoing,
            f"{self.upkeep} CP a turn": self.upkeep,
            "area": self.area,
            "free": self.free,
        }
        return [words for words, holds in said.items() if holds]

    def warnings(self) -> list[str]:
        found = [
            f"has {key}, which does nothing when its use is {self.use}"
            for key, uses in _READ_BY.items()
            if getattr(self, key) and self.use not in uses
        ]
        if self.type in ("ninjutsu", "genjutsu") and not self.cp:
            found.append(f"is a {self.type} that costs no CP")
        if self.use == "heal" and not self.damage:
            found.append("restores no HP: give the amount as its damage")
        return [f"the jutsu {quoted(self.name)} {each}." for each in found]


def granted(grants: Mapping[str, int]) -> str:
    return ", ".join(f"{signed(amount)} {label(key)}" for key, amount in grants.items())


@cache
def label(key: str) -> str:
    return key.upper() if key in (*STATS, "dr") else key.replace("_", " ")


def distinct(jutsu: tuple[Jutsu, ...]) -> tuple[Jutsu, ...]:
    seen = set()
    for each in jutsu:
        if fold(each.name) in seen:
            raise ValueError(f"two jutsu are called {quoted(each.name)}")
        seen.add(fold(each.name))
    return jutsu


# S6. No community's jutsu can have these names.
STRIKE = Jutsu.model_construct(name="", type="taijutsu")
WEAPON = Jutsu.model_construct(name="weapon", type="kenjutsu")

LIBRARY = [{"name": name, **keys} for name, keys in packaged("dicefight.rulebooks.shinobi", "library.toml").items()]


@cache
def library() -> Mapping[str, Jutsu]:
    """The starter jutsu, by folded name."""
    return {fold(each["name"]): Jutsu.model_validate(each) for each in LIBRARY}
