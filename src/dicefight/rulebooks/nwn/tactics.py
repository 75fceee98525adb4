"""How the computer fights. Each choice is weighed roughly, in hits dealt or saved."""

from collections.abc import Iterator
from functools import partial

from dicefight.core.dice.faces import chance_to_beat
from dicefight.core.engine.table import Question
from dicefight.core.moves.offers import Move
from dicefight.core.moves.ways import least_values
from dicefight.rulebooks.nwn import modifiers
from dicefight.rulebooks.nwn.conditions import CONDITIONS
from dicefight.rulebooks.nwn.magic import spell_offers, spellbook
from dicefight.rulebooks.nwn.magic.spell_effects import kinds_of, scaled, works_on
from dicefight.rulebooks.nwn.magic.spells import Spell
from dicefight.rulebooks.nwn.state import Character, Combat

_A_BLOW = 0.5  # what a plain attack is worth
_A_POINT_OF_BONUS = 0.2  # to every attack or defence that is still to come
_PLAIN = {"reroll": "reroll", "defence": "defend", "mercy": "spare", "counterspell": "pass", "defensive-roll": "accept"}


def choose(combat: Combat, question: Question) -> Move:
    fighter, topic = question.fighter, question.topic
    assert isinstance(fighter, Character)
    if topic == "turn":
        return _turn(combat, fighter)
    say = partial(Move.answering, fighter.name, topic)
    if topic == "defence" and not fighter.epic_dodge:
        return say("defend")
    offers = {offer.verb: offer for offer in question.offers() if offer.open}
    if topic == "free-attack":
        [caster] = least_values(offers["attack"])["target"]
        return say("attack", target=caster, smite=_smite(fighter, combat.named(caster)))
    if "counterspell" in offers and modifiers.total_check(fighter, "spellcraft").bonus >= 8:
        return say("counterspell", **least_values(offers["counterspell"]))
    return say(next((verb for verb in ("epic-dodge", "defensive-roll") if verb in offers), _PLAIN[topic]))


def _smite(fighter: Character, foe: Character) -> str:
    return "smite" if fighter.smites and modifiers.smite_bonus(fighter, foe) else ""


def _turn(combat: Combat, fighter: Character) -> Move:
    say, foes = partial(Move.answering, fighter.name, "turn"), combat.opponents(fighter)
    if fighter.acted or fighter.hindered("act") or not foes:
        return say("pass")
    if fighter.hits and fighter.hits + 1 >= fighter.sheet.limit and (remedy := _remedy(fighter, foes)):
        return say(remedy, target=fighter.name)
    touchable = [each for each in foes if not (each.effects and each.untouchable)]
    foes = touchable or foes
    foe = min(foes, key=lambda each: (not fighter.reaches(each), each.sheet.limit - each.hits, fighter.distance(each)))
    if (fighter.spells or fighter.known) and (casting := _best_spell(combat, fighter, foes, foe)):
        return casting
    if fighter.hindered("attack") or not touchable:
        return say("pass")
    return _with_weapons(combat, fighter, foes, foe)


def _remedy(fighter: Character, foes: list[Character]) -> str:
    """Picks a cure for one who is a hit from falling. A blow is the better choice when it could fell the last foe."""
    if len(foes) == 1 and foes[0].hits + 1 >= foes[0].sheet.limit:
        return ""
    if fighter.sheet.lays_on_hands and not fighter.laid_hands:
        return "lay-on-hands"
    return "drink" if fighter.potions else ""


def _with_weapons(combat: Combat, fighter: Character, foes: list[Character], foe: Character) -> Move:
    say, gap = partial(Move.answering, fighter.name, "turn"), fighter.distance(foe)
    if "divine favour" in fighter.sheet.standard_feats and not fighter.has("favour"):
        charisma = modifiers.modifier(fighter, "cha")
        if charisma >= 4 or (charisma >= 1 and gap > 2 * fighter.speed):
            return say("favour")
    if fighter.reaches(foe):
        return say("attack", target=foe.name, smite=_smite(fighter, foe), special=_special(combat, fighter, foes))
    if fighter.can_shoot and gap <= fighter.sheet.range:
        return say("shoot", target=foe.name)
    if fighter.hindered("advance") or not fighter.feet_left:
        return say("pass")
    return say("approach", target=foe.name, feet="" if fighter.walk_left else str(fighter.feet_left))


