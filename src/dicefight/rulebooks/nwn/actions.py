"""N11, N19, N20, N25, N30, and healing: the actions that are neither attacks nor spells."""

from dicefight.core.engine.table import Table, Wanted
from dicefight.core.moves.offers import Move
from dicefight.core.story.events import Roll
from dicefight.rulebooks.nwn import effects
from dicefight.rulebooks.nwn.events import Unmoved
from dicefight.rulebooks.nwn.hits import cure, fall
from dicefight.rulebooks.nwn.modifiers import modifier, total_check
from dicefight.rulebooks.nwn.state import Character, Combat, Effect


def coup(table: Table, combat: Combat, fighter: Character, move: Move) -> None:
    """N11."""
    fall(table, combat.named(move.one("target")), "dead", "N11")


def divine_effect(fighter: Character, name: str) -> Effect:
    """N19, N20: as many rolls as the CHA modifier each gain that much."""
    charisma = max(1, modifier(fighter, "cha"))
    return Effect(name, bonuses={"attack" if name == "favour" else "defence": charisma}, uses=charisma)


def invoke(table: Table, combat: Combat, fighter: Character, move: Move) -> None:
    name, rule = ("favour", "N19") if move.verb == "favour" else ("shielded", "N20")
    effects.lay(table, combat, fighter, divine_effect(fighter, name), rule)


def lay_on_hands(table: Table, combat: Combat, fighter: Character, move: Move) -> None:
    fighter.laid_hands = True
    cure(table, combat.named(move.one("target")), 1)


def drink(table: Table, combat: Combat, fighter: Character, move: Move) -> None:
    fighter.potions -= 1
    cure(table, combat.named(move.one("target")), 1)


def pick_up(table: Table, combat: Combat, fighter: Character, move: Move) -> None:
    """N25."""
    effects.lift(table, fighter, lambda effect: effect.name == "disarmed")


def persuade(table: Table, combat: Combat, fighter: Character, move: Move) -> None:
    """N30: both roll at once, and a tie is the target's. Charm halves their total."""
    target = combat.named(move.one("target"))
    with table.needing(fighter, target):
        faces = table.throw_together([Wanted(fighter, "Persuade"), Wanted(target, "Will")])
        plea, will = total_check(fighter, "persuade").show(table, faces[fighter], "N30"), total_check(target, "will")
        if target.has("charmed"):
            will.modifiers = list(table.counting(target.name, will.modifiers))
            whole = Roll.of(target.name, "Will", faces[target], will.modifiers).total
            will.modifiers.append(("charmed, halved", whole // 2 - whole))
        if plea.total > will.show(table, faces[target], "N30").total:
            effects.lay(table, combat, target, Effect("persuaded"), "N30")
        else:
            table.tell(Unmoved(target.name, "the plea", "N30"))
