"""S11, S12, S26, S27: a technique lands."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicefight.core.dice.notation import notation
from dicefight.core.engine.table import Table
from dicefight.core.story.events import Modifier
from dicefight.rulebooks.shinobi import conditions, events, laying
from dicefight.rulebooks.shinobi.actions import Action
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from dicefight.rulebooks.shinobi.state import Battle, Effect, Shinobi
from dicefight.rulebooks.shinobi.training import stat_damage

_WOUNDED_UNDER = 10  # S27


@dataclass(slots=True)
class Hit:
    target: Shinobi
    die: int  # the striker's last against this target
    dr: int
    soak: int = 0  # S33: points, and then hundredths, that a failed defence takes off
    soak_percent: int = 0


def land(
    table: Table, battle: Battle, action: Action, total: int, hits: Sequence[Hit], *, with_bonuses: bool = True
) -> None:
    """The dice are rolled once, and land on all at once. `total` is the striker's first, for a stun's DC."""
    striker, technique = action.fighter, action.technique
    assert technique
    if not (hits := [hit for hit in hits if hit.target.in_fight]):
        return
    can_crit = technique.damaging and (action.verb not in ("defend", "guard") or technique.can_crit)
    critical = [hit.target for hit in hits if can_crit and hit.die >= action.total("crit")]
    for hit in hits:
        table.tell(events.Struck(striker.name, hit.target.name, technique.name, hit.target in critical))
    if technique.damaging:
        _deal_damage(table, battle, action, hits, critical, with_bonuses and not technique.no_bonus)
    fell(table, battle, [hit.target for hit in hits])
    durations: dict[str, int] = {}
    for hit in hits:
        if hit.target.in_fight:
            _after_effects(table, action, technique, hit, total, durations)
        if technique.note:
            table.tell(events.Noted(technique.name, hit.target.name, technique.note))


def own_dice(action: Action) -> list[tuple[str, str]]:
    """S11: the source and dice of the damage that every hit of a technique deals."""
    technique = action.technique
    assert technique
    dice = [("base", each) for each in action.fighter.base_damage(technique)] if technique.has_base else []
    own = [(technique.name, technique.damage)] if technique.damage else []
    if technique.clauses:
        own += [(each.name, each.damage) for each in action.effects if each.damage and each.name == technique.name]
    return dice + own * action.strength


def bonus_dice(action: Action) -> list[tuple[str, str]]:
    """S31, S34, S37: those that an attack adds once, however many strikes it has."""
    if not (action.effects or action.sneak or action.fighter.options.stat_damage):
        return []
    options, name = action.fighter.options, action.technique.name if action.technique else ""
    dice = [(each.name, each.damage) for each in action.effects if each.damage and each.name != name]
    if options.stat_damage:
        stat = action.stat
        earns = next(
            (each.instead_of for each in action.stand_ins if each.stat == stat and each.keeps_stat_damage), None
        )
        dice.append((stat.upper(), stat_damage(options, earns or stat, action.total(stat))))
    dice += [("sneak attack", options.sneak_damage)] if action.sneak else []
    return [(source, each) for source, each in dice if each]


def _deal_damage(
    table: Table, battle: Battle, action: Action, hits: Sequence[Hit], critical: Sequence[Shinobi], with_bonuses: bool
) -> None:
    striker, technique = action.fighter, action.technique
    assert technique

    def rolled(source: str, dice: str) -> Modifier:
        purpose = "base damage" if source == "base" else f"damage for {source}"
        return source, table.tally(striker, purpose, notation(dice), "S11").total

    parts = [rolled(*each) for each in own_dice(action)] or [(technique.name, 0)]
    if with_bonuses:
        parts += [rolled(*each) for each in bonus_dice(action)]
        if bonus := action.total("damage_bonus") + action.total(f"{technique.type}_damage"):
            parts.append(("bonus", bonus))
    parts += [(each.name, each.bonus) for each in striker.ruled_effects if "damage" in each.rolls]
    safe, added = battle.options.spar == "safe", []
    if safe and critical:
        dice = notation(striker.training.critical)
        added.append(("critical", table.tally(striker, "a sparring critical", dice, "S26").total))
    for hit in hits:
        if hit.target.in_fight:
            crit = hit.target in critical
            hit.dr = max(0, hit.dr - max(0, action.total("pierce")))
            _strike(table, battle, action, hit, parts + (added if crit else []), doubled=crit and not safe)


def _strike(table: Table, battle: Battle, action: Action, hit: Hit, parts: Sequence[Modifier], doubled: bool) -> None:
    """S33: damage is soaked, then meets DR, and then any shields."""
    target, whole = hit.target, max(0, sum(each for _, each in parts) * (2 if doubled else 1))
    soaked = min(whole, max(0, hit.soak + (whole * hit.soak_percent + 50) // 100))
    amount = past_dr = max(0, whole - soaked - hit.dr)
    shields = [each for each in target.effects if each.grants.get("shield", 0) > 0]
    for shield in (each for each in shields if target.applies(each, None, action.traits)):
        taken = min(amount, shield.grants["shield"])
        shield.grants["shield"] -= taken
        amount -= taken
    target.hp = max(0, target.hp - amount)
    table.tell(events.Damaged(target.name, tuple(parts), amount, target.hp, doubled, hit.dr, soaked, past_dr - amount))
    for worn_out in (each for each in shields if not any(each.grants.values())):
        laying.end(table, target, worn_out)
    _wound(table, battle, target, amount)


def hurt(table: Table, battle: Battle, target: Shinobi, source: str, amount: int) -> None:
    """Deals damage that nothing lessens."""
    target.hp = max(0, target.hp - max(0, amount))
    table.tell(events.Damaged(target.name, ((source, amount),), max(0, amount), target.hp))
    _wound(table, battle, target, amount)


def _wound(table: Table, battle: Battle, target: Shinobi, amount: int) -> None:
    if amount > 0 and target.hp < _WOUNDED_UNDER and battle.options.spar == "full":
        conditions.mark(table, target, "wounded")


def fell(table: Table, battle: Battle, hurt_ones: Sequence[Shinobi]) -> None:
    """S4. Summons fall first, so that one who falls with its owner is down and not just gone."""
    for fighter in sorted(hurt_ones, key=lambda each: not each.owner):
        if fighter.in_fight and not fighter.hp:
            conditions.leave(table, battle, fighter, "down")


def _after_effects(
    table: Table, action: Action, technique: Jutsu, hit: Hit, total: int, durations: dict[str, int]
) -> None:
    target = hit.target
    conditions.unmark(table, target, "hidden")
    if (lost := min(target.cp, action.total("cp_damage"))) > 0:
        target.cp -= lost
        table.tell(events.ChakraLost(target.name, lost, target.cp))
    conditions.stun_or_free(table, target, technique, total, stuns=hit.die >= technique.stun_from)
    effects = laying.timed(table, action, laying.for_the_target(action), durations) if technique.clauses else []
    for effect in effects:
        effect.dc = total
    if technique.inflicts or technique.ongoing:
        effects.insert(0, Effect(technique.name, dict(technique.inflicts), technique.rounds, ongoing=technique.ongoing))
    if effects:
        laying.lay(table, target, effects)
