"""Weapons that the sheet's form knows by name. The rules read only what the sheet then says."""

from typing import Any

_ONE_HANDED = (
    "bastard sword", "battleaxe", "club", "dagger", "dwarven waraxe", "flail", "handaxe", "kama", "katana", "kukri",
    "light hammer", "longsword", "mace", "morningstar", "rapier", "scimitar", "short sword", "sickle", "warhammer",
    "whip",
)  # fmt: skip
_TWO_HANDED = (
    "dire mace", "double axe", "greataxe", "greatsword", "halberd", "heavy flail", "quarterstaff", "scythe", "spear",
    "two-bladed sword",
)  # fmt: skip
# Feet, and whether it takes both hands. The feet are the SRD's range increments.
_RANGED = {
    "dart": (20, False),
    "heavy crossbow": (120, True),
    "javelin": (30, False),
    "light crossbow": (80, True),
    "longbow": (100, True),
    "shortbow": (60, True),
    "shuriken": (10, False),
    "sling": (50, False),
    "throwing axe": (10, False),
}

MELEE_FILLS: dict[str, Any] = {name: {"two_handed": name in _TWO_HANDED} for name in sorted(_ONE_HANDED + _TWO_HANDED)}
RANGED_FILLS: dict[str, Any] = {
    name: {"range": feet, "ranged_two_handed": both} for name, (feet, both) in _RANGED.items()
}
