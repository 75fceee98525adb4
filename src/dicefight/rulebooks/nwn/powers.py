"""N31: what a ruling can change."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

from dicefight.core.errors import IllegalMoveError, SetupError
from dicefight.core.events import Modifier
from dicefight.core.offers import TRUTH, Choice, Number, one_of
from dicefight.core.rulebook import Powers
from dicefight.core.table import Table
from dicefight.core.words import quoted
from dicefight.rulebooks.nwn import effects, modifiers
from dicefight.rulebooks.nwn.actions import divine_effect
from dicefight.rulebooks.nwn.conditions import ABILITIES, CONDITIONS, Ability
from dicefight.rulebooks.nwn.hits import fall
from dicefight.rulebooks.nwn.sheet import TOTALS, NwnSheet
from dicefight.rulebooks.nwn.state import Character, Combat, Effect, enter

_FALLEN = ("unconscious", "dead")


class NwnPowers(Powers[Combat]):
    checks = (*TOTALS, *ABILITIES)

    def conditions(self, fight: Combat) -> Sequence[str]:
        running = (effect.name for fighter in fight.fighters for effect in fighter.effects)
        return list(dict.fromkeys([*CONDITIONS, *_FALLEN, *running]))

    def settings(self, fight: Combat) -> Sequence[Number | Choice]:
        known = sorted({fight.spell(each, name).name for each in fight.fighters for name in each.sheet.castings})
        spells = [one_of("spell_gained", known), one_of("spell_lost", known)] if known else []
        numbers = [Number("hits", 0, 1000), Number("position", -1_000_000, 1_000_000), Number("smites", 0, 100)]
        return [*numbers, *spells, one_of("defensive_roll_used", TRUTH)]

    def set(self, table: Table, fight: Combat, fighter: Character, key: str, value: str) -> None:
        match key:
            case "hits":
                fighter.hits = int(value)
                down = fighter.hits >= max(1, fighter.sheet.limit)
                if down and not fighter.fallen:
                    fall(table, fighter, "unconscious", "N9")
                elif not down and fighter.fallen == "unconscious":
                    fighter.fallen = ""
            case "position":
                fighter.position = int(value)
            case "smites":
                fighter.smites = int(value)
            case "defensive_roll_used":
                fighter.defensive_roll = value == "false" and "defensive roll" in fighter.sheet.feats
            case _:
                _prepare(fight, fighter, value, key == "spell_gained")

    def add(self, table: Table, fight: Combat, fighter: Character, condition: str, rounds: int | None) -> None:
        if condition in _FALLEN:
            if rounds:
                raise IllegalMoveError(f"Being {condition} has no duration. Lift it when the time comes.")
            fall(table, fighter, condition, "N31")
            return
        if condition in ("favour", "shielded"):
            effect = divine_effect(fighter, condition)
        elif condition in CONDITIONS:
            effect = Effect(condition)
        else:
            running = (each for other in fight.fighters for each in other.effects if each.name == condition)
            effect = replace(next(running), until=None)
        effects.lay(table, fight, fighter, effect, "N31", rounds or 0)

    def lift(self, table: Table, fight: Combat, fighter: Character, condition: str) -> None:
        if fighter.fallen == condition:
            fighter.fallen, fighter.hits = "", max(0, min(fighter.hits, fighter.sheet.limit - 1))
        elif not effects.lift(table, fighter, lambda effect: effect.name == condition):
            raise IllegalMoveError(f"{fighter.name} is not under {quoted(condition)}.")

    def modifiers(self, fighter: Character, check: str) -> Iterable[Modifier]:
        if check in TOTALS:
            return modifiers.total_check(fighter, check).modifiers
        return modifiers.ability_check(fighter, check, cast(Ability, check)).modifiers

    def admit(self, table: Table, fight: Combat, sheet: NwnSheet) -> None:
        fight.fighters.append(enter(sheet, fight.options))


def _prepare(fight: Combat, fighter: Character, spell: str, gained: bool) -> None:
    if gained:
        try:
            fighter.spells = sorted([*fighter.spells, fight.spell(fighter, spell).name])
        except SetupError:
            raise IllegalMoveError(f"{quoted(spell)} is another fighter's own spell.") from None
    elif spell in fighter.spells:
        fighter.spells.remove(spell)
    else:
        raise IllegalMoveError(f"{fighter.name} has no {spell} prepared.")
