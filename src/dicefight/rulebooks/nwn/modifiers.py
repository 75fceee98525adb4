"""What is added to each kind of roll, by name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dicefight.core.engine.table import Table
from dicefight.core.story.events import Modifier, Roll
from dicefight.rulebooks.nwn import effects
from dicefight.rulebooks.nwn.checks import SAVES, TOTALS, Ability
from dicefight.rulebooks.nwn.conditions import BLIND_ATTACK, BLIND_DEFENCE
from dicefight.rulebooks.nwn.state import Character


@dataclass(slots=True)
class Check:
    """A roll that is ready to be made. `keys` are the bonuses that count in it."""

    fighter: Character
    purpose: str
    keys: Sequence[str]
    modifiers: list[Modifier]

    def __post_init__(self) -> None:
        for effect in self.fighter.effects:
            self.modifiers.append((effect.name, effect.bonus(self.keys)))
        if self.fighter.ruled_effects:
            self.modifiers += self.fighter.ruled_bonuses(*self.keys)

    @property
    def bonus(self) -> int:
        return sum(amount for _, amount in self.modifiers)

    def roll(self, table: Table, rule: str, dc: int | None = None) -> Roll:
        return self.show(table, table.throw(self.fighter, self.purpose), rule, dc)

    def show(self, table: Table, faces: tuple[int, ...], rule: str, dc: int | None = None) -> Roll:
        roll = Roll.of(
            self.fighter.name, self.purpose, faces, table.counting(self.fighter.name, self.modifiers), rule, dc
        )
        table.tell(roll)
        for effect in tuple(self.fighter.effects):
            if effect.uses and not effect.wards and effect.bonus(self.keys):
                effects.use(table, self.fighter, effect)
        return roll


def modifier(fighter: Character, ability: Ability) -> int:
    return fighter.sheet.modifiers[ability] + sum(effect.bonus((ability,)) for effect in fighter.effects)


def ability_check(fighter: Character, purpose: str, ability: Ability, *keys: str) -> Check:
    return Check(fighter, purpose, (ability, *keys), [(ability.upper(), fighter.sheet.modifiers[ability])])


def total_check(fighter: Character, total: str) -> Check:
    """Makes the check for a save, a skill or initiative, from the total on the sheet."""
    family = "saves" if total in SAVES else "" if total == "initiative" else "skills"
    label = total if total == "initiative" else total.title()
    return Check(fighter, label, (total, TOTALS[total], family), [(total, fighter.sheet.total(total))])


def melee_attack(fighter: Character) -> Check:
    """N5."""
    finesse = "weapon finesse" in fighter.sheet.standard_feats and modifier(fighter, "dex") > modifier(fighter, "str")
    return ability_check(fighter, "attack", "dex" if finesse else "str", "attack")


def ranged_attack(fighter: Character) -> Check:
    """N6."""
    zen = "zen archery" in fighter.sheet.standard_feats and modifier(fighter, "wis") > modifier(fighter, "dex")
    return ability_check(fighter, "attack", "wis" if zen else "dex", "attack")


def defences(fighter: Character) -> dict[str, Check]:
    """N7: the rolls that are allowed, by the words of their moves."""
    allowed: list[tuple[str, Ability, object]] = [
        ("dodge", "dex", True),
        ("dodge wis", "wis", fighter.sheet.classes.get("monk")),
        ("block", "str", fighter.can_block),
        ("parry", "str", fighter.can_parry),
    ]
    return {
        words: ability_check(fighter, words.split()[0], ability, "defence") for words, ability, can in allowed if can
    }


def best(checks: Iterable[Check]) -> Check:
    return max(checks, key=lambda check: check.bonus)


def against(check: Check, other: Character) -> Check:
    """Adds any penalty for an attack on, or a defence against, someone who may be unseen."""
    if not check.fighter.sees(other):
        check.modifiers.append(("cannot see", BLIND_ATTACK if "attack" in check.keys else BLIND_DEFENCE))
    return check


def smite_bonus(smiter: Character, target: Character) -> int:
    """N18."""
    alignment = target.sheet.alignment
    foes = {"paladin": "evil", "blackguard": "good"}
    return max(
        (smiter.sheet.classes.get(kind, 0) if not alignment or foe in alignment else 0) for kind, foe in foes.items()
    )
