"""What a character in one of the game's files holds and wears."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from dicefight.core.text.words import counted, listed, quoted, signed
from dicefight.rulebooks.nwn.checks import ABILITIES, SKILLS
from dicefight.rulebooks.nwn.game_files.gff import Struct
from dicefight.rulebooks.nwn.game_files.ids import SIZES, HeldItem, ids
from dicefight.rulebooks.nwn.weapons import RANGED_FILLS

_RIGHT_HAND, _LEFT_HAND = 0x10, 0x20
# An item's properties.
_ABILITY_BONUS, _ABILITY_PENALTY, _SKILL_PENALTY, _IMMUNITY, _SPELL_RESISTANCE, _SKILL_BONUS = 0, 27, 29, 37, 39, 52
_IMMUNITIES = {
    1: "level drain", 2: "mind", 3: "poison", 4: "disease", 5: "fear", 6: "knockdown", 7: "paralysis", 9: "death",
}  # fmt: skip
_MOST_TO_A_SCORE, _MOST_TO_A_SKILL = 12, 50
_HEALING_POTIONS = {f"nw_it_mpotion{number:03}".encode() for number in (1, 2, 3, 12, 20)}


@dataclass
class Worn:
    """What the equipped items give between them, within the game's caps."""

    scores: dict[str, int] = field(default_factory=dict)
    skills: dict[str, int] = field(default_factory=dict)
    immunities: list[str] = field(default_factory=list)
    spell_resistance: int = 0

    @property
    def described(self) -> str:
        parts = [
            ", ".join(f"{ability.upper()} {signed(amount)}" for ability, amount in self.scores.items()),
            ", ".join(f"{skill} {signed(amount)}" for skill, amount in self.skills.items()),
            self.immunities and f"immunity to {listed(self.immunities)}",
            self.spell_resistance and f"spell resistance {self.spell_resistance}",
        ]
        return "; ".join(str(part) for part in parts if part)


def worn(items: list[Struct]) -> Worn:
    sums: Counter[tuple[int, int]] = Counter()  # by property and subtype
    resistance = 0
    for each in (each for item in items for each in item.structs("PropertiesList")):
        kind, amount = each.number("PropertyName"), each.number("CostValue")
        sums[kind, each.number("Subtype")] += amount
        if kind == _SPELL_RESISTANCE:
            resistance = max(resistance, 10 + 2 * amount)

    def net(names: list[str], bonus: int, penalty: int, most: int) -> dict[str, int]:
        amounts = {name: min(sums[bonus, number], most) - sums[penalty, number] for number, name in enumerate(names)}
        return {name: amount for name, amount in amounts.items() if amount}

    return Worn(
        net([*ABILITIES], _ABILITY_BONUS, _ABILITY_PENALTY, _MOST_TO_A_SCORE),
        net([*SKILLS], _SKILL_BONUS, _SKILL_PENALTY, _MOST_TO_A_SKILL),
        [name for number, name in _IMMUNITIES.items() if (_IMMUNITY, number) in sums],
        resistance,
    )


def hands(items: list[Struct], size: str, notes: list[str]) -> dict[str, Any]:
    """The sheet's values for what is held. A weapon that is larger than its wielder takes both hands."""
    values: dict[str, Any] = {}
    for slot, side in ((_RIGHT_HAND, "right"), (_LEFT_HAND, "left")):
        if not (item := next((each for each in items if each.id == slot), None)):
            continue
        if not (held := _identified(item)):
            what = quoted(_blueprint(item)) if "EquippedRes" in item else f"of type {item.number('BaseItem')}"
            notes.append(f"The item {what}, in the {side} hand, is not a weapon or shield that is known here.")
        elif held.kind == "shield":
            values["shield"] = True
        elif held.kind == "ranged":
            values |= {"ranged_weapon": held.name, **RANGED_FILLS[held.name]}
        elif slot == _LEFT_HAND:
            values["offhand"] = held.name
        else:
            values |= {"weapon": held.name, "two_handed": SIZES.index(held.size) > SIZES.index(size)}
    return values


def _blueprint(item: Struct) -> str:
    return item.text("EquippedRes").decode("latin-1").lower()


def _identified(item: Struct) -> HeldItem | None:
    """Finds what kind of item it is.

    A creature's file only names an item's blueprint, which says what it is if it is one of the game's own.
    """
    if (number := item.stated("BaseItem")) is not None:
        return ids().items.get(number)
    source, _, rest = _blueprint(item).partition("_")
    if source not in ("nw", "x0", "x1", "x2", "x3"):
        return None
    stems = (rest[:5], rest[:3] + rest[4:6] if rest[3:4] == "m" else "")  # a magic item's has an m put in
    return next((each for each in ids().items.values() if each.stem in stems), None)


def note_potions(character: Struct, notes: list[str]) -> None:
    """Notes the healing potions in the pack.

    A pack can hold dozens, and each cures a whole hit here, so how many may be drunk is left to the players.
    """
    pack = character.structs("ItemList")
    potions = [each for each in pack if (each.text("TemplateResRef") or each.text("InventoryRes")) in _HEALING_POTIONS]
    if count := sum(each.number("StackSize") or 1 for each in potions):
        notes.append(f"The pack holds {counted(count, 'healing potion')}. Put those that may be drunk under potions.")
