"""How the computer fights. Each choice is weighed roughly, in HP."""

from functools import cache, partial

from dicefight.core.dice.faces import chance_to_beat
from dicefight.core.dice.notation import notation
from dicefight.core.engine.table import Question
from dicefight.core.moves.offers import Move
from dicefight.rulebooks.shinobi import costs, rolls
from dicefight.rulebooks.shinobi.answers import Attack, cannot_counter
from dicefight.rulebooks.shinobi.jutsu import STRIKE, WEAPON, Jutsu
from dicefight.rulebooks.shinobi.state import Battle, Shinobi
from dicefight.rulebooks.shinobi.turn_offers import Turn

_A_LOST_TURN = 1.5
_A_POINT_OF_CP = 0.1
_HURT = 0.35  # of the pool


def choose(battle: Battle, question: Question) -> Move:
    fighter = question.fighter
    assert isinstance(fighter, Shinobi)
    if question.topic == "turn":
        return _turn(question.about)
    if question.topic == "defence":
        return _answer(question.about, fighter)
    return _help(question.about, fighter) if question.topic == "help" else Move(fighter.name, "stop", "stop")


@cache
def _average(dice: str) -> float:
    return notation(dice).average if dice else 0


def _stat(fighter: Shinobi, technique: Jutsu) -> int:
    stats = technique.stats
    return (fighter.total(stats[0]) if len(stats) == 1 else max(map(fighter.total, stats))) + technique.bonus


def _worth(fighter: Shinobi, technique: Jutsu, foe: Shinobi) -> float:
    """Weighs what a technique is worth if it lands."""
    worth = 0.0
    if technique.damaging:
        base = _average(fighter.base_damage(technique)) if technique.has_base else 0
        rolled = base + _average(technique.damage)
        worth = max(0.1, rolled + fighter.total(f"{technique.type}_damage") - foe.dr)
    if technique.stun and not foe.stun:
        worth += _A_LOST_TURN * min(technique.stun_rounds, 2)
    if (technique.ongoing or technique.inflicts) and not foe.effect(technique.name):
        worth += min(technique.rounds or 3, 3) * (_average(technique.ongoing) - 0.2 * sum(technique.inflicts.values()))
    return min(worth, foe.hp)


def _best_attack(fighter: Shinobi, foes: list[Shinobi], usable: list[Jutsu]) -> Jutsu:
    if len(usable) == 1:
        return usable[0]
    against = foes[0].total("def") + max(foes[0].total("str"), foes[0].total("dex")) - fighter.total("atk")

    def expected(technique: Jutsu) -> float:
        lands = chance_to_beat(_stat(fighter, technique) - against)
        worth = _worth(fighter, technique, foes[0]) * (len(foes) if technique.area else 1)
        return lands * worth - _A_POINT_OF_CP * technique.cp

    return max(usable, key=expected)


def _techniques(battle: Battle, fighter: Shinobi, use: str) -> list[Jutsu]:
    known = [each for each in battle.jutsu_of(fighter) if each.use == use and each.cp <= fighter.cp]
    return [STRIKE, *([WEAPON] if fighter.sheet.weapon_damage else []), *known] if use == "attack" else known


def _turn(turn: Turn) -> Move:
    battle, fighter = turn.battle, turn.fighter
    say = partial(Move.answering, fighter.name, "turn")
    if turn.free_action and not fighter.stun:
        for each in battle.fighters:
            if each.owner == fighter.name and each.gone and not each.yielded and each.name not in battle.order:
                return say("summon", summon=each.name)
    for jutsu in battle.jutsu_of(fighter):
        if jutsu.use != "attack" and (target := _worth_using(battle, fighter, jutsu)) and not turn.barred(jutsu):
            return say("use", technique=jutsu.name, target=target.name)
    usable = [each for each in _techniques(battle, fighter, "attack") if not turn.barred(each)]
    if not usable:
        return say("pass")
    foes = sorted(battle.opponents(fighter), key=lambda each: (bool(each.owner), bool(each.stun), each.hp))
    technique = _best_attack(fighter, foes, [each for each in usable if each.free] or usable)
    stacked = "stacked" if "stacked" in fighter.marks and not technique.free and not fighter.stun else ""
    targets = [each.name for each in (foes if technique.area else foes[:1])]
    return say("attack", target=targets, technique=technique.name, stacked=stacked)


def _worth_using(battle: Battle, fighter: Shinobi, jutsu: Jutsu) -> Shinobi | None:
    if jutsu.use == "heal" and _average(jutsu.damage) >= 3:
        friends = (each for each in battle.principals if each.side == fighter.side)
        return next((each for each in friends if each.hp < _HURT * each.hp_pool), None)
    if jutsu.use != "buff" or fighter.effect(jutsu.name) or fighter.cp < 2 * jutsu.cp + 3 * jutsu.upkeep:
        return None
    strong = any(amount > 1 for key, amount in jutsu.grants.items() if key == "dr" or "damage" in key)
    return fighter if jutsu.free or (strong and battle.round == 1) else None


def _best_defence(fighter: Shinobi, verb: str, jutsu: list[Jutsu]) -> tuple[float, Jutsu | None]:
    """The roll that it makes, less a little for its cost."""
    merit, best = float(max(map(fighter.total, rolls.DEFENCE_STATS[verb]))), None
    for each in jutsu:
        if (own := _stat(fighter, each) - each.cp / 2) > merit and not costs.unusable(fighter, each):
            merit, best = own, each
    return merit + fighter.total("def"), best


def _answer(attack: Attack, fighter: Shinobi) -> Move:
    """Picks an answer to an attack.

    A counter is next turn's attack, made early. It is worth it when it also defends as well as anything else.
    """
    battle, say = attack.battle, partial(Move.answering, fighter.name, "defence")
    merit, jutsu = _best_defence(fighter, "defend", _techniques(battle, fighter, "defence"))
    if fighter.has_a_turn_to_give and not fighter.stun:
        best = _best_attack(
            fighter, [attack.attacker], [e for e in _techniques(battle, fighter, "attack") if not e.area]
        )
        bonus = _stat(fighter, best) + max(fighter.total("atk"), fighter.total("def"))
        if bonus >= merit and not cannot_counter(attack, fighter, best):
            return say("counter", technique=best.name)
    return say("defend", technique=jutsu.name if jutsu else "")


def _help(attack: Attack, helper: Shinobi) -> Move:
    """Decides whether to step in.

    A guard that costs no turn is always worth it. One that does is for a friend who is nearly down.
    """
    say = partial(Move.answering, helper.name, "help")
    unguarded = [each for each in attack.unanswered if each.side == helper.side and ("guard", each) not in attack.helps]
    if not unguarded:
        return say("pass")
    ally, known = min(unguarded, key=lambda each: each.hp), _techniques(attack.battle, helper, "defence")
    if cheap := [each for each in known if not costs.guard_costs_turn(each) and not costs.unusable(helper, each)]:
        return say("guard", ally=ally.name, technique=cheap[0].name)
    if "turn-spent" in helper.marks or ally.owner or ally.hp > _HURT * ally.hp_pool or helper.hp <= ally.hp:
        return say("pass")
    jutsu = _best_defence(helper, "guard", known)[1]
    return say("guard", ally=ally.name, technique=jutsu.name if jutsu else "")
