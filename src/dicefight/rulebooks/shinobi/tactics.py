"""How the computer fights. Each choice is weighed roughly, in HP."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from dicefight.core.dice.faces import chance_to_beat
from dicefight.core.dice.notation import notation
from dicefight.core.engine.table import Question
from dicefight.core.moves.offers import Move
from dicefight.rulebooks.shinobi import costs, effects, hiding, hits, laying, rolls
from dicefight.rulebooks.shinobi.actions import Action, clauses_on, dr_against
from dicefight.rulebooks.shinobi.answers import Attack, cannot_answer, cannot_counter, plain_defence
from dicefight.rulebooks.shinobi.clauses import ONE_ROLL, Clause
from dicefight.rulebooks.shinobi.jutsu import STRIKE, WEAPON, Jutsu
from dicefight.rulebooks.shinobi.scopes import fits
from dicefight.rulebooks.shinobi.state import Battle, Shinobi
from dicefight.rulebooks.shinobi.turn_offers import Turn, on_a_turn

_A_LOST_TURN = 1.5
_A_POINT_OF_CP = 0.1
_A_POINT_ON_A_ROLL = 0.2
_HURT = 0.35  # of the pool


def choose(battle: Battle, question: Question) -> Move:
    fighter = question.fighter
    assert isinstance(fighter, Shinobi)
    if question.topic == "turn":
        return _turn(question.about)
    if question.topic == "defence":
        return _answer(question.about, fighter)
    if question.topic == "help":
        return _help(question.about, fighter)
    return Move(fighter.name, "stop", "pass" if costs.unusable(Action(fighter, "stop", STRIKE)) else "stop")


def _move(topic: str, verb: str, action: Action, **others: str | Sequence[str]) -> Move:
    technique, times = action.technique.name if action.technique else "", f"x{action.times}" if action.times > 1 else ""
    given = {"technique": technique, "times": times, "stat": action.chosen_stat, **others}
    return Move.answering(action.fighter.name, topic, verb, **given)


@cache
def _average(dice: str) -> float:
    return notation(dice).average if dice else 0


def _ways(battle: Battle, fighter: Shinobi, verb: str, use: str, against: Action | None = None) -> Iterator[Action]:
    """Yields each technique for this use, at each strength, and with each stat where the choice matters."""
    known = [each for each in battle.jutsu_of(fighter) if use in each.uses]
    armed = [WEAPON] if fighter.sheet.weapon_damage or fighter.sheet.weapon else []
    sneak = verb == "attack" and hiding.may_sneak(fighter)
    for technique in [STRIKE, *armed, *known] if use == "attack" else known:
        action = Action(fighter, verb, technique, against, sneak=sneak)
        if technique.cp > fighter.cp and action.cost > fighter.cp:
            continue
        yield action
        if (technique.times > 1 or action.effects) and (verb == "attack" or not technique.separate):
            yield from (replace(action, times=times) for times in range(2, action.most_times + 1))
        if use == "attack" and battle.options.stat_damage and len(action.stats) > 1:
            yield from (replace(action, chosen_stat=stat) for stat in action.stats)


def _rough_bonus(action: Action, key: str) -> int:
    """The stat, `atk` or `def`, and the jutsu's bonus. It is much quicker than making the whole roll."""
    own = action.technique.bonus if action.technique else 0
    return action.total(action.stat) + action.total(key) + own


def _harm(clause: Clause) -> float:
    """Weighs a clause that is laid on a foe."""
    rounds = min(_average(clause.lasts), 3) if clause.lasts[:1].isdigit() else 1 if clause.lasts else 3
    each_round = _average(clause.ongoing) - _A_POINT_ON_A_ROLL * sum(clause.grants.values())
    return rounds * (each_round + (_A_LOST_TURN / 2 if clause.bars else 0))


def _worth(action: Action, foe: Shinobi) -> float:
    """Weighs what one hit of a technique is worth."""
    technique, worth = action.technique, 0.0
    assert technique
    if technique.damaging:
        dice = hits.own_dice(action) + ([] if technique.no_bonus else hits.bonus_dice(action))
        bonus = 0 if technique.no_bonus else action.total(f"{technique.type}_damage")
        dr = max(0, dr_against(foe, action) - action.total("pierce"))
        worth = max(0.1, sum([_average(each) for _, each in dice]) + bonus - dr)
    if technique.stun and not foe.stun:
        worth += _A_LOST_TURN * min(technique.stun_rounds, 2) * (21 - technique.stun_from) / 20
    if (technique.ongoing or technique.inflicts or technique.clauses) and not foe.effect(technique.name):
        each_round = _average(technique.ongoing) - _A_POINT_ON_A_ROLL * sum(technique.inflicts.values())
        worth += min(technique.rounds or 3, 3) * each_round + sum(map(_harm, laying.for_the_target(action)))
    return min(worth + _A_POINT_OF_CP * min(foe.cp, action.total("cp_damage")), foe.hp)


