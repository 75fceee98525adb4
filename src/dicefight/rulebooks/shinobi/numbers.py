"""The numbers that a jutsu can change, and the field types that read them."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from dicefight.core.dice.notation import notation
from dicefight.core.rules.sheets import Tallies, Text, Whole, key_of, spelt
from dicefight.core.text.words import did_you_mean, listed, quoted, signed

Type = Literal["ninjutsu", "genjutsu", "taijutsu", "kenjutsu"]
Stat = Literal["str", "dex", "con", "int", "wis", "cha"]
TYPES: tuple[str, ...] = get_args(Type)
STATS: tuple[str, ...] = get_args(Stat)
SKILLS = ("hide", "move_silently", "spot", "listen", "heal", "set_trap", "lore")

_STATS_IN_FULL = {
    each: each[:3] for each in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
}
GRANTABLE = (
    *STATS,
    *("atk", "def", "escape", "initiative", "crit", "weapon_penalty", "repeat_penalty", "times"),
    *("damage_bonus", *(f"{each}_damage" for each in TYPES), "pierce", "cp_damage", "healing"),
    *("dr", "shield", "soak", "soak_percent"),
    *("hp", "cp", "hp_regen", "cp_regen", "cost"),
    *(*SKILLS, "detection", "hides"),
)
_LABELS = {
    "hp_regen": "HP a turn",
    "cp_regen": "CP a turn",
    "cp_damage": "CP damage",
    "cost": "CP cost",
    "pierce": "DR pierced",
    "soak": "damage soaked",
    "soak_percent": "% of damage soaked",
    "times": "at once",
    "hides": "concealment",
}


def _dice(text: str) -> str:
    return str(notation(text)) if text else ""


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
        if key not in GRANTABLE:
            advice = did_you_mean(key, GRANTABLE) or f" There are {listed(GRANTABLE)}."
            raise ValueError(f"{quoted(key)} is not something that a jutsu can change.{advice}")
    return {key_of(key): amount for key, amount in grants.items()}


Bonus = Annotated[Whole, Field(ge=-10_000, le=10_000)]
Points = Annotated[Whole, Field(ge=0, le=1_000_000)]
Dice = Annotated[Text, AfterValidator(_dice)]
Grants = Annotated[Tallies[Bonus], BeforeValidator(_by_type), AfterValidator(_grantable)]
WrittenStat = Annotated[Stat, spelt(*STATS, also=_STATS_IN_FULL)]


def granted(grants: Mapping[str, int]) -> str:
    return ", ".join(f"{signed(amount)} {label(key)}".replace(" %", "%") for key, amount in grants.items())


@cache
def label(key: str) -> str:
    return key.upper() if key in (*STATS, "dr", "hp", "cp") else _LABELS.get(key) or key.replace("_", " ")
