"""N9, N10, N23: taking hits, falling, and being cured."""

from dicefight.core.engine.table import Table
from dicefight.rulebooks.nwn import effects, offers
from dicefight.rulebooks.nwn.events import Avoided, Cured, Fell, Hit
from dicefight.rulebooks.nwn.modifiers import ability_check
from dicefight.rulebooks.nwn.state import Character, Combat


def take_hit(table: Table, combat: Combat, by: Character, target: Character, subdual: bool, hits: int = 1) -> None:
    """N9, N10."""
    target.hits += hits
    combat.last_hitter = by.owner or by.name
    table.tell(Hit(target.name, target.hits, target.sheet.limit))
    if target.effects:
        effects.lift(table, target, lambda effect: effect.name == "asleep")
    if target.sheet.limit <= 0:
        fall(table, target, _fate(combat, subdual), "N10")
    elif target.hits >= target.sheet.limit:
        fall(table, target, "unconscious", "N9")


def _fate(combat: Combat, subdual: bool) -> str:
    """What becomes of someone who is dealt a killing blow."""
    return "unconscious" if subdual or not combat.options.lethal else "dead"


def fall(table: Table, fighter: Character, how: str, rule: str) -> None:
    """Takes a fighter out of the fight. A summon leaves no body."""
    fighter.fallen = "gone" if fighter.owner else how
    table.tell(Fell(fighter.name, fighter.fallen, rule))


def slay(table: Table, combat: Combat, by: Character, target: Character, subdual: bool) -> None:
    """Lands a death spell, which only knocks out where a hit could not kill."""
    target.hits = max(target.hits, target.sheet.limit, 1)
    combat.last_hitter = by.owner or by.name
    fall(table, target, _fate(combat, subdual), "N17")


def rolls_clear(table: Table, target: Character, attack_total: int, hits: int = 1) -> bool:
    """N23: whether a defensive roll escapes the hit that would fell them."""
    if not target.defensive_roll or target.hits + hits < target.sheet.limit or target.helpless:
        return False
    move = table.ask(target, "defensive-roll", lambda: offers.defensive_roll(target))
    if move.verb == "accept":
        return False
    target.defensive_roll = False
    if escaped := ability_check(target, "a defensive roll", "dex").roll(table, "N23", attack_total).passed:
        table.tell(Avoided(target.name, "N23", move.emote))
    return escaped


def cure(table: Table, fighter: Character, hits: int) -> None:
    """N17."""
    fighter.hits = max(0, fighter.hits - hits)
    woke = fighter.fallen == "unconscious" and fighter.hits < fighter.sheet.limit
    if woke:
        fighter.fallen = ""
    table.tell(Cured(fighter.name, fighter.hits, woke))


def raise_from_the_dead(table: Table, fighter: Character, cured: int) -> None:
    """N17: they come back one hit from falling, less any that the spell also cures."""
    fighter.fallen, fighter.hits = "", max(0, fighter.sheet.limit - 1 - cured)
    table.tell(Cured(fighter.name, fighter.hits, woke=True))
