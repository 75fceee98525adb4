"""S6: how a move names its technique."""

from collections.abc import Callable, Collection, Iterator, Sequence

from dicefight.core.moves.offers import Argument, Choice, Move, Offer, Option
from dicefight.core.text.words import signed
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
    fitting = [each for each in known if each.use in uses]
    lowest = min(fitting, key=lambda each: each.cp, default=None)
    if "attack" in uses:
        armed = offer(WEAPON, Choice(_TECHNIQUE, [Option(WEAPON.name)], lead=lead))
        armed.quiet = not fighter.sheet.weapon_damage
        yield armed
    for jutsu in fitting:
        made = offer(jutsu, Choice(_TECHNIQUE, [_option(jutsu, lowest=jutsu is lowest)], lead=lead, bracketed=True))
        made.group = (jutsu.use if verb == "use" else jutsu.type).capitalize()
        yield made
    misfits = [_option(j, f"{j.name} {_PURPOSES[j.use]} {j.name}.") for j in known if j.use not in uses]
    if not lowest:
        misfits.append(Option("jutsu", f"{fighter.name} knows no jutsu for that (S6)."))
    if misfits:
        yield Offer(verb, (*others, Choice(_TECHNIQUE, misfits, lead=lead, bracketed=True)), quiet=True)


def hint(check: Check | None, technique: Jutsu | None = None, turn: str = "") -> str:
    """The modifier, the cost and the effect: `+5 · 3 CP and the next turn · 2d6 damage`."""
    costs = " and ".join(filter(None, [f"{technique.cp} CP" if technique and technique.cp else "", turn]))
    parts = [signed(check.bonus) if check else "", costs, ", ".join(technique.summary) if technique else ""]
    return " · ".join(filter(None, parts))
