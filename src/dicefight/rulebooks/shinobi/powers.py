"""What a ruling can change."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dicefight.core.engine.table import Table
from dicefight.core.errors import IllegalMoveError, SetupError
from dicefight.core.moves.offers import Choice, Number
from dicefight.core.rules.frozen import thawed
from dicefight.core.rules.rulebook import Powers
from dicefight.core.rules.sheets import key_of
from dicefight.core.story.events import Modifier
from dicefight.core.text.words import quoted
from dicefight.rulebooks.shinobi import conditions, hits, laying
from dicefight.rulebooks.shinobi.entry import enter
from dicefight.rulebooks.shinobi.numbers import SKILLS, STATS
from dicefight.rulebooks.shinobi.sheet import ShinobiSheet
from dicefight.rulebooks.shinobi.state import Battle, Shinobi, Stun

_STUNS = {"stunned": "physical", "unconscious": "unconscious"}
_WAYS_OUT = ("down", "escaped", "absent")
_LONGEST_STUN = 100  # lost turns pass with no question asked, so there is no moment at which to lift a longer one


class ShinobiPowers(Powers[Battle]):
    checks = (*STATS, *(each.replace("_", " ") for each in SKILLS))
    rolls = ("attack", "defence", "damage", "escape", "checks", "initiative")
    scenes = True
    entry_keys = ("wounded", "ally_counters")

    def conditions(self, fight: Battle) -> Sequence[str]:
        running = (effect.name for fighter in fight.fighters for effect in fighter.effects if not effect.passive)
        return list(dict.fromkeys([*conditions.MARKS, *_STUNS, *_WAYS_OUT, *running]))

    def settings(self, fight: Battle) -> Sequence[Number | Choice]:
        return [
            Number("hp", 0, max(each.hp_pool for each in fight.fighters)),
            Number("cp", 0, max(each.cp_pool for each in fight.fighters)),
            Number("stun_dc", 0, 1000),
            Number("stun_rounds", 1, _LONGEST_STUN),
        ]

    def set(self, table: Table, fight: Battle, fighter: Shinobi, key: str, value: str) -> None:
        number = int(value)
        if key in ("hp", "cp") and number > (pool := fighter.hp_pool if key == "hp" else fighter.cp_pool):
            raise IllegalMoveError(f"{fighter.name}'s pool is {pool} {key.upper()}, so they cannot have {number}.")
        if key == "hp":
            _set_hp(table, fight, fighter, number)
        elif key == "cp":
            fighter.cp = number
        elif not fighter.stun:
            raise IllegalMoveError(f"{fighter.name} is not stunned. First rule: add {fighter.name} stunned.")
        elif key == "stun_dc":
            fighter.stun.dc = number
        else:
            fighter.stun.rounds = number

    def take_sheet(self, table: Table, fight: Battle, fighter: Shinobi, before: ShinobiSheet) -> None:
        """A pool changes by as much as the sheet's, and holds no more than it now can."""
        try:
            fighter.fight_under(fight.options)
        except SetupError as error:
            raise IllegalMoveError(str(error)) from None
        if (fighter.sheet.rank, fighter.sheet.level) != (before.rank, before.level):
            hp, cp = fighter.hp, fighter.cp
            laying.give_passives(fighter)
            fighter.hp, fighter.cp = hp, cp
        fighter.hp_pool = max(1, fighter.hp_pool + fighter.sheet.hp - before.hp)
        fighter.cp_pool = max(0, fighter.cp_pool + fighter.sheet.cp - before.cp)
        fighter.hp, fighter.cp = min(fighter.hp, fighter.hp_pool), min(fighter.cp, fighter.cp_pool)

    def add(self, table: Table, fight: Battle, fighter: Shinobi, condition: str, rounds: int | None) -> None:
        if not fighter.in_fight and condition != "wounded":
            raise IllegalMoveError(f"{fighter.name} is not in the fight.")
        if condition in conditions.MARKS:
            conditions.mark(table, fighter, condition, rounds)
        elif condition in _STUNS:
            if rounds and rounds > _LONGEST_STUN:
                raise IllegalMoveError(f"A stun lasts at most {_LONGEST_STUN} rounds.")
            conditions.stun(table, fighter, Stun(_STUNS[condition], rounds or 1))
        elif condition in _WAYS_OUT:
            _put_out(table, fight, fighter, condition, rounds)
        else:
            bearer = next(other for other in fight.fighters if other.effect(condition))
            running = [each for each in bearer.effects if each.name == condition and not each.passive]
            ruled = [replace(each, rounds=rounds, user=each.user and fighter.name, upkeep=0) for each in running]
            laying.lay(table, fighter, ruled)

    def lift(self, table: Table, fight: Battle, fighter: Shinobi, condition: str) -> None:
        if condition in fighter.marks:
            conditions.unmark(table, fighter, condition)
        elif condition in _STUNS and fighter.stun:
            conditions.free(table, fighter, "")
        elif condition == fighter.gone:
            _bring_back(table, fight, fighter)
        elif fighter.effect(condition):
            laying.end_all(table, fighter, condition)
        else:
            raise IllegalMoveError(f"{fighter.name} is not under {quoted(condition)}.")

    def modifiers(self, fighter: Shinobi, check: str) -> Iterable[Modifier]:
        return fighter.best(key_of(check)) + fighter.ruled_bonuses("checks")

    def admit(self, table: Table, fight: Battle, sheet: ShinobiSheet) -> None:
        # Those still to enter count too, since a summon may be listed before its owner.
        latecomers = [thawed(ShinobiSheet, each) for each in fight.latecomers]
        everyone = [*(each.sheet for each in fight.fighters), *latecomers]
        fight.fighters.append(enter(sheet, everyone, fight.options))


def _set_hp(table: Table, battle: Battle, fighter: Shinobi, hp: int) -> None:
    if not hp and fighter.gone not in ("", "down"):
        raise IllegalMoveError(f"{fighter.name} is not in the fight, and so cannot be struck down.")
    if hp and fighter.gone == "down":
        _bring_back(table, battle, fighter)
    fighter.hp = hp
    hits.fell(table, battle, [fighter])


def _put_out(table: Table, battle: Battle, fighter: Shinobi, how: str, rounds: int | None) -> None:
    if rounds:
        raise IllegalMoveError(f"Being {how} has no duration. Lift it when the time comes.")
    if how == "absent" and not fighter.owner:
        raise IllegalMoveError("Only a summon can be absent.")
    if how == "down":
        fighter.hp = 0
    conditions.leave(table, battle, fighter, how)


def _bring_back(table: Table, battle: Battle, fighter: Shinobi) -> None:
    fighter.hp = max(1, fighter.hp)
    if not fighter.owner:
        fighter.gone = ""
    elif battle.named(fighter.owner).in_fight and fighter.owner in battle.order:
        conditions.summon(table, battle, fighter)
    else:
        raise IllegalMoveError(f"{fighter.name} cannot appear until {fighter.owner} has a place in the fight.")
