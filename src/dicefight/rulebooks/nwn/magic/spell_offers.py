"""Which spells may be cast, and on whom; and which may counter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from dicefight.core.moves.offers import Choice, Offer, Option, keyword
from dicefight.core.text.words import counted
from dicefight.rulebooks.nwn.magic import spellbook, summons
from dicefight.rulebooks.nwn.magic.metamagic import METAMAGIC, find_casting, label
from dicefight.rulebooks.nwn.magic.spells import Spell, spell_key, with_digits
from dicefight.rulebooks.nwn.state import Character, Combat

_DISPELS = ("dispel magic", "greater dispel magic")


def may_receive(spell: Spell, target: Character) -> bool:
    if target.yielded or not target.fallen:
        return target.in_fight
    if target.fallen == "unconscious":
        return spell.cures > 0 or spell.raises
    return spell.raises and target.fallen == "dead"


def _option(name: str, spell: Spell, castable: Sequence[str]) -> Option:
    """Offers a spell by its other names too, unless one of those is the caster's name for another casting."""
    first, _, rest = spell.name.partition(" ")
    names = {spell.name, spell_key(spell.name), spell.same_as or spell.name, with_digits(spell.name)}
    if first in ("mass", "greater", "lesser"):
        names.add(f"{rest} {first}")
    if metamagic := spellbook.prepared_metamagic(name, spell):
        marked = {way for each in names for way in (f"{metamagic} {each}", f"{each} {metamagic}")}
        names = marked if spell.name in castable else marked | names
    return Option(name, aliases=tuple(sorted(names - {name, *castable})))


def casts(combat: Combat, caster: Character, barred: str) -> Iterator[Offer]:
    """N13: an offer for each spell. One that is used up is still understood, so that its refusal can say so."""
    if not (castable := spellbook.castable(combat, caster)):
        what = "slot left for a spell" if caster.known else "spell prepared"
        yield Offer("cast", barred=f"{caster.name} has no {what}.", quiet=True)
        return
    for name in castable:
        yield _cast(combat, caster, name, castable, barred)
    for name in dict.fromkeys([*first_castings(combat, caster), *caster.known]):
        if name not in castable:
            spent = f"{caster.name} has no {f'slot for {name}' if name in caster.known else name} left."
            yield replace(_cast(combat, caster, name, castable, spent), quiet=True)


def first_castings(combat: Combat, caster: Character) -> list[str]:
    """What the caster had prepared as the fight began."""
    further = (*combat.options.spells, *caster.sheet.own_spells)
    found = (find_casting(name, further) for name in dict.fromkeys(caster.sheet.castings))
    return [label(*casting) for casting in found if casting]


def _out_of_aim(caster: Character, spell: Spell, target: Character) -> str:
    feet = spell.feet(caster.sheet.level)
    if not may_receive(spell, target):
        return f"{target.name} is not in the fight."
    if target is caster:
        return ""
    if spell.range == "personal":
        return f"Only its caster can be under {spell.name}."
    if (distance := caster.distance(target)) > feet:
        return f"{target.name} is {distance} feet away, and {spell.name} reaches {feet}."
    aimed_by_eye = not spell.area and spell.attack == "none" and spell.range != "touch"
    if aimed_by_eye and not caster.sees(target):
        return f"{caster.name} cannot see {target.name}."
    return target.untouchable


def _refusal(combat: Combat, caster: Character, spell: Spell) -> str:
    if spell.summons:
        return summons.why_not(combat, caster, spell)
    return "" if spell.benign else caster.hindered("attack")


def cannot_cast(combat: Combat, caster: Character, spell: Spell, targets: Sequence[Character]) -> bool:
    return bool(_refusal(combat, caster, spell)) or any(_out_of_aim(caster, spell, target) for target in targets)


