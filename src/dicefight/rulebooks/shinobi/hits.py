"""S11, S12, S26, S27: a technique lands."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicefight.core.dice.notation import notation
from dicefight.core.engine.table import Table
from dicefight.core.story.events import Modifier
from dicefight.rulebooks.shinobi import conditions, events
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from dicefight.rulebooks.shinobi.ranks import RANKS
from dicefight.rulebooks.shinobi.state import Battle, Effect, Shinobi

_WOUNDED_UNDER = 10  # S27


@dataclass(slots=True)
class Hit:
    target: Shinobi
    die: int  # the striker's last against this target
    dr: int


def land(table: Table, battle: Battle, striker: Shinobi, technique: Jutsu, total: int, hits: Sequence[Hit]) -> None:
    """The dice are rolled once, and land on all at once. `total` is the striker's first, for a stun's DC."""
    if not (hits := [hit for hit in hits if hit.target.in_fight]):
        return
    can_crit = technique.damaging and (technique.use == "attack" or technique.can_crit)
    critical = [hit.target for hit in hits if can_crit and hit.die >= striker.total("crit")]
    for hit in hits:
        table.tell(events.Struck(striker.name, hit.target.name, technique.name, hit.target in critical))
    if technique.damaging:
        _deal_damage(table, battle, striker, technique, hits, critical)
    fell(table, battle, [hit.target for hit in hits])
    for hit in hits:
        if hit.target.in_fight:
            _after_effects(table, hit.target, technique, total)
        if technique.note:
            table.tell(events.Noted(technique.name, hit.target.name, technique.note))


def _deal_damage(
    table: Table, battle: Battle, striker: Shinobi, technique: Jutsu, hits: Sequence[Hit], critical: Sequence[Shinobi]
) -> None:
    def rolled(source: str, purpose: str, dice: str, rule: str = "S11") -> Modifier:
        return source, table.tally(striker, purpose, notation(dice), rule).total

    rank, parts = RANKS[striker.sheet.rank], []
    if technique.has_base:
        parts.append(rolled("base", "base damage", striker.base_damage(technique)))
    if technique.damage:
        parts.append(rolled(technique.name, f"damage for {technique.name}", technique.damage))
    if bonus := striker.total("damage_bonus") + striker.total(f"{technique.type}_damage"):
        parts.append(("bonus", bonus))
    parts += [(each.name, each.bonus) for each in striker.ruled_effects if "damage" in each.rolls]
    safe = battle.options.spar == "safe"
    added = [rolled("critical", "a sparring critical", rank.critical, "S26")] if safe and critical else []
    for hit in hits:
        if hit.target.in_fight:
            crit = hit.target in critical
            hurt(table, battle, hit.target, parts + (added if crit else []), doubled=crit and not safe, dr=hit.dr)


def hurt(
    table: Table, battle: Battle, target: Shinobi, parts: Sequence[Modifier], *, doubled: bool = False, dr: int = 0
) -> None:
    amount = max(0, sum(each for _, each in parts) * (2 if doubled else 1) - dr)
    target.hp = max(0, target.hp - amount)
    table.tell(events.Damaged(target.name, tuple(parts), amount, target.hp, doubled, dr))
    if amount and target.hp < _WOUNDED_UNDER and battle.options.spar == "full":
        conditions.mark(table, target, "wounded")


def fell(table: Table, battle: Battle, hurt_ones: Sequence[Shinobi]) -> None:
    """S4. Summons fall first, so that one who falls with its owner is down and not just gone."""
    for fighter in sorted(hurt_ones, key=lambda each: not each.owner):
        if fighter.in_fight and not fighter.hp:
            conditions.leave(table, battle, fighter, "down")


def _after_effects(table: Table, target: Shinobi, technique: Jutsu, total: int) -> None:
    conditions.unmark(table, target, "hidden")
    conditions.stun_or_free(table, target, technique, total)
    if technique.inflicts or technique.ongoing:
        lay(
            table, target, Effect(technique.name, dict(technique.inflicts), technique.rounds, ongoing=technique.ongoing)
        )


def lay(table: Table, bearer: Shinobi, effect: Effect) -> None:
    """The same jutsu never stacks with itself: it starts again."""
    bearer.effects = [*(each for each in bearer.effects if each.name != effect.name), effect]
    table.tell(events.Affected(bearer.name, effect.name, effect.grants, effect.rounds, effect.ongoing))
