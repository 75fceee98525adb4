"""How the computer fights. Each choice is weighed roughly, in hits dealt or saved."""

from collections.abc import Iterator
from functools import partial

from dicefight.core.dice import chance_to_beat
from dicefight.core.offers import Move
from dicefight.core.stock_moves import least_values
from dicefight.core.table import Question
from dicefight.rulebooks.nwn import modifiers, spell_offers
from dicefight.rulebooks.nwn.conditions import CONDITIONS
from dicefight.rulebooks.nwn.spells import Spell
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
    foe = min(foes, key=lambda each: (not fighter.reaches(each), each.sheet.limit - each.hits, fighter.distance(each)))
    if fighter.spells and not fighter.hindered("cast") and (casting := _best_spell(combat, fighter, foes, foe)):
        return casting
    if fighter.hindered("attack"):
        return say("pass")
    gap = fighter.distance(foe)
    if "divine favour" in fighter.sheet.feats and not fighter.has("favour"):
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
    """Costing someone a turn is worth a hit only when it is a hit too, or when they are outnumbered."""
    outnumbered = len(combat.standing()) > 3 * len(foes) and not any(each.disabled for each in foes)
    if not (combat.options.special_hits or outnumbered):
        return ""
    return next((feat for feat in ("knockdown", "sap") if feat in fighter.sheet.feats), "")


def _best_spell(combat: Combat, caster: Character, foes: list[Character], foe: Character) -> Move | None:
    pressed = any(each.reaches(caster) and not each.disabled for each in foes)
    concentration = modifiers.total_check(caster, "concentration").bonus if pressed else 0
    best, most = None, _A_BLOW if pressed or caster.can_shoot else _A_BLOW / 2
    for name in dict.fromkeys(caster.spells):
        spell = combat.spell(caster, name)
        circle = spell.circle_for(caster.sheet.classes)
        held = min(1, (6 + concentration - circle) / 20) if pressed else 1
        for worth, targets in _uses(combat, caster, spell, circle, foes if spell.area else [foe]):
            if held * worth > most and not spell_offers.cannot_cast(caster, spell, targets):
                best, most = (name, targets), held * worth
    if best is None:
        return None
    names, defensively = [each.name for each in best[1]], "defensively" * pressed
    return Move.answering(caster.name, "turn", "cast", spell=best[0], target=names, defensively=defensively)


def _uses(
    combat: Combat, caster: Character, spell: Spell, circle: int, foes: list[Character]
) -> Iterator[tuple[float, list[Character]]]:
    if spell.benign:
        for friend in combat.fighters:
            if friend.side == caster.side:
                yield _help(spell, friend), [friend]
        return
    lands = _A_BLOW if spell.attack != "none" else 1
    dc = 10 + circle + caster.sheet.modifiers[caster.sheet.casting]
    fails = [1 if spell.save == "none" else chance_to_beat(dc - 11 - each.sheet.total(spell.save)) for each in foes]
    yield lands * sum(chance * _harm(spell, each) for chance, each in zip(fails, foes, strict=True)), foes


def _under(spell: Spell, fighter: Character) -> bool:
    return any(effect.spell == spell.name for effect in fighter.effects)


def _help(spell: Spell, friend: Character) -> float:
    if spell.cures:
        return min(spell.cures, friend.hits) * (3 if friend.fallen else 0.9)
    if _under(spell, friend):
        return 0
    inherent = CONDITIONS[spell.condition].bonuses if spell.condition else {}
    points = sum(each.get(key, 0) for each in (spell.bonuses, inherent) for key in ("attack", "defence"))
    return _A_POINT_OF_BONUS * points + _A_BLOW * spell.uses * ("melee" in spell.wards)


def _harm(spell: Spell, foe: Character) -> float:
    left = foe.sheet.limit - foe.hits
    if _under(spell, foe) or (spell.within and left > spell.within):
        return 0
    hindrance = 0.0
    if spell.condition and not foe.disabled:
        condition = CONDITIONS[spell.condition]
        hindrance = 2 if condition.helpless else 1 if condition.loses_turns or "attack" in condition.bars else 0.4
    return max(1, left) if spell.kills else spell.hits + hindrance