def _best_attack(foes: list[Shinobi], usable: list[Action]) -> Action:
    if len(usable) == 1:
        return usable[0]
    foe = foes[0]
    guards = {"block": foe.total("str") + foe.total("def"), "dodge": foe.total("dex") + foe.total("def")}
    usual = max(guards.values())

    def expected(action: Action) -> float:
        technique = action.technique
        assert technique
        against = usual
        if technique.answers:
            against = max((bonus for verb, bonus in guards.items() if fits(technique.answers, {verb})), default=-20)
        if action.times == 1 and technique.strikes == 1:
            landing = chance_to_beat(_rough_bonus(action, "atk") - against)
        else:
            strikes = range(action.strikes if action.verb == "attack" else 1)
            landing = sum([chance_to_beat(rolls.attack(action, strike).bonus - against) for strike in strikes])
        worth = min(landing * _worth(action, foe), foe.hp) * (len(foes) if technique.area else 1)
        return worth - _A_POINT_OF_CP * (action.cost + (action.times if technique.stock else 0))

    return max(usable, key=expected)


def _turn(turn: Turn) -> Move:
    battle, fighter = turn.battle, turn.fighter
    if preparation := None if fighter.stun else _prepare(turn):
        return preparation
    for jutsu in battle.jutsu_of(fighter):
        if (use := on_a_turn(jutsu)) and (target := _worth_using(battle, fighter, jutsu, use)):
            action = Action(fighter, use, jutsu)
            stronger = (replace(action, times=times) for times in range(action.most_times, 1, -1))
            action = next((each for each in stronger if 2 * each.cost <= fighter.cp and not turn.barred(each)), action)
            if not turn.barred(action):
                return _move("turn", "use", action, target=target.name)
    if not (usable := [each for each in _ways(battle, fighter, "attack", "attack") if not turn.barred(each)]):
        return Move(fighter.name, "turn", "pass")
    foes = sorted(battle.opponents(fighter), key=lambda each: (bool(each.owner), bool(each.stun), each.hp))
    action = _best_attack(foes, [each for each in usable if each.technique and each.technique.free] or usable)
    assert action.technique
    stacked = "stacked" if "stacked" in fighter.marks and not action.technique.free and not fighter.stun else ""
    targets = [each.name for each in (foes if action.technique.area else foes[:1])]
    return _move("turn", "attack", action, target=targets, stacked=stacked)


def _prepare(turn: Turn) -> Move | None:
    """Calls a summon, lets go of a buff that is using up the last CP, or hides, if any of those is due."""
    battle, fighter = turn.battle, turn.fighter
    for each in battle.fighters if turn.free_action else ():
        if each.owner == fighter.name and each.gone and not each.yielded and each.name not in battle.order:
            return Move.answering(fighter.name, "turn", "summon", summon=each.name)
    for buff in fighter.effects:
        drain = buff.upkeep - fighter.total("cp_regen") if buff.upkeep and buff.user == fighter.name else 0
        if drain > 0 and fighter.cp < 2 * buff.upkeep and buff.name in effects.releasable(battle, fighter):
            return Move.answering(fighter.name, "turn", "release", buff=buff.name)
    if battle.options.hiding_contest and not hiding.cannot_hide(fighter):
        action = Action(fighter, "hide")
        if not costs.unusable(action) and _worth_hiding(battle, action):
            return Move(fighter.name, "turn", "hide")
    return None


def _worth_hiding(battle: Battle, action: Action) -> bool:
    """Whether the sneak attack is likely to make up for the attack that hiding takes the place of."""
    fighter, chance = action.fighter, 1.0
    if not battle.options.hiding_contest or "hidden" in fighter.marks:
        return False
    for own, theirs in hiding.CONTESTS:
        seeking = hiding.keenest(battle, fighter, theirs)
        chance *= chance_to_beat(rolls.skill(action, own).bonus - seeking.bonus) if seeking else 1
    foe = battle.opponents(fighter)[0]
    usable = [each for each in _ways(battle, fighter, "attack", "attack") if not costs.unusable(each)]
    forgone = 0 if action.technique and action.technique.free else max((_worth(e, foe) for e in usable), default=0)
    return chance * _average(battle.options.sneak_damage) > forgone + _A_POINT_OF_CP * action.cost


