"""S28: effects are laid on fighters, and end."""

from collections.abc import Sequence
from dataclasses import replace

from dicefight.core.dice.notation import notation
from dicefight.core.engine.table import Table
from dicefight.rulebooks.shinobi import events
from dicefight.rulebooks.shinobi.actions import Action, clauses_on, effect_of
from dicefight.rulebooks.shinobi.clauses import NEXT_TURN, ONE_ROLL, Clause, doings
from dicefight.rulebooks.shinobi.numbers import TYPES
from dicefight.rulebooks.shinobi.scopes import fits
from dicefight.rulebooks.shinobi.state import Battle, Effect, Shinobi, known_jutsu

_FOR_STRIKING = frozenset(
    {"atk", "crit", "pierce", "cp_damage", "damage_bonus", "weapon_penalty", "repeat_penalty", "times"}
    | {f"{each}_damage" for each in TYPES}
)
_FOR_DEFENDING = frozenset({"def", "soak", "soak_percent"})
_COUNTING_FOR = {
    **dict.fromkeys(("attack", "stop"), _FOR_STRIKING),
    **dict.fromkeys(("counter", "cover"), _FOR_STRIKING | _FOR_DEFENDING),
    "escape": _FOR_DEFENDING | {"escape"},
    "hide": frozenset({"hide", "move_silently"}),
    "heal": frozenset({"healing"}),
}


def give_passives(fighter: Shinobi) -> None:
    """Gives a fighter the effects that are always on them, in place of any that they had."""
    for old in [each for each in fighter.effects if each.passive]:
        _remove(fighter, old)
    for jutsu in known_jutsu(fighter.sheet, fighter.options):
        plain = [Effect(jutsu.name, dict(jutsu.grants))] if jutsu.use == "passive" and jutsu.grants else []
        for effect in (*plain, *(effect_of(jutsu.name, each) for each in clauses_on(fighter, jutsu, "always"))):
            effect.passive = True
            _add(fighter, effect)


def _add(bearer: Shinobi, effect: Effect) -> None:
    bearer.effects = [*bearer.effects, effect]  # a new list, which tells an action to look again
    _change_pools(bearer, effect, 1)


def _remove(bearer: Shinobi, effect: Effect) -> None:
    bearer.effects = [each for each in bearer.effects if each is not effect]
    _change_pools(bearer, effect, -1)


def _change_pools(bearer: Shinobi, effect: Effect, sign: int) -> None:
    """A pool that grows is filled by as much. One that shrinks loses only what it can no longer hold."""
    if hp := sign * effect.grants.get("hp", 0):
        bearer.hp_pool = max(1, bearer.hp_pool + hp)
        bearer.hp = min(bearer.hp + (max(0, hp) if bearer.hp else 0), bearer.hp_pool)
    if cp := sign * effect.grants.get("cp", 0):
        bearer.cp_pool = max(0, bearer.cp_pool + cp)
        bearer.cp = min(bearer.cp + max(0, cp), bearer.cp_pool)


def lay(table: Table, bearer: Shinobi, laid: Sequence[Effect]) -> None:
    """Lays one jutsu's effects. The same jutsu never stacks with itself: it starts again."""
    for old in [each for each in bearer.effects if laid and each.name == laid[0].name and not each.passive]:
        _remove(bearer, old)
    for effect in laid:
        _add(bearer, replace(effect, grants=dict(effect.grants)))
        is_plain = doings(effect) == doings(Effect("", effect.grants, ongoing=effect.ongoing))
        words = "" if is_plain else doings(effect)
        table.tell(
            events.Affected(bearer.name, effect.name, effect.grants, effect.rounds, effect.ongoing, words, effect.until)
        )


def end(table: Table, bearer: Shinobi, effect: Effect) -> None:
    _remove(bearer, effect)
    if bearer.in_fight and not bearer.effect(effect.name):
        table.tell(events.WoreOff(bearer.name, effect.name))


def end_all(table: Table, bearer: Shinobi, name: str) -> None:
    while effect := bearer.effect(name):
        end(table, bearer, effect)


def timed(table: Table, action: Action, clauses: Sequence[Clause], rolled: dict[str, int]) -> list[Effect]:
    """Makes the clauses' effects, each with its duration. Dice for one are rolled once, and kept in `rolled`."""
    assert action.technique
    effects = []
    for clause in clauses:
        effects.append(effect := effect_of(action.technique.name, clause, action.strength))
        if clause.lasts in (ONE_ROLL, NEXT_TURN):
            effect.until = clause.lasts
        elif clause.lasts and clause.lasts not in rolled:
            purpose = f"the rounds of {action.technique.name}"
            rolled[clause.lasts] = max(1, table.tally(action.fighter, purpose, notation(clause.lasts), "S28").total)
        effect.rounds = rolled.get(clause.lasts, action.technique.rounds)
    return effects


def for_the_target(action: Action) -> list[Clause]:
    """The clauses that a technique lays on whoever it hits. In an answer, `against` says which attacks earn them."""
    clauses = clauses_on(action.fighter, action.technique, "target") if action.technique else []
    if not action.against:
        return clauses
    return [each.model_copy(update={"against": ()}) for each in clauses if fits(each.against, action.against.traits)]


def lay_on_own_side(table: Table, battle: Battle, action: Action, bearer: Shinobi | None = None) -> None:
    """Lays what a technique gives its user and their team. A buff has a `bearer`, who may be a teammate."""
    user, jutsu, rolled = action.fighter, action.technique, dict[str, int]()
    if not jutsu or not (jutsu.clauses or bearer):
        return
    upkeep = jutsu.upkeep if bearer else 0
    for each in [each for each in battle.standing() if each.side == user.side]:
        places = ["team", *(["user"] if each is user else []), *(["bearer"] if each is (bearer or user) else [])]
        places += ["target"] if each is bearer else []
        effects = timed(table, action, clauses_on(user, jutsu, *places), rolled)
        if each is bearer and jutsu.use != "heal" and (jutsu.grants or not jutsu.clauses):
            grants = {key: amount * action.strength for key, amount in jutsu.grants.items()}
            effects.insert(0, Effect(jutsu.name, grants, jutsu.rounds))
        for effect in effects:
            effect.user, effect.upkeep, upkeep = user.name, upkeep, 0
        lay(table, each, effects)


def spend_one_roll_effects(table: Table, action: Action) -> None:
    """Ends the effects that were for one roll, if they have counted in this one."""
    fighter = action.fighter
    for effect in fighter.effects and [each for each in fighter.effects if each.until == ONE_ROLL]:
        keys = _COUNTING_FOR.get(action.verb, _FOR_DEFENDING) | {action.stat, *(["cost"] if action.cost else [])}
        has_counted = effect.stat or not keys.isdisjoint(effect.grants) or (effect.damage and "atk" in keys)
        against = action.against.traits if action.against else effect.against
        if has_counted and fighter.applies(effect, action.traits, against):
            end(table, fighter, effect)
