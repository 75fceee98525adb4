"""S8 to S16, S20, S21, S31: an attack, from its declaration to its damage."""

from dataclasses import dataclass, field

from dicefight.core.engine.table import Table
from dicefight.core.moves.offers import Move
from dicefight.core.story.events import Roll
from dicefight.rulebooks.shinobi import conditions, costs, hiding, laying, rolls, techniques
from dicefight.rulebooks.shinobi.actions import Action, dr_against
from dicefight.rulebooks.shinobi.answers import Attack, gather, plain_defence
from dicefight.rulebooks.shinobi.events import Interposed, Prevailed
from dicefight.rulebooks.shinobi.hits import Hit, land
from dicefight.rulebooks.shinobi.jutsu import STRIKE
from dicefight.rulebooks.shinobi.rolls import Check, Contest
from dicefight.rulebooks.shinobi.state import Battle, Shinobi


def attack(table: Table, battle: Battle, attacker: Shinobi, move: Move) -> None:
    action = techniques.declared(battle, move, STRIKE)
    action.sneak = hiding.may_sneak(attacker)
    costs.pay(table, battle, action)
    conditions.unmark(table, attacker, "hidden")
    declared = Attack(battle, action, [battle.named(name) for name in move.values["target"]])
    gather(table, declared)
    has_landed = False
    for strike in range(action.strikes):
        if not (attacker.in_fight and any(target.in_fight for target in declared.targets)):
            break
        check = rolls.attack(action, strike)
        clash = _Clash(table, declared, check, check.roll(table), is_first=not strike)
        if clash.is_countered():
            break
        clash.settle(with_bonuses=not has_landed)
        has_landed |= bool(clash.hits)
    laying.spend_one_roll_effects(table, action)


@dataclass(slots=True)
class _Clash:
    """One of the attacker's rolls, and all who roll against it.

    A defence meets every strike, and is paid for once. A counter, a cover or a guard meets only the first.
    """

    table: Table
    attack: Attack
    check: Check
    roll: Roll
    is_first: bool
    hits: dict[Shinobi, Hit] = field(init=False)  # by the target that each was meant for
    backlash: list[tuple[Action, Contest]] = field(default_factory=list)  # defence jutsu that won

    def __post_init__(self) -> None:
        action = self.attack.action
        self.hits = {target: Hit(target, self.roll.die, dr_against(target, action)) for target in self.attack.targets}

    def is_countered(self) -> bool:
        attack = self.attack
        covers = [(target, attack.helps.get(("cover", target))) for target in attack.targets]
        counters = [(target, attack.answers.get(target)) for target in attack.targets]
        return self.is_first and any(
            answer and answer.verb in ("cover", "counter") and self._counter(answer, target)
            for target, answer in covers + counters
        )

    def settle(self, with_bonuses: bool) -> None:
        table, attack = self.table, self.attack
        for target in attack.targets:
            with table.needing(target):
                guard = attack.helps.get(("guard", target)) if self.is_first else None
                if target.in_fight and not self._defend(target) and guard:
                    self._guard(guard, target)
        land(table, attack.battle, attack.action, self.roll.total, list(self.hits.values()), with_bonuses=with_bonuses)
        for answer, contest in self.backlash:
            if self.is_first and answer.fighter.in_fight and _strikes_back(answer):
                self._strike_back(answer, contest)

    def _contest(self, check: Check) -> Contest:
        return rolls.contest(self.table, check, self.check, self.roll)

    def _strike_back(self, answer: Action, contest: Contest) -> None:
        attacker = self.attack.action.fighter
        with self.table.needing(answer.fighter):
            hit = Hit(attacker, contest.last_die, dr_against(attacker, answer))
            land(self.table, self.attack.battle, answer, contest.first_total, [hit])

    def _counter(self, answer: Action, target: Shinobi) -> bool:
        """S13 to S16: whether it has stopped the attack."""
        table, fighter = self.table, answer.fighter
        if not (fighter.in_fight and target.in_fight):
            return False
        with table.needing(fighter):
            costs.pay(table, self.attack.battle, answer)
            costs.give_turn(table, fighter, "S14")
            conditions.unmark(table, fighter, "hidden")
            fighter.has_helped |= fighter is not target
            contest = self._contest(rolls.counter(answer))
            if contest.won:
                table.tell(Prevailed(fighter.name, answer.verb, "" if fighter is target else target.name))
                self._strike_back(answer, contest)
            elif fighter is target:
                self.hits[target].die = contest.opposing_die
            laying.spend_one_roll_effects(table, answer)
            return contest.won
        return False

    def _defend(self, target: Shinobi) -> bool:
        """S8, S10, S33: whether their own defence has won."""
        said = self.attack.answers.get(target)
        if said is None or said.verb == "counter":
            return False
        answer = plain_defence(target, self.attack.action) if said.verb == "defend" and not said.technique else said
        if answer is None:
            return False
        if self.is_first:
            costs.pay(self.table, self.attack.battle, answer)
        contest, hit = self._contest(rolls.defence(answer, said.verb)), self.hits[target]
        hit.die, hit.soak, hit.soak_percent = contest.opposing_die, answer.total("soak"), answer.total("soak_percent")
        if answer.technique and answer.technique.clauses:
            hit.dr = max(0, answer.total("dr"))
        if contest.won:
            self.table.tell(Prevailed(target.name, said.verb))
            if answer.verb == "endure":
                hit.dr *= 2
            else:
                self._stopped(target, answer, contest)
        laying.spend_one_roll_effects(self.table, answer)
        return contest.won

    def _guard(self, answer: Action, ally: Shinobi) -> None:
        """S20, S21."""
        table, guard, jutsu = self.table, answer.fighter, answer.technique
        if not guard.in_fight:
            return
        with table.needing(guard):
            costs.pay(table, self.attack.battle, answer)
            if costs.guard_costs_turn(jutsu):
                costs.give_turn(table, guard, "S20", may_be_stacked=False)
            guard.has_helped = True
            contest = self._contest(rolls.defence(answer))
            if contest.won and jutsu:
                table.tell(Prevailed(guard.name, "guard", ally.name))
                self._stopped(ally, answer, contest)
            elif contest.won:
                table.tell(Interposed(guard.name, ally.name))
                cap, dr = guard.sheet.dr_cap, dr_against(guard, self.attack.action)
                self.hits[ally] = Hit(guard, contest.opposing_die, 2 * dr if cap is None else max(dr, min(2 * dr, cap)))
            laying.spend_one_roll_effects(table, answer)

    def _stopped(self, target: Shinobi, answer: Action, contest: Contest) -> None:
        del self.hits[target]
        if answer.technique:
            self.backlash.append((answer, contest))


def _strikes_back(answer: Action) -> bool:
    """S12: whether a defence jutsu has anything for the attacker whom it has stopped."""
    jutsu = answer.technique
    assert jutsu
    if jutsu.damaging or jutsu.stun or jutsu.inflicts or jutsu.ongoing or jutsu.note:
        return True
    return bool(laying.for_the_target(answer))