def _worth_using(battle: Battle, fighter: Shinobi, jutsu: Jutsu, use: str) -> Shinobi | None:
    if use == "heal" and _average(jutsu.damage) >= 3:
        friends = (each for each in battle.principals if each.side == fighter.side)
        return next((each for each in friends if each.hp < _HURT * each.hp_pool), None)
    if use == "hide":
        return fighter if _worth_hiding(battle, Action(fighter, use, jutsu)) else None
    if use != "buff" or fighter.effect(jutsu.name) or fighter.cp < 2 * jutsu.cp + 3 * jutsu.upkeep:
        return None
    clauses = clauses_on(fighter, jutsu, "bearer", "user", "team", "target")
    if jutsu.clauses and not (jutsu.grants or any(_will_count(battle, fighter, each) for each in clauses)):
        return None
    grants = [each for given in (jutsu.grants, *(clause.grants for clause in clauses)) for each in given.items()]
    strong = any(amount > 1 for key, amount in grants if key == "dr" or "damage" in key)
    strong |= any(each.damage and each.lasts != ONE_ROLL for each in clauses)
    return fighter if jutsu.free or (strong and battle.round == 1) else None


def _will_count(battle: Battle, fighter: Shinobi, clause: Clause) -> bool:
    """Whether the fighter is about to do anything that a buff's clause applies to."""
    usable = [each for each in _ways(battle, fighter, "attack", "attack") if not costs.unusable(each)]
    if clause.lasts == ONE_ROLL and usable:
        usable = [_best_attack(battle.opponents(fighter), usable)]
    return not clause.using or any(fits(clause.using, each.traits) for each in usable)


def _merit(answer: Action) -> float:
    """The roll that a defence makes, with a little for what it soaks, and less a little for its cost."""
    merit = _rough_bonus(answer, "def") - answer.cost / 2
    if not (answer.technique and answer.technique.clauses):
        return merit
    shields = sum(
        each.grants.get("shield", 0) for each in clauses_on(answer.fighter, answer.technique, "user", "bearer")
    )
    return merit + 0.6 * (answer.total("soak") + answer.total("soak_percent") / 10 + shields * answer.strength)


def _best_defence(attack: Attack, fighter: Shinobi, verb: str, plain: Action | None) -> Action | None:
    known = [each for each in _ways(attack.battle, fighter, verb, "defence", attack.action) if not cannot_answer(each)]
    return max([plain, *known] if plain else known, key=_merit, default=None)


def _answer(attack: Attack, fighter: Shinobi) -> Move:
    """Picks an answer to an attack.

    A counter is next turn's attack, made early. It is worth it when it also defends as well as anything else.
    """
    defence = _best_defence(attack, fighter, "defend", plain_defence(fighter, attack.action))
    if fighter.has_a_turn_to_give and not fighter.stun:
        ways = _ways(attack.battle, fighter, "counter", "attack", attack.action)
        if usable := [each for each in ways if each.technique and not each.technique.area and not costs.unusable(each)]:
            best = _best_attack([attack.action.fighter], usable)
            bonus = _rough_bonus(best, "atk" if best.total("atk") >= best.total("def") else "def")
            if (not defence or bonus >= _merit(defence)) and not cannot_counter(best):
                return _move("defence", "counter", best)
    return _move("defence", "defend", defence or Action(fighter, "defend"))


def _help(attack: Attack, helper: Shinobi) -> Move:
    """Decides whether to step in.

    A guard that costs no turn is always worth it. One that does is for a friend who is nearly down.
    """
    passing = Move(helper.name, "help", "pass")
    unguarded = [each for each in attack.unanswered if each.side == helper.side and ("guard", each) not in attack.helps]
    if not unguarded:
        return passing
    ally = min(unguarded, key=lambda each: each.hp)
    for each in _ways(attack.battle, helper, "guard", "defence", attack.action):
        if not costs.guard_costs_turn(each.technique) and not cannot_answer(each):
            return _move("help", "guard", each, ally=ally.name)
    if "turn-spent" in helper.marks or ally.owner or ally.hp > _HURT * ally.hp_pool or helper.hp <= ally.hp:
        return passing
    plain = Action(helper, "guard", against=attack.action)
    guard = _best_defence(attack, helper, "guard", None if cannot_answer(plain) else plain)
    return _move("help", "guard", guard, ally=ally.name) if guard else passing
