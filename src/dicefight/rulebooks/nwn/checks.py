"""The abilities, saves and skills that can be rolled."""

from collections.abc import Mapping
from typing import Literal, get_args

Ability = Literal["str", "dex", "con", "int", "wis", "cha"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
Save = Literal["fortitude", "reflex", "will"]
SAVES: tuple[Save, ...] = get_args(Save)

# Each with the ability that it rests on, in the order in which the game numbers them.
SKILLS: Mapping[str, Ability] = {
    "animal empathy": "cha", "concentration": "con", "disable trap": "int", "discipline": "str", "heal": "wis",
    "hide": "dex", "listen": "wis", "lore": "int", "move silently": "dex", "open lock": "dex", "parry": "dex",
    "perform": "cha", "persuade": "cha", "pick pocket": "dex", "search": "int", "set trap": "dex", "spellcraft": "int",
    "spot": "wis", "taunt": "cha", "use magic device": "cha", "appraise": "int", "tumble": "dex", "craft trap": "int",
    "bluff": "cha", "intimidate": "cha", "craft armour": "int", "craft weapon": "int", "ride": "dex",
}  # fmt: skip
# The skills that the rules roll, which have keys of their own on a sheet.
COMBAT_SKILLS = ("concentration", "spellcraft", "persuade")
TOTALS: Mapping[str, Ability] = {"initiative": "dex", "fortitude": "con", "reflex": "dex", "will": "wis", **SKILLS}


def modifier_of(score: int) -> int:
    return (score - 10) // 2
