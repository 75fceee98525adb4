"""S6: how a move names its technique."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from dicefight.core.moves.offers import Argument, Choice, Move, Offer, Option
from dicefight.core.text.words import signed
from dicefight.rulebooks.shinobi import costs
from dicefight.rulebooks.shinobi.actions import Action
from dicefight.rulebooks.shinobi.jutsu import WEAPON, Jutsu
from dicefight.rulebooks.shinobi.rolls import Check
from dicefight.rulebooks.shinobi.state import Battle, Shinobi

_TECHNIQUE = "technique"
_PURPOSES = {
    "attack": "attacks: say attack with",
    "defence": "defends: say defend with",
    "escape": "escapes: say escape with",
    "buff": "is a buff: say use",
    "heal": "heals: say use",
    "hide": "hides its user: say use",
    "passive": "is always on, so there is no need to use",
}


def named(battle: Battle, fighter: Shinobi, move: Move) -> Jutsu | None:
    name = move.one(_TECHNIQUE)
    return next(each for each in (WEAPON, *battle.jutsu_of(fighter)) if each.name == name) if name else None


def declared(battle: Battle, move: Move, plain: Jutsu | None = None, against: Action | None = None) -> Action:
    """Makes the action that a move declares. `plain` is its technique if it names none."""
    fighter = battle.named(move.seat)
    times = int(move.one("times").removeprefix("x") or 1)
    return Action(fighter, move.verb, named(battle, fighter, move) or plain, against, times, move.one("stat"))


def extras(action: Action) -> list[Choice]:
    """S5, S31: the arguments for how many times it is paid for, and for the stat that it rolls."""
    found = []
    if (most := action.most_times) > 1:
        repeated = [replace(action, times=times) for times in range(2, most + 1)]
        options = [Option(f"x{each.times}", costs.unusable(each), _cp(each)) for each in repeated]
        found.append(Choice("times", options, least=0, unpicked="once"))
    if action.technique and action.verb in ("attack", "counter", "cover") and len(stats := action.stats) > 1:
        # The higher is simply better, and so not worth asking about, unless a stat adds to damage.
        options = [Option(each, quiet=not action.fighter.options.stat_damage) for each in stats]
        found.append(Choice("stat", options, least=0, lead="using"))
    return found


def _cp(action: Action) -> str:
    return f"{action.cost} CP" if action.cost else ""


def _option(jutsu: Jutsu, barred: str = "", *, lowest: bool = False) -> Option:
    # Names are often written "Fire Style: Ember Dart", and the colon is easily left out.
    plain = (jutsu.name.replace(":", " "),) if ":" in jutsu.name else ()
    return Option(jutsu.name, barred, aliases=plain + (("jutsu",) if lowest else ()))


def offers(
    battle: Battle,
    fighter: Shinobi,
    verb: str,
    uses: Collection[str],
    offer: Callable[[Jutsu, Choice], Offer],
    others: Sequence[Argument] = (),
) -> Iterator[Offer]:
    """Yields an offer for each technique that fits the verb, from `offer` and the argument that names it.

    The rest are understood too, with the verb's `others` arguments, so as to be refused with a reason.
    """
    lead, known = "" if verb == "use" else "with", battle.jutsu_of(fighter)
    fitting = [each for each in known if any(use in uses for use in each.uses)]
    lowest = min(fitting, key=lambda each: each.cp, default=None)
    if "attack" in uses:
        armed = offer(WEAPON, Choice(_TECHNIQUE, [Option(WEAPON.name)], lead=lead))
        armed.quiet = not (fighter.sheet.weapon_damage or fighter.sheet.weapon)
        yield armed
    for jutsu in fitting:
        made = offer(jutsu, Choice(_TECHNIQUE, [_option(jutsu, lowest=jutsu is lowest)], lead=lead, bracketed=True))
        made.group = (next(use for use in jutsu.uses if use in uses) if verb == "use" else jutsu.type).capitalize()
        yield made
    misfits = [
        _option(j, f"{j.name} {_PURPOSES[j.use]} {j.name}.") for j in known if not any(use in uses for use in j.uses)
    ]
    if not lowest:
        misfits.append(Option("jutsu", f"{fighter.name} knows no jutsu for that (S6)."))
    if misfits:
        yield Offer(verb, (*others, Choice(_TECHNIQUE, misfits, lead=lead, bracketed=True)), quiet=True)


def hint(check: Check | None, action: Action | None = None, turn: str = "") -> str:
    """The modifier, the cost and the effect: `+5 · 3 CP and the next turn · 2d6 damage`."""
    parts = [signed(check.bonus) if check else "", " and ".join(filter(None, [_cp(action) if action else "", turn]))]
    if action and (technique := action.technique):
        left = costs.stock_left(action.fighter, technique)
        parts += ["" if left is None else f"{left} left", ", ".join(_summary(action, technique))]
    return " · ".join(filter(None, parts))


def _summary(action: Action, technique: Jutsu) -> list[str]:
    """What it does at its user's own rank."""
    if not (technique.clauses or technique.stock):
        return technique.summary
    held = technique.clauses_at(action.fighter.training.rank, action.fighter.sheet.level)
    clauses = [each.model_copy(update={"rank": None, "level": None}) for each in held if set(each.grants) != {"times"}]
    return technique.model_copy(update={"clauses": clauses, "stock": None, "times": action.most_times}).summary
