"""N4 to N8, N18, N21, N24 to N29: an attack, from its roll to its effect."""

from dicefight.core.engine.table import Table
from dicefight.core.moves.offers import Move
from dicefight.core.story.events import Roll
from dicefight.rulebooks.nwn import effects, modifiers, offers
from dicefight.rulebooks.nwn.events import Avoided, Landed, SmiteWasted, StruckBack
from dicefight.rulebooks.nwn.hits import rolls_clear, take_hit
from dicefight.rulebooks.nwn.modifiers import Check
from dicefight.rulebooks.nwn.state import Character, Combat, Effect

# Each special attack's condition, rule, and rounds if it has a set length.
_SPECIALS = {
    "knockdown": ("prone", "N24", 0),
    "disarm": ("disarmed", "N25", 0),
    "leg": ("leg", "N26", 0),
    "arm": ("arm", "N27", 1),
    "sap": ("stunned", "N28", 0),
    "stunning-fist": ("stunned", "N29", 0),
}


def attack(table: Table, combat: Combat, attacker: Character, move: Move) -> Roll | None:
    """Makes an attack, in melee or at range. Gives the attack's roll if the target takes a hit from it."""
    target, special, melee = combat.named(move.one("target")), move.one("special"), move.verb == "attack"
    check = modifiers.melee_attack(attacker) if melee else modifiers.ranged_attack(attacker)
    if move.has("smite"):
        attacker.smites -= 1
        check.modifiers.append(("smite", bonus := modifiers.smite_bonus(attacker, target)))
        if not bonus:
            table.tell(SmiteWasted(attacker.name, target.name))
    if special == "stunning-fist":
        check.modifiers.append(("stunning fist", max(0, modifiers.modifier(attacker, "wis"))))

    with table.needing(attacker, target):
        roll = contest(table, check, target, move.emote, "N5" if melee else "N6")
        if not roll or effects.warded(table, target, ["melee" if melee else "missile"]):
            return None
        is_hit = not special or combat.options.special_hits
        if is_hit and rolls_clear(table, target, roll.total):  # R14: it escapes the special effect too
            return None
        if special:
            condition, rule, rounds = _SPECIALS[special]
            effects.lay(table, combat, target, Effect(condition), rule, rounds)
        if is_hit:
            if melee and target.effects:
                strike_back(table, combat, target, attacker)
            take_hit(table, combat, attacker, target, move.has("subdual"))
            return roll
    return None


def strike_back(table: Table, combat: Combat, bearer: Character, attacker: Character) -> None:
    """N17: a shield of fire or the like deals its one hit, and ends."""
    if shield := next((effect for effect in bearer.effects if effect.strikes_back), None):
        table.tell(StruckBack(bearer.name, shield.name, attacker.name))
        take_hit(table, combat, bearer, attacker, subdual=False)
        effects.lift(table, bearer, lambda effect: effect is shield)


def contest(table: Table, check: Check, target: Character, emote: str, rule: str, spell: bool = False) -> Roll | None:
    """N7, N8: the attacker rolls, the defender then chooses, and a tie is the defender's. Gives a roll that wins."""
    attacker = check.fighter
    roll = modifiers.against(check, target).roll(table, rule)
    helpless = target.helpless
    avoided = not helpless and defend(table, target, attacker, roll, spell)
    if not avoided:
        table.tell(Landed(attacker.name, target.name, emote, helpless))
    effects.break_cover(table, attacker)
    return None if avoided else roll


def defend(table: Table, defender: Character, attacker: Character, attack: Roll, spell: bool) -> bool:
    move = table.ask(defender, "defence", lambda: offers.defence(defender, attacker, spell))
    if move.verb == "epic-dodge":
        defender.epic_dodge = False
        table.tell(Avoided(defender.name, "N21", move.emote))
        return True
    allowed = modifiers.defences(defender)
    words = "dodge wis" if move.has("wis") else move.verb
    check = modifiers.best(allowed.values()) if words == "defend" else allowed[words]
    if avoided := modifiers.against(check, attacker).roll(table, "N7").total >= attack.total:
        table.tell(Avoided(defender.name, "N8", move.emote))
    return avoided
