"""N31: what a ruling can change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import cast

from dicefight.core.engine.table import Table
from dicefight.core.errors import IllegalMoveError
from dicefight.core.moves.offers import TRUTH, Choice, Number, one_of
from dicefight.core.rules.frozen import thawed
from dicefight.core.rules.rulebook import Powers
from dicefight.core.story.events import Modifier, Roll
from dicefight.core.text.words import quoted
from dicefight.rulebooks.nwn import effects, modifiers, saves
from dicefight.rulebooks.nwn.actions import divine_effect
from dicefight.rulebooks.nwn.checks import ABILITIES, SAVES, TOTALS, Ability
from dicefight.rulebooks.nwn.conditions import CONDITIONS
from dicefight.rulebooks.nwn.entry import enter
from dicefight.rulebooks.nwn.hits import fall
from dicefight.rulebooks.nwn.magic import spell_offers
from dicefight.rulebooks.nwn.magic.metamagic import find_casting, label
from dicefight.rulebooks.nwn.sheet import NwnSheet
from dicefight.rulebooks.nwn.state import Character, Combat, Effect

_FALLEN = ("unconscious", "dead")


class NwnPowers(Powers[Combat]):
    checks = (*TOTALS, *ABILITIES)
    rolls = ("attack", "defence", "saves", *SAVES, "skills", "initiative")
    scenes = True
    entry_keys = ("position", "smites", "potions", "defensive_roll_used", "spell_level")

    def conditions(self, fight: Combat) -> Sequence[str]:
        running = (effect.name for fighter in fight.fighters for effect in fighter.effects)
        return list(dict.fromkeys([*CONDITIONS, *_FALLEN, *running]))

    def settings(self, fight: Combat) -> Sequence[Number | Choice]:
        settings: list[Number | Choice] = [
            Number("hits", 0, 1000),
            Number("position", -1_000_000, 1_000_000, step=5, on_field=True),
            Number("smites", 0, 100),
            Number("potions", 0, 100),
        ]
        if prepared := sorted({name for each in fight.fighters for name in spell_offers.first_castings(fight, each)}):
            settings += [one_of("spell_gained", prepared), one_of("spell_lost", prepared)]
        if any(each.known for each in fight.fighters):
            settings += [Number("slot_gained", 0, 9), Number("slot_lost", 0, 9)]
        if any(each.sheet.lays_on_hands for each in fight.fighters):
            settings.append(one_of("lay_on_hands_used", TRUTH))
        return [*settings, one_of("defensive_roll_used", TRUTH)]

    def further_values(self, fighter: Character) -> Mapping[str, int]:
        return {"potions": fighter.potions}

    def take_sheet(self, table: Table, fight: Combat, fighter: Character, before: NwnSheet) -> None:
        if fighter.sheet.limit != before.limit:
            self.set(table, fight, fighter, "hits", str(fighter.hits))

    def set(self, table: Table, fight: Combat, fighter: Character, key: str, value: str) -> None:
        match key:
            case "hits":
                fighter.hits = int(value)
                down = fighter.hits >= max(1, fighter.sheet.limit)
                if down and not fighter.fallen:
                    fall(table, fighter, "unconscious", "N9")
                elif not down and fighter.fallen == "unconscious":
                    fighter.fallen = ""
            case "position" | "smites" | "potions":
                setattr(fighter, key, int(value))
            case "slot_gained" | "slot_lost":
                _change_slots(fighter, int(value), key == "slot_gained")
            case "lay_on_hands_used":
                fighter.laid_hands = value == "true"
            case "defensive_roll_used":
                fighter.defensive_roll = value == "false" and "defensive roll" in fighter.sheet.standard_feats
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

    def after_call(self, table: Table, fighter: Character, roll: Roll) -> None:
        """R4."""
        if roll.dc is not None and not roll.passed:
            saves.slips_free(table, fighter, roll.purpose, roll.dc)

    def admit(self, table: Table, fight: Combat, sheet: NwnSheet) -> None:
        latecomers = [thawed(NwnSheet, each) for each in fight.latecomers]
        fight.fighters.append(enter(sheet, [*(each.sheet for each in fight.fighters), *latecomers], fight.options))


def _change_slots(fighter: Character, circle: int, gained: bool) -> None:
    fighter.slots += [0] * (circle + 1 - len(fighter.slots))
    if not gained and not fighter.slots[circle]:
        raise IllegalMoveError(f"{fighter.name} has no slot of circle {circle} left.")
    fighter.slots[circle] += 1 if gained else -1


def _prepare(fight: Combat, fighter: Character, spell: str, gained: bool) -> None:
    if gained:
        if not (casting := find_casting(spell, (*fight.options.spells, *fighter.sheet.own_spells))):
            raise IllegalMoveError(f"{quoted(spell)} is another fighter's own spell.")
        fighter.spells = sorted([*fighter.spells, label(*casting)])
    elif spell in fighter.spells:
        fighter.spells.remove(spell)
    else:
        raise IllegalMoveError(f"{fighter.name} has no {spell} prepared.")
