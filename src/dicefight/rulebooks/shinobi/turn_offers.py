"""What a fighter may do on their turn."""

from collections.abc import Iterator
from dataclasses import dataclass

from dicefight.core.moves.offers import Choice, Offer, aimed, keyword, one_of
from dicefight.rulebooks.shinobi import costs, effects, hiding, rolls, techniques
from dicefight.rulebooks.shinobi.actions import Action
from dicefight.rulebooks.shinobi.jutsu import STRIKE, Jutsu
from dicefight.rulebooks.shinobi.state import Battle, Shinobi

USED_ON_A_TURN = ("buff", "heal", "hide")


def on_a_turn(jutsu: Jutsu) -> str:
    """Which of its uses the move `use` stands for, if any."""
    return next((each for each in jutsu.uses if each in USED_ON_A_TURN), "")


@dataclass(slots=True)
class Turn:
    battle: Battle
    fighter: Shinobi
    free_action: bool = True  # S24: still to be had

    def offers(self) -> Iterator[Offer]:
        battle, fighter = self.battle, self.fighter
        anyone = battle.pick("target", lambda _: "", most=len(battle.fighters))
        anyone.least, stacked = 0, keyword("stacked")
        yield self._attack(STRIKE)
        yield from techniques.offers(battle, fighter, "attack", ["attack"], self._attack, (anyone, stacked))
        yield from techniques.offers(battle, fighter, "use", USED_ON_A_TURN, self._use, (anyone, stacked))
        yield self._summon()
        yield self._hide()
        yield self._release()
        yield Offer("stack", (), "hold this action for a later turn", self._stunned or self._cannot_stack())
        running = Action(fighter, "escape")
        yield Offer("escape", (), techniques.hint(rolls.escape(running)), self._stunned or costs.unusable(running))
        yield from techniques.offers(battle, fighter, "escape", ["escape"], self._escape)
        yield Offer("pass")

    @property
    def has_a_move(self) -> bool:
        """Whether there is anything to do but pass. For the stunned there seldom is."""
        return not self.fighter.stun or any(offer.open and offer.verb != "pass" for offer in self.offers())

    @property
    def _stunned(self) -> str:
        return f"{self.fighter.name} is stunned (S17)." if self.fighter.stun else ""

    @property
    def _no_free_action(self) -> str:
        return "" if self.free_action else f"{self.fighter.name} has had this turn's free action (S24)."

    def barred(self, action: Action) -> str:
        return costs.unusable(action) or (self._no_free_action if action.technique and action.technique.free else "")

    def _stacked(self, technique: Jutsu) -> Choice:
        if "stacked" not in self.fighter.marks:
            return keyword("stacked", f"{self.fighter.name} holds no stacked turn (S23).")
        barred = f"{technique.name} is a free action, and needs no stacked turn." if technique.free else self._stunned
        return keyword("stacked", barred, "spends the stacked turn, and this one goes on")

    def _attack(self, technique: Jutsu, *naming: Choice) -> Offer:
        target = self.battle.pick_opponent(self.fighter, most=len(self.battle.fighters) if technique.area else 1)
        action = Action(self.fighter, "attack", technique, sneak=hiding.may_sneak(self.fighter))
        hint, extras = techniques.hint(rolls.attack(action), action), techniques.extras(action)
        return aimed(
            "attack", target, *naming, *extras, self._stacked(technique), hint=hint, barred=self.barred(action)
        )

    def _use(self, jutsu: Jutsu, naming: Choice) -> Offer:
        user, use = self.fighter, on_a_turn(jutsu)
        action = Action(user, use, jutsu)

        def why_not(other: Shinobi) -> str:
            if other is not user and use != "heal" and not (use == "buff" and jutsu.on_ally):
                return f"{jutsu.name} affects only its user."
            if other.side != user.side or not other.in_fight:
                return f"{other.name} is not a teammate in the fight."
            running = use == "buff" and other.effect(jutsu.name)
            return f"{jutsu.name} is already running on {other.name} (S24)." if running else ""

        target = self.battle.pick("target", why_not, user)
        barred = self.barred(action) or ("" if target.open else why_not(user))
        times = [each for each in techniques.extras(action) if each.name == "times"]
        return Offer("use", (naming, target, *times, self._stacked(jutsu)), techniques.hint(None, action), barred)

    def _escape(self, jutsu: Jutsu, naming: Choice) -> Offer:
        action = Action(self.fighter, "escape", jutsu)
        return Offer("escape", (naming,), techniques.hint(rolls.escape(action), action), self.barred(action))

    def _hide(self) -> Offer:
        barred = self._stunned or hiding.cannot_hide(self.fighter) or costs.unusable(Action(self.fighter, "hide"))
        hint = "win two contests, for a sneak attack"
        return Offer("hide", (), hint, barred, quiet=not self.battle.options.hiding_contest)

    def _release(self) -> Offer:
        running = effects.releasable(self.battle, self.fighter)
        barred = self._stunned if running else f"{self.fighter.name} has no buff running."
        return Offer("release", (one_of("buff", running),), "ends it, and costs no action", barred, quiet=not running)

    def _summon(self) -> Offer:
        def why_not(other: Shinobi) -> str:
            if other.owner != self.fighter.name:
                return f"{other.name} is not {self.fighter.name}'s summon."
            waiting = other.gone == "absent" and not other.yielded and other.name not in self.battle.order
            return "" if waiting else f"{other.name} has been called already, and is called only once."

        waiting = [each for each in self.battle.fighters if each.owner and not why_not(each)]
        called = self.battle.pick("summon", why_not, waiting[0] if len(waiting) == 1 else None)
        barred = (self._stunned or self._no_free_action) if waiting else f"{self.fighter.name} has no summon to call."
        return Offer("summon", (called,), "free", barred, quiet=not waiting)

    def _cannot_stack(self) -> str:
        """S23."""
        fighter, principals = self.fighter, self.battle.principals
        if len(principals) != 2:
            return "A turn can be stacked only one against one (S23)."
        if "stacked" in fighter.marks:
            return f"{fighter.name} holds a stacked turn already (S23)."
        hidden = next((each for each in (fighter, *principals) if "hidden" in each.marks), None)
        return f"No turn can be stacked while {hidden.name} is hidden (S23)." if hidden else ""
