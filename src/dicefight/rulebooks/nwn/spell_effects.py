"""N17, N22: what a spell does once it is cast."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicefight.core.table import Table, Wanted
from dicefight.core.words import fold
from dicefight.rulebooks.nwn import effects, hits, modifiers, offers
from dicefight.rulebooks.nwn.attacks import contest
from dicefight.rulebooks.nwn.events import LeftToRuling, Unmoved
from dicefight.rulebooks.nwn.spell_offers import may_receive
from dicefight.rulebooks.nwn.spells import Spell, spell_key
from dicefight.rulebooks.nwn.state import Character, Combat, Effect


@dataclass(slots=True)
class Casting:
    caster: Character
    spell: Spell
    circle: int
    targets: list[Character]
    subdual: bool
    emote: str

    @property
    def dc(self) -> int:
        return 10 + self.circle + modifiers.modifier(self.caster, self.caster.sheet.casting)


def take_effect(table: Table, combat: Combat, casting: Casting) -> None:
    """Every roll is made before anything lands, so that an area spell touches all its targets at once."""
    caster, spell = casting.caster, casting.spell
    attack_totals: dict[Character, int] = {}
    reached = [target for target in casting.targets if reaches(table, casting, target, attack_totals)]
    if not spell.benign:
        effects.break_cover(table, caster)
    struck = reached if spell.save == "none" else fail_saves(table, reached, spell.save, casting.dc)
    for target in [each for each in struck if spell.hits and each in attack_totals]:
        with table.needing(target):
            if target.in_fight and hits.rolls_clear(table, target, attack_totals[target], spell.hits):
                struck.remove(target)
    rounds = roll_duration(table, casting) if struck else 0
    for target in struck:
        if may_receive(spell, target):
            land(table, combat, casting, target, rounds)


def reaches(table: Table, casting: Casting, target: Character, attack_totals: dict[Character, int]) -> bool:
    """Whether the spell gets past the target's defence, if it is a touch or a ray, and past their wards."""
    caster, spell = casting.caster, casting.spell
    if not may_receive(spell, target):
        return False
    with table.needing(target):
        if spell.attack != "none" and target is not caster and target.in_fight:
            ray = modifiers.ability_check(caster, "attack", "dex", "attack")
            check = modifiers.melee_attack(caster) if spell.attack == "melee" else ray
            if not (roll := contest(table, check, target, casting.emote, "N17", spell=True)):
                return False
            attack_totals[target] = roll.total
        kinds = ["spell", fold(spell.name), *spell.kinds, *["ray"] * (spell.attack == "ranged")]
        return spell.benign or spell.dispels or not effects.warded(table, target, kinds, casting.circle)
    return False


def fail_saves(table: Table, fighters: Sequence[Character], save: str, dc: int) -> list[Character]:
    """Those whose save fails. N22: a slippery mind may try a Will save once more."""
    faces = table.throw_together([Wanted(fighter, save.title()) for fighter in fighters])
    rolled = [fighter for fighter in fighters if fighter in faces]
    failed = [
        each for each in rolled if not modifiers.total_check(each, save).show(table, faces[each], "N17", dc).passed
    ]
    for fighter in tuple(failed):
        with table.needing(fighter):
            slippery = save == "will" and "slippery mind" in fighter.sheet.feats and fighter.in_fight
            again = slippery and table.ask(fighter, "reroll", offers.reroll).verb == "reroll"
            if again and modifiers.total_check(fighter, save).roll(table, "N22", dc).passed:
                failed.remove(fighter)
    return failed


def roll_duration(table: Table, casting: Casting) -> int:
    """In rounds; none for the whole fight."""
    if not (duration := casting.spell.duration(casting.caster.sheet.level)):
        return 0
    dice, unit = duration
    return max(1, table.tally(casting.caster, "the duration", dice, "N17").total * unit)


def land(table: Table, combat: Combat, casting: Casting, target: Character, rounds: int) -> None:
    spell = casting.spell
    if not spell.has_effect:
        table.tell(LeftToRuling(spell.name, target.name, spell.note))
        return
    if spell.within and target.sheet.limit - target.hits > spell.within:
        table.tell(Unmoved(target.name, spell.name, "N17"))
        return
    lifted = effects.lift(table, target, lambda effect: effect.name in spell.lifts or (spell.dispels and effect.spell))
    if spell.cures:
        hits.cure(table, target, spell.cures)
    if spell.hits:
        hits.take_hit(table, combat, casting.caster, target, casting.subdual, spell.hits)
    if spell.kills:
        hits.slay(table, combat, casting.caster, target, casting.subdual)
    if spell.lingers and target.in_fight:
        linger(table, combat, casting, target, rounds)
    elif not (lifted or spell.cures or spell.hits or spell.kills):
        table.tell(Unmoved(target.name, spell.name, "N17"))


def linger(table: Table, combat: Combat, casting: Casting, target: Character, rounds: int) -> None:
    """On someone who is under its opposite, a spell only cancels that."""
    spell = casting.spell
    if spell.opposite and effects.lift(table, target, lambda each: spell_key(each.spell) == spell_key(spell.opposite)):
        return
    effect = Effect(spell.condition or spell.name, spell.name, bonuses=dict(spell.bonuses), fragile=spell.fragile)
    effect.wards, effect.up_to, effect.uses = spell.wards, spell.up_to, spell.uses
    if spell.condition == "held" and spell.save != "none":
        effect.save, effect.dc = spell.save, casting.dc
    effects.lay(table, combat, target, effect, "N17", rounds)
