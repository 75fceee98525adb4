"""N17: what a spell does once it is cast."""

from dataclasses import dataclass

from dicefight.core.engine.table import Table
from dicefight.core.text.words import fold
from dicefight.rulebooks.nwn import effects, hits, modifiers
from dicefight.rulebooks.nwn.attacks import contest
from dicefight.rulebooks.nwn.events import LeftToRuling, Unmoved, Warded
from dicefight.rulebooks.nwn.feats import PENETRATION
from dicefight.rulebooks.nwn.magic import summons
from dicefight.rulebooks.nwn.magic.spell_offers import may_receive
from dicefight.rulebooks.nwn.magic.spells import Spell, spell_key
from dicefight.rulebooks.nwn.saves import fail_saves
from dicefight.rulebooks.nwn.state import Character, Combat, Effect


@dataclass(slots=True)
class Casting:
    caster: Character
    spell: Spell
    circle: int
    targets: list[Character]
    metamagic: str
    subdual: bool
    emote: str

    @property
    def dc(self) -> int:
        return 10 + self.circle + modifiers.modifier(self.caster, self.caster.sheet.casting_ability(self.spell))


def scaled(combat: Combat, hits: int, circle: int) -> int:
    """R12: the hits that a spell of that circle deals or cures."""
    return hits + circle // 3 if hits and combat.options.scaled_spells else hits


def take_effect(table: Table, combat: Combat, casting: Casting) -> None:
    """Applies a spell that has been cast.

    Every roll is made before anything lands, so that an area spell touches all its targets at once.
    """
    caster, spell = casting.caster, casting.spell
    attack_totals: dict[Character, int] = {}
    reached = [target for target in casting.targets if reaches(table, casting, target, attack_totals)]
    if not spell.benign:
        effects.break_cover(table, caster)
    struck = reached if spell.save == "none" else fail_saves(table, reached, spell.save, casting.dc)
    dealt = scaled(combat, spell.hits, casting.circle)
    for target in [each for each in struck if dealt and each in attack_totals]:
        with table.needing(target):
            if target.in_fight and hits.rolls_clear(table, target, attack_totals[target], dealt):
                struck.remove(target)
    if not struck:
        return
    rounds = roll_duration(table, casting)
    for target in struck:
        if may_receive(spell, target):
            land(table, combat, casting, target, rounds)
    if spell.summons and caster.in_fight:
        summons.summon(table, combat, caster, spell, struck[0].position, rounds)
    if spell.stops_time:
        for other in combat.standing():
            if other is not caster:
                effects.lay(table, combat, other, Effect("frozen", spell.name), "N17", rounds or 1)


def reaches(table: Table, casting: Casting, target: Character, attack_totals: dict[Character, int]) -> bool:
    """Whether the spell gets past the target's defence, if it is a touch or a ray, and past all that protects them."""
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
        if not works_on(spell, target):
            table.tell(Unmoved(target.name, spell.name, "N17"))
            return False
        return spell.benign or spell.dispels or not protected(table, casting, target)
    return False


def works_on(spell: Spell, target: Character) -> bool:
    if spell.dismisses and not target.owner:
        return False
    return not spell.only or target.sheet.is_of(spell.only)


def kinds_of(spell: Spell) -> list[str]:
    """What wards and immunities know the spell by."""
    kinds = ["spell", fold(spell.name), spell.identity, *spell.kinds]
    if spell.attack == "ranged":
        kinds.append("ray")
    if spell.condition and not (spell.hits or spell.kills):
        kinds.append(spell.condition)
    return kinds


def protected(table: Table, casting: Casting, target: Character) -> bool:
    """Whether an immunity, resistance or ward stops the spell. Wards come last, since they can be used up."""
    kinds = kinds_of(casting.spell)
    return (
        effects.immune(table, target, kinds)
        or resists(table, casting, target)
        or effects.warded(table, target, kinds, casting.circle)
    )


def resists(table: Table, casting: Casting, target: Character) -> bool:
    """The caster's level check must meet the target's spell resistance."""
    caster = casting.caster
    if casting.spell.ignores_resistance or target is caster or not (resistance := target.spell_resistance):
        return False
    penetration = max((PENETRATION.get(feat, 0) for feat in caster.sheet.standard_feats), default=0)
    added = [("caster level", caster.sheet.level), ("spell penetration", penetration)]
    if table.roll(caster, "against spell resistance", added, "N17", resistance).passed:
        return False
    table.tell(Warded(target.name, "spell resistance"))
    return True


def roll_duration(table: Table, casting: Casting) -> int:
    """Rolls how many rounds the spell lasts. Zero is the whole fight."""
    if not (duration := casting.spell.duration(casting.caster.sheet.level)):
        return 0
    dice, unit = duration
    rounds = max(1, table.tally(casting.caster, "the duration", dice, "N17").total * unit)
    return 2 * rounds if casting.metamagic == "extended" else rounds


def land(table: Table, combat: Combat, casting: Casting, target: Character, rounds: int) -> None:
    spell = casting.spell
    if not spell.has_effect:
        table.tell(LeftToRuling(spell.name, target.name, spell.note))
        return
    if spell.within and target.sheet.limit - target.hits > spell.within:
        table.tell(Unmoved(target.name, spell.name, "N17"))
        return
    lifted = effects.lift(table, target, lambda effect: effect.name in spell.lifts or (spell.dispels and effect.spell))
    wounded = change_hits(table, combat, casting, target)
    if spell.lingers and target.in_fight:
        linger(table, combat, casting, target, rounds)
    elif not (lifted or wounded or spell.summons or spell.stops_time):
        table.tell(Unmoved(target.name, spell.name, "N17"))


def change_hits(table: Table, combat: Combat, casting: Casting, target: Character) -> bool:
    """Deals, cures, raises, kills or dismisses. False if the spell does none of these to the target."""
    spell, cured = casting.spell, scaled(combat, casting.spell.cures, casting.circle)
    raised = spell.raises and bool(target.fallen)
    if raised:
        hits.raise_from_the_dead(table, target, cured)
    elif cured:
        hits.cure(table, target, cured)
    if spell.hits:
        hits.take_hit(
            table, combat, casting.caster, target, casting.subdual, scaled(combat, spell.hits, casting.circle)
        )
    if spell.kills or (spell.dismisses and target.in_fight):
        hits.slay(table, combat, casting.caster, target, casting.subdual)
    return bool(raised or cured or spell.hits or spell.kills or spell.dismisses)


def linger(table: Table, combat: Combat, casting: Casting, target: Character, rounds: int) -> None:
    """Lays the spell's lasting effect. On someone who is under its opposite, a spell only cancels that."""
    spell = casting.spell
    if spell.opposite and effects.lift(table, target, lambda each: spell_key(each.spell) == spell_key(spell.opposite)):
        return
    effect = Effect(
        spell.condition or spell.name,
        spell.same_as or spell.name,
        bonuses=spell.bonuses_at(casting.caster.sheet.level),
        wards=spell.wards,
        up_to=spell.up_to,
        uses=spell.uses,
        fragile=spell.fragile,
        absorbs=spell.absorbs,
        strikes_back=spell.strikes_back,
    )
    if spell.condition == "held" and spell.save != "none":
        effect.save, effect.dc = spell.save, casting.dc
    effects.lay(table, combat, target, effect, "N17", rounds)