def _special(combat: Combat, fighter: Character, foes: list[Character]) -> str:
    """Picks a special attack, if any.

    Costing someone a turn is worth a hit only when it is a hit too, or when they are outnumbered.
    """
    outnumbered = len(combat.standing()) > 3 * len(foes) and not any(each.disabled for each in foes)
    if not (combat.options.special_hits or outnumbered):
        return ""
    return next((feat for feat in ("knockdown", "sap") if feat in fighter.sheet.standard_feats), "")


def _best_spell(combat: Combat, caster: Character, foes: list[Character], foe: Character) -> Move | None:
    pressed = any(each.reaches(caster) and not each.disabled for each in foes)
    concentration = modifiers.total_check(caster, "concentration").bonus if pressed else 0
    best, most = None, _A_BLOW if pressed or caster.can_shoot else _A_BLOW / 2
    for name in spellbook.castable(combat, caster):
        spell = combat.spell(caster, name)
        if caster.effects and spellbook.unable(caster, spellbook.prepared_metamagic(name, spell)):
            continue
        circle = spell.circle_for(caster.sheet.classes)
        held = min(1, (6 + concentration - circle) / 20) if pressed else 1
        for worth, targets in _uses(combat, caster, spell, circle, foes if spell.area else [foe]):
            if held * worth > most and not spell_offers.cannot_cast(combat, caster, spell, targets):
                best, most = (name, targets), held * worth
    if best is None:
        return None
    names, defensively = [each.name for each in best[1]], ("defensively" if pressed else "")
    return Move.answering(caster.name, "turn", "cast", spell=best[0], target=names, defensively=defensively)


def _uses(
    combat: Combat, caster: Character, spell: Spell, circle: int, foes: list[Character]
) -> Iterator[tuple[float, list[Character]]]:
    if spell.summons:
        served = any(each.owner == caster.name and each.in_fight for each in combat.fighters)
        yield 0 if served else 1 + circle / 4, [caster]
        return
    if spell.benign:
        for friend in combat.fighters:
            if friend.side == caster.side and works_on(spell, friend):
                yield _help(spell, friend, scaled(combat, spell.cures, circle)), [friend]
        return
    lands = _A_BLOW if spell.attack != "none" else 1
    dc = 10 + circle + caster.sheet.modifiers[caster.sheet.casting_ability(spell)]
    fails = [1 if spell.save == "none" else chance_to_beat(dc - 11 - each.sheet.total(spell.save)) for each in foes]
    hits = scaled(combat, spell.hits, circle)
    harms = [_gets_through(caster, spell, each) * _harm(spell, each, hits) for each in foes]
    yield lands * sum(chance * harm for chance, harm in zip(fails, harms, strict=True)), foes


def _gets_through(caster: Character, spell: Spell, foe: Character) -> float:
    """The chance that neither an immunity nor spell resistance stops the spell."""
    if not works_on(spell, foe) or (foe.sheet.immunities and not foe.sheet.immune_to.isdisjoint(kinds_of(spell))):
        return 0
    if spell.ignores_resistance or not (resistance := foe.spell_resistance):
        return 1
    return min(1, max(0, (21 + caster.sheet.level - resistance) / 20))


def _under(spell: Spell, fighter: Character) -> bool:
    return any(effect.spell == (spell.same_as or spell.name) for effect in fighter.effects)


def _help(spell: Spell, friend: Character, cures: int) -> float:
    if spell.raises and friend.fallen:
        return 3
    if cures:
        return min(cures, friend.hits) * (3 if friend.fallen else 0.9)
    if _under(spell, friend):
        return 0
    inherent = CONDITIONS[spell.condition].bonuses if spell.condition else {}
    points = sum(each.get(key, 0) for each in (spell.bonuses, inherent) for key in ("attack", "defence"))
    return _A_POINT_OF_BONUS * points + (_A_BLOW * spell.uses if "melee" in spell.wards else 0)


def _harm(spell: Spell, foe: Character, hits: int) -> float:
    left = foe.sheet.limit - foe.hits
    if _under(spell, foe) or (spell.within and left > spell.within):
        return 0
    hindrance = 0.0
    if spell.condition and not foe.disabled:
        condition = CONDITIONS[spell.condition]
        hindrance = 2 if condition.helpless else 1 if condition.loses_turns or "attack" in condition.bars else 0.4
        if condition.untouchable:
            hindrance = 0
    return max(1, left) if spell.kills or spell.dismisses else hits + hindrance
