"""N13 to N16: getting a spell off."""

from functools import partial

from dicefight.core.engine.table import Table
from dicefight.core.moves.offers import Move
from dicefight.rulebooks.nwn import effects
from dicefight.rulebooks.nwn.actions import divine_effect
from dicefight.rulebooks.nwn.attacks import attack
from dicefight.rulebooks.nwn.events import SpellLost
from dicefight.rulebooks.nwn.magic import spell_offers, spellbook
from dicefight.rulebooks.nwn.magic.spell_effects import Casting, take_effect
from dicefight.rulebooks.nwn.magic.spells import find_spell
from dicefight.rulebooks.nwn.modifiers import modifier, total_check
from dicefight.rulebooks.nwn.offers import free_attack
from dicefight.rulebooks.nwn.state import Character, Combat


def cast(table: Table, combat: Combat, caster: Character, move: Move) -> None:
    """N13: the spell is used up, then must get past each hazard in turn."""
    spell = combat.spell(caster, move.one("spell"))
    spellbook.spend(combat, caster, move.one("spell"), move.has("metamagic"))
    metamagic = move.one("metamagic") or spellbook.prepared_metamagic(move.one("spell"), spell)
    if spell is find_spell("divine favour") and modifier(caster, "cha") > 0:  # R2
        effects.lay(table, combat, caster, divine_effect(caster, "favour"), "N19")
        return
    targets, circle = [combat.named(name) for name in move.values["target"]], spell.circle_for(caster.sheet.classes)
    casting = Casting(caster, spell, circle, targets, metamagic, move.has("subdual"), move.emote)
    survives = cast_defensively if move.has("defensively") else face_free_attacks
    with table.needing(caster, *(targets if len(targets) == 1 else ())):
        if survives(table, combat, casting) and not countered(table, combat, casting):
            take_effect(table, combat, casting)


def cast_defensively(table: Table, combat: Combat, casting: Casting) -> bool:
    """N14."""
    return concentrate(table, casting, 15 + casting.circle, "N14")


def concentrate(table: Table, casting: Casting, dc: int, rule: str) -> bool:
    check = total_check(casting.caster, "concentration")
    if casting.metamagic == "still":
        check.modifiers = [(source, amount) for source, amount in check.modifiers if source != "entangled"]
    if not (held := check.roll(table, rule, dc).passed):
        table.tell(SpellLost(casting.caster.name, casting.spell.name, rule))
    return held


def face_free_attacks(table: Table, combat: Combat, casting: Casting) -> bool:
    """N15."""
    caster = casting.caster
    for opponent in combat.opponents(caster):
        able = opponent.in_fight and not opponent.hindered("react", "attack")
        if not (able and opponent.reaches(caster) and opponent.sees(caster)) or caster.untouchable:
            continue
        hit = None
        with table.needing(opponent):
            move = table.ask(opponent, "free-attack", partial(free_attack, combat, opponent, caster))
            hit = attack(table, combat, opponent, move) if move.verb == "attack" else None
        if hit and not (caster.in_fight and concentrate(table, casting, 10 + casting.circle + hit.total, "N15")):
            return False
    return True


def countered(table: Table, combat: Combat, casting: Casting) -> bool:
    """N16."""
    for opponent in combat.opponents(casting.caster):
        if not (opponent.spells or opponent.known) or not could_counter(combat, opponent, casting):
            continue
        with table.needing(opponent):
            move = table.ask(opponent, "counterspell", partial(spell_offers.counter, combat, opponent, casting.spell))
            if move.verb == "pass":
                continue
            opponent.acted = True
            if total_check(opponent, "spellcraft").roll(table, "N16", 15 + casting.circle).passed:
                spellbook.spend(combat, opponent, used := move.one("spell"))
                table.tell(SpellLost(casting.caster.name, casting.spell.name, "N16", used))
                return True
    return False


def could_counter(combat: Combat, fighter: Character, casting: Casting) -> bool:
    free = fighter.in_fight and not fighter.acted and fighter.moved <= fighter.speed
    able = not fighter.hindered("react", "cast") and fighter.sees(casting.caster)
    learned = fighter.spell_level >= casting.circle
    return free and able and learned and bool(spell_offers.counters(combat, fighter, casting.spell))
