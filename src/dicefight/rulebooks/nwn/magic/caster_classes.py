"""R1, and the slots of those who cast without preparing."""

from collections.abc import Mapping

from dicefight.rulebooks.nwn.checks import Ability

CASTING: Mapping[str, Ability] = {
    "wizard": "int",
    "sorcerer": "cha",
    "bard": "cha",
    "cleric": "wis",
    "druid": "wis",
    "paladin": "wis",
    "ranger": "wis",
}
# For each level up to 20, the slots of each circle from 0, one digit each. A 0 leaves only the bonus slots.
_SLOTS = {
    "sorcerer": (
        "53", "64", "65", "663", "664", "6653", "6664", "66653", "66664", "666653", "666664", "6666653", "6666664",
        "66666653", "66666664", "666666653", "666666664", "6666666653", "6666666664", "6666666666",
    ),
    "bard": (
        "2", "30", "31", "320", "331", "332", "3320", "3331", "3332", "33320", "33331", "33332", "333320", "433331",
        "443332", "4443320", "4444331", "4444432", "4444443", "4444444",
    ),
}  # fmt: skip
SPONTANEOUS = tuple(_SLOTS)


def daily_slots(classes: Mapping[str, int], charisma_modifier: int) -> list[int]:
    """The slots for each circle from 0 that a sorcerer's and a bard's levels give, with the bonus for high CHA."""
    slots: list[int] = []
    for name, table in _SLOTS.items():
        if not (level := min(classes.get(name, 0), len(table))):
            continue
        for circle, count in enumerate(map(int, table[level - 1])):
            if circle == len(slots):
                slots.append(0)
            slots[circle] += count
            if 1 <= circle <= charisma_modifier:
                slots[circle] += 1 + (charisma_modifier - circle) // 4
    return slots
