"""S8 to S16, S20, S21: an attack, from its declaration to its damage."""

from dataclasses import dataclass, field

from dicefight.core.engine.table import Table
from dicefight.core.moves.offers import Move
from dicefight.core.story.events import Roll
from dicefight.rulebooks.shinobi import conditions, costs, rolls, techniques
from dicefight.rulebooks.shinobi.answers import Answer, Attack, gather
from dicefight.rulebooks.shinobi.events import Interposed, Prevailed
from dicefight.rulebooks.shinobi.hits import Hit, land
from dicefight.rulebooks.shinobi.jutsu import STRIKE, Jutsu
from dicefight.rulebooks.shinobi.rolls import Check, Contest
from dicefight.rulebooks.shinobi.state import Battle, Shinobi


def attack(table: Table, battle: Battle, attacker: Shinobi, move: Move) -> None:
    technique = techniques.named(battle, attacker, move) or STRIKE
    costs.pay(table, attacker, technique)
    conditions.unmark(table, attacker, "hidden")
    declared = Attack(battle, attacker, technique, [battle.named(name) for name in move.values["target"]])
    gather(table, declared)
    if any(target.in_fight for target in declared.targets):
        check = rolls.attack(attacker, technique)
        _Clash(table, declared, check, check.roll(table)).settle()


@dataclass(slots=True)
class _Clash:
    """The attacker's one roll, and all who roll against it."""

    table: Table
    attack: Attack
    check: Check
    roll: Roll
    hits: dict[Shinobi, Hit] = field(default_factory=dict)  # by the target that each was meant for
    backlash: list[tuple[Shinobi, Jutsu, Contest]] = field(default_factory=list)  # defence jutsu that won

    def settle(self) -> None:
        table, attack = self.table, self.attack
        self.hits = {target: Hit(target, self.roll.die, target.dr) for target in attack.targets}
        covers = [(target, attack.helps.get(("cover", target))) for target in attack.targets]
        counters = [(target, attack.answers.get(target)) for target in attack.targets]
        for target, answer in covers + counters:
            if answer and answer.verb in ("cover", "counter") and self._counter(answer, target):
                return
        for target in attack.targets:
            with table.needing(target):
                if target.in_fight and not self._defend(target) and (guard := attack.helps.get(("guard", target))):
                    self._guard(guard, target)
        land(table, attack.battle, attack.attacker, attack.technique, self.roll.total, list(self.hits.values()))
        for defender, jutsu, contest in self.backlash:
            if defender.in_fight and (jutsu.damage or jutsu.stun or jutsu.inflicts or jutsu.ongoing or jutsu.note):
                self._strike_back(defender, jutsu, contest)

    def _contest(self, check: Check) -> Contest:
        return rolls.contest(self.table, check, self.check, self.roll)

    def _strike_back(self, fighter: Shinobi, technique: Jutsu, contest: Contest) -> None:
        attacker = self.attack.attacker
        with self.table.needing(fighter):
            hit = Hit(attacker, contest.last_die, attacker.dr)
            land(self.table, self.attack.battle, fighter, technique, contest.first_total, [hit])

    def _counter(self, answer: Answer, target: Shinobi) -> bool:
        """S13 to S16: whether it has stopped the attack."""
        table, fighter, technique = self.table, answer.fighter, answer.technique or STRIKE
        if not (fighter.in_fight and target.in_fight):
            return False
        with table.needing(fighter):
            costs.pay(table, fighter, technique)
            costs.give_turn(table, fighter, "S14")
            conditions.unmark(table, fighter, "hidden")
            fighter.has_helped |= fighter is not target
            contest = self._contest(rolls.counter(fighter, technique, answer.verb))
            if contest.won:
                table.tell(Prevailed(fighter.name, answer.verb, "" if fighter is target else target.name))
                self._strike_back(fighter, technique, contest)
            elif fighter is target:
                self.hits[target].die = contest.opposing_die
            return contest.won
        return False

    def _defend(self, target: Shinobi) -> bool:
        """S8, S10: whether their own defence has won."""
        answer = self.attack.answers.get(target)
        if answer is None or answer.verb == "counter":
            return False
        costs.pay(self.table, target, answer.technique)
        contest = self._contest(rolls.defence(target, answer.verb, answer.technique))
        self.hits[target].die = contest.opposing_die
        if not contest.won:
            return False
        self.table.tell(Prevailed(target.name, answer.verb))
        if answer.verb == "endure":
            self.hits[target].dr *= 2
        else:
            self._stopped(target, answer, contest)
        return True

    def _guard(self, answer: Answer, ally: Shinobi) -> None:
        """S20, S21."""
        table, guard, jutsu = self.table, answer.fighter, answer.technique
        if not guard.in_fight:
            return
        with table.needing(guard):
            costs.pay(table, guard, jutsu)
            if costs.guard_costs_turn(jutsu):
                costs.give_turn(table, guard, "S20", may_be_stacked=False)
            guard.has_helped = True
            contest = self._contest(rolls.defence(guard, "guard", jutsu))
            if contest.won and jutsu:
                table.tell(Prevailed(guard.name, "guard", ally.name))
                self._stopped(ally, answer, contest)
            elif contest.won:
                table.tell(Interposed(guard.name, ally.name))
                cap = guard.sheet.dr_cap
                doubled = 2 * guard.dr if cap is None else max(guard.dr, min(2 * guard.dr, cap))
                self.hits[ally] = Hit(guard, contest.opposing_die, doubled)

    def _stopped(self, target: Shinobi, answer: Answer, contest: Contest) -> None:
        del self.hits[target]
        if answer.technique:
            self.backlash.append((answer.fighter, answer.technique, contest))