def _cast(combat: Combat, caster: Character, name: str, castable: Sequence[str], barred: str) -> Offer:
    spell = combat.spell(caster, name)
    circle, opponents = spell.circle_for(caster.sheet.classes), combat.opponents(caster)
    default = caster if spell.benign or spell.range == "personal" else opponents[0] if len(opponents) == 1 else None
    target = combat.pick(
        "target", partial(_out_of_aim, caster, spell), default, len(combat.fighters) if spell.area else 1
    )
    # A list on a page starts at its first name, which should not be a friend's for a harmful spell.
    target.options = sorted(target.options, key=lambda o: (combat.named(o.label).side == caster.side) != spell.benign)
    defensively = keyword("defensively", hint=f"Concentration DC {15 + circle}, and no free attacks")
    arguments = [Choice("spell", [_option(name, spell, castable)]), target, defensively, _subdual(spell)]
    unable = spellbook.unable(caster, spellbook.prepared_metamagic(name, spell))
    if name in caster.known:
        arguments.append(metamagic := _metamagic(caster, spell, needed=bool(unable)))
        unable = "" if metamagic.open else unable
    barred = barred or unable or _refusal(combat, caster, spell)
    if not barred and not target.open:
        barred = f"Nobody is in range of {spell.name}."
    hint = [_left(caster, name, spell), f"circle {circle}", spell.rolls, spell.summary]
    return Offer("cast", arguments, " · ".join(filter(None, hint)), barred, group=f"Circle {circle}")


def _left(caster: Character, name: str, spell: Spell) -> str:
    if name in caster.spells or (slot := spellbook.free_slot(caster, spell)) is None:
        return f"{caster.spells.count(name)} left"
    higher = "" if slot == spell.circle_for(caster.sheet.classes) else f" of circle {slot}"
    return f"{counted(caster.slots[slot], 'slot')}{higher} left"


def _metamagic(caster: Character, spell: Spell, needed: bool) -> Choice:
    """Offers metamagic to one who casts from slots, who chooses it as they cast."""

    def why_not(metamagic: str, feat: str) -> str:
        if feat not in caster.sheet.standard_feats:
            return f"{caster.name} does not have the feat {feat}."
        if metamagic == "extended" and not spell.lasts:
            return f"{spell.name.capitalize()} has no duration to extend."
        if spellbook.free_slot(caster, spell, metamagic=True) is None:
            return f"{caster.name} has no slot of a higher circle left."
        return spellbook.unable(caster, metamagic)

    options = [
        Option(metamagic, why_not(metamagic, feat), "a slot one circle higher", aliases=(feat.split()[0],))
        for metamagic, feat in METAMAGIC.items()
    ]
    able = [option.label for option in options if not option.barred]
    if needed and able:
        return Choice("metamagic", options, default=able[0])
    return Choice("metamagic", options, least=0)


def _subdual(spell: Spell) -> Choice:
    return Choice("subdual", [Option("subdual", quiet=not (spell.hits or spell.kills))], least=0)


def counters(combat: Combat, fighter: Character, spell: Spell) -> list[str]:
    """N16: the same spell, its opposite, then dispel magic."""
    spells = {name: combat.spell(fighter, name) for name in spellbook.castable(combat, fighter)}
    usable = {
        name: own
        for name, own in spells.items()
        if not spellbook.unable(fighter, spellbook.prepared_metamagic(name, own))
    }
    same = [name for name, own in usable.items() if own.identity == spell.identity]
    opposite = [
        name
        for name, own in usable.items()
        if own.identity == spell_key(spell.opposite) or spell_key(own.opposite) == spell.identity
    ]
    dispels = [name for dispel in _DISPELS for name, own in usable.items() if own.identity == dispel]
    return list(dict.fromkeys([*same, *opposite, *dispels]))


def counter(combat: Combat, fighter: Character, spell: Spell) -> Iterator[Offer]:
    if usable := counters(combat, fighter, spell):
        castable = spellbook.castable(combat, fighter)
        options = [_option(name, combat.spell(fighter, name), castable) for name in usable]
        options += [
            Option(name, f"{name.capitalize()} cannot counter {spell.name}.") for name in castable if name not in usable
        ]
        yield Offer("counterspell", [Choice("spell", options, default=usable[0])], "costs this round's action")
    yield Offer("pass", (), f"let {spell.name} through")
