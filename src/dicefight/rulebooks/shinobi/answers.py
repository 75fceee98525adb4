"""S8, S16, S20: an attack is declared, and targets and teammates say how they meet it. No die is rolled yet."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from dicefight.core.engine.table import Question, Table
from dicefight.core.moves.offers import Choice, Move, Offer
from dicefight.rulebooks.shinobi import costs, rolls, scopes, techniques
from dicefight.rulebooks.shinobi.actions import Action
from dicefight.rulebooks.shinobi.jutsu import STRIKE, Jutsu
from dicefight.rulebooks.shinobi.state import Battle, Shinobi

_HELP = ("guard", "cover")


@dataclass(slots=True)
class Attack:
    battle: Battle
    action: Action
    targets: list[Shinobi]
    # Each by the target that it is for.
    answers: dict[Shinobi, Action] = field(default_factory=dict)
    helps: dict[tuple[str, Shinobi], Action] = field(default_factory=dict)
    spoken: list[Shinobi] = field(default_factory=list)  # teammates who have had their say

    @property
    def unanswered(self) -> list[Shinobi]:
        return [target for target in self.targets if target.in_fight and target not in self.answers]


def gather(table: Table, attack: Attack) -> None:
    battle = attack.battle
    while (questions := _questions(attack)) and any(question.must for question in questions):
        if isinstance(move := table.wait(questions), Move):
            fighter = battle.named(move.seat)
            answer = techniques.declared(
                battle, move, STRIKE if move.verb in ("counter", "cover") else None, attack.action
            )
            if move.topic == "defence":
                attack.answers[fighter] = answer
                continue
            attack.spoken.append(fighter)
            if move.verb in _HELP:
                attack.helps[move.verb, battle.named(move.one("ally"))] = answer


def _questions(attack: Attack) -> list[Question]:
    if not (unanswered := attack.unanswered):
        return []
    battle = attack.battle
    sides, waits = {target.side for target in unanswered}, battle.options.ask_allies
    helpers = [
        each
        for each in battle.fighters
        if each.side in sides and each.in_fight and each not in attack.targets and each not in attack.spoken
    ]
    questions, held_up = [], set()
    for helper in helpers:
        if _can_help(attack, helper):
            questions.append(Question(helper, "help", partial(_help_offers, attack, helper), waits, attack))
            held_up |= {helper.side} if waits else set()
    for target in unanswered:
        if battle.can_answer(target) and target.side not in held_up:
            questions.append(Question(target, "defence", partial(_defence_offers, attack, target), about=attack))
    return questions


def _can_help(attack: Attack, helper: Shinobi) -> bool:
    if helper.stun or helper.has_helped:
        return False
    return any(offer.open and offer.verb != "pass" for offer in _help_offers(attack, helper))


def cannot_answer(answer: Action) -> str:
    """S29: why the attack allows no such answer, or why it cannot be made."""
    attack = answer.against.technique if answer.against else None
    assert attack
    if attack.answers and not scopes.fits(attack.answers, answer.traits) and not any(e.allows for e in answer.effects):
        return f"{attack.name} can be answered only by {scopes.in_words(attack.answers)} (S29)."
    if answer.verb == "endure" and attack.type == "genjutsu":
        return "Genjutsu cannot be endured (S10)."
    return costs.unusable(answer)


def cannot_counter(answer: Action) -> str:
    """S14, S15, S17."""
    fighter, technique, against = answer.fighter, answer.technique, answer.against and answer.against.technique
    assert technique
    assert against
    if fighter.stun:
        return f"{fighter.name} is stunned (S17)."
    if not fighter.has_a_turn_to_give:
        return f"{fighter.name} has no turn left to give (S14)."
    if technique.area:
        return "An area jutsu cannot be a counter (S15)."
    if against.type == "genjutsu" and technique.type != "genjutsu":
        return "Only genjutsu counters genjutsu (S15)."
    for own, other in fighter.options.no_counter:
        if own in (technique.type, technique.element) and other in (against.type, against.element):
            return f"By the house rules, {own} cannot counter {other} (S15)."
    return cannot_answer(answer)


def plain_defence(fighter: Shinobi, against: Action) -> Action | None:
    """S8: what `defend` stands for: the better of block and dodge, of those that are allowed."""
    attack = against.technique
    if attack and not (fighter.effects or against.fighter.effects or attack.clauses or attack.answers):
        numbers = fighter.sheet.numbers
        return Action(fighter, "block" if numbers["str"] >= numbers["dex"] else "dodge", against=against)
    both = (Action(fighter, verb, against=against) for verb in ("block", "dodge"))
    allowed = [each for each in both if not cannot_answer(each)]
    return max(allowed, key=lambda each: rolls.defence(each).bonus, default=None)


def _countering(answer: Action) -> list[Choice]:
    """A counter is one roll, so it cannot be paid for as several strikes."""
    several = answer.technique and answer.technique.separate
    return [each for each in techniques.extras(answer) if not (several and each.name == "times")]


def _defence_offers(attack: Attack, target: Shinobi) -> Iterator[Offer]:
    def defend(jutsu: Jutsu, naming: Choice) -> Offer:
        answer = Action(target, "defend", jutsu, attack.action)
        hint = techniques.hint(rolls.defence(answer), answer)
        return Offer("defend", (naming, *techniques.extras(answer)), hint, cannot_answer(answer))

    def counter(technique: Jutsu, *naming: Choice) -> Offer:
        answer = Action(target, "counter", technique, attack.action)
        hint = techniques.hint(rolls.counter(answer), answer, costs.turn_to_give(target))
        return Offer("counter", (*naming, *_countering(answer)), hint, cannot_counter(answer))

    if best := plain_defence(target, attack.action):
        yield Offer("defend", (), f"{techniques.hint(rolls.defence(best))} · the better of block and dodge")
    else:
        yield Offer("defend", (), "take it: you can neither block nor dodge")
    for verb, note in (("block", ""), ("dodge", ""), ("endure", " · take it, to double DR")):
        answer = Action(target, verb, against=attack.action)
        yield Offer(verb, (), techniques.hint(rolls.defence(answer)) + note, cannot_answer(answer))
    yield from techniques.offers(attack.battle, target, "defend", ["defence"], defend)
    yield counter(STRIKE)
    yield from techniques.offers(attack.battle, target, "counter", ["attack"], counter)


def _ally(attack: Attack, helper: Shinobi, verb: str) -> Choice:
    def why_not(other: Shinobi) -> str:
        if other.side != helper.side or other not in attack.targets or not other.in_fight:
            return f"{other.name} is not a teammate under this attack."
        if other in attack.answers:
            return f"{other.name} has answered already, so it is too late to {verb} them."
        helping = attack.helps.get((verb, other))
        return f"{helping.fighter.name} already {verb}s {other.name}." if helping else ""

    open_to_help = [target for target in attack.targets if not why_not(target)]
    return attack.battle.pick("ally", why_not, open_to_help[0] if len(open_to_help) == 1 else None)


def _help_offers(attack: Attack, helper: Shinobi) -> Iterator[Offer]:
    guarded, covered = (_ally(attack, helper, verb) for verb in _HELP)

    def guard(jutsu: Jutsu | None = None, *naming: Choice) -> Offer:
        costs_turn = costs.guard_costs_turn(jutsu)
        barred = "" if guarded.open else "Every teammate under this attack has a guard, or has answered."
        if costs_turn and "turn-spent" in helper.marks:
            barred = f"{helper.name} has spent the next turn already (S20)."
        answer = Action(helper, "guard", jutsu, attack.action)
        hint = techniques.hint(rolls.defence(answer), answer, ("the next turn" if costs_turn else ""))
        return Offer("guard", (guarded, *naming, *techniques.extras(answer)), hint, barred or cannot_answer(answer))

    def cover(technique: Jutsu, *naming: Choice) -> Offer:
        if not attack.battle.ally_counters:
            return Offer("cover", (covered, *naming), "", "Not everyone has agreed to ally counters (S16).", quiet=True)
        barred = "" if covered.open else "Every teammate under this attack has cover, or has answered."
        answer = Action(helper, "cover", technique, attack.action)
        hint = techniques.hint(rolls.counter(answer), answer, costs.turn_to_give(helper))
        return Offer("cover", (covered, *naming, *_countering(answer)), hint, barred or cannot_counter(answer))

    yield guard()
    yield from techniques.offers(attack.battle, helper, "guard", ["defence"], guard, (guarded,))
    yield cover(STRIKE)
    for offer in techniques.offers(attack.battle, helper, "cover", ["attack"], cover, (covered,)):
        offer.quiet |= not attack.battle.ally_counters
        yield offer
    yield Offer("pass", (), "leave it to them")
