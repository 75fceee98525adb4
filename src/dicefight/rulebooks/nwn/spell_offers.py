"""Which spells may be cast, and on whom; and which may counter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from dicefight.core.offers import Choice, Offer, Option, keyword
from dicefight.rulebooks.nwn.spells import Spell, spell_key
from dicefight.rulebooks.nwn.state import Character, Combat


def may_receive(spell: Spell, target: Character) -> bool:
    return target.in_fight or (spell.cures > 0 and target.fallen == "unconscious" and not target.yielded)


def _option(name: str) -> Option:
    first, _, rest = name.partition(" ")
    aliases = {spell_key(name), f"{rest} {first}" if first in ("mass", "greater", "lesser") else name} - {name}
    return Option(name, aliases=tuple(sorted(aliases)))


def casts(combat: Combat, caster: Character, barred: str) -> Iterator[Offer]:
    """N13: an offer for each spell. One that is used up is still understood, so that its refusal can say so."""
    if not caster.spells:
        yield Offer("cast", barred=f"{caster.name} has no spell prepared.", quiet=True)
        return
    for name in dict.fromkeys(caster.spells):
        yield _cast(combat, caster, combat.spell(caster, name), barred or caster.hindered("cast"))
    for spell in (combat.spell(caster, name) for name in dict.fromkeys(caster.sheet.castings)):
        if spell.name not in caster.spells:
            yield replace(_cast(combat, caster, spell, f"{caster.name} has no {spell.name} left."), quiet=True)


def _out_of_aim(caster: Character, spell: Spell, target: Character) -> str:
    feet = spell.feet(caster.sheet.level)
    if not may_receive(spell, target):
        return f"{target.name} is not in the fight."
    if spell.range == "personal" and target is not caster:
        return f"Only its caster can be under {spell.name}."
    if (distance := caster.distance(target)) > feet:
        return f"{target.name} is {distance} feet away, and {spell.name} reaches {feet}."
    aimed_by_eye = not spell.area and spell.attack == "none" and spell.range != "touch"
    return f"{caster.name} cannot see {target.name}." if aimed_by_eye and not caster.sees(target) else ""


def cannot_cast(caster: Character, spell: Spell, targets: Sequence[Character]) -> bool:
    peaceable = not spell.benign and caster.hindered("attack")
    return bool(peaceable) or any(_out_of_aim(caster, spell, target) for target in targets)


def _cast(combat: Combat, caster: Character, spell: Spell, barred: str) -> Offer:
    circle = spell.circle_for(caster.sheet.classes)
    opponents = combat.opponents(caster)
    default = caster if spell.benign or spell.range == "personal" else opponents[0] if len(opponents) == 1 else None
    target = combat.pick(
        "target", partial(_out_of_aim, caster, spell), default, len(combat.fighters) if spell.area else 1
    )
    # A list on a page starts at its first name, which should not be a friend's for a harmful spell.
    target.options = sorted(target.options, key=lambda o: (combat.named(o.label).side == caster.side) != spell.benign)
    if not barred and not spell.benign:
        barred = caster.hindered("attack")
    if not barred and not target.open:
        barred = f"Nobody is in range of {spell.name}."
    defensively = keyword("defensively", hint=f"Concentration DC {15 + circle}, and no free attacks")
    arguments = [Choice("spell", [_option(spell.name)]), target, defensively]
    hint = [f"{caster.spells.count(spell.name)} left", f"circle {circle}", spell.rolls, spell.summary]
    return Offer("cast", [*arguments, _subdual(spell)], " · ".join(filter(None, hint)), barred)


def _subdual(spell: Spell) -> Choice:
    return Choice("subdual", [Option("subdual", quiet=not (spell.hits or spell.kills))], least=0)


def counters(combat: Combat, fighter: Character, spell: Spell) -> list[str]:
    """N16: the same spell, its opposite, then dispel magic."""
    key, prepared = spell_key(spell.name), dict.fromkeys(fighter.spells)
    same = [name for name in prepared if spell_key(name) == key]
    opposite = [
        name
        for name in prepared
        if spell_key(name) == spell_key(spell.opposite) or spell_key(combat.spell(fighter, name).opposite) == key
    ]
    dispels = [name for name in ("dispel magic", "greater dispel magic") if name in prepared]
    return list(dict.fromkeys([*same, *opposite, *dispels]))


def counter(combat: Combat, fighter: Character, spell: Spell) -> Iterator[Offer]:
    if usable := counters(combat, fighter, spell):
        barred = [Option(name, f"{name.capitalize()} cannot counter {spell.name}.") for name in fighter.spells]
        options = [*map(_option, usable), *(option for option in barred if option.label not in usable)]
        yield Offer("counterspell", [Choice("spell", options, default=usable[0])], "costs this round's action")
    yield Offer("pass", (), f"let {spell.name} through")
