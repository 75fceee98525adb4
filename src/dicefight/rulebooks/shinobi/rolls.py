"""What is added to each kind of roll, and the contest between two of them."""

from dataclasses import dataclass

from dicefight.core.engine.table import Table, Wanted
from dicefight.core.story.events import Modifier, Roll
from dicefight.rulebooks.shinobi.actions import Action
from dicefight.rulebooks.shinobi.events import Tied
from dicefight.rulebooks.shinobi.state import Shinobi

_HAMPERED = -2  # S18, S27


@dataclass(slots=True)
class Check:
    """A roll that is yet to be made."""

    fighter: Shinobi
    purpose: str
    modifiers: list[Modifier]
    rule: str

    @property
    def bonus(self) -> int:
        return sum([amount for _, amount in self.modifiers])

    def roll(self, table: Table) -> Roll:
        return table.roll(self.fighter, self.purpose, self.modifiers, self.rule)


@dataclass(slots=True)
class Contest:
    """From the challenger's side. Criticals go by the last dice, and a stun's DC by the first total (S9)."""

    won: bool
    first_total: int
    last_die: int
    opposing_die: int


def _circumstances(fighter: Shinobi, *rolls: str) -> list[Modifier]:
    """What conditions and the referee's effects add to a roll of these kinds."""
    if not (fighter.marks or fighter.ruled_effects):
        return []
    hampered = [(condition, _HAMPERED) for condition in ("groggy", "wounded") if condition in fighter.marks]
    return hampered + fighter.ruled_bonuses(*rolls)


def _against(action: Action) -> list[Modifier]:
    return action.against.edge_over(action) if action.against else []


def _striking(action: Action, *bonuses: str, strike: int = 0) -> list[Modifier]:
    fighter, technique = action.fighter, action.technique
    assert technique
    own = [*action.items(action.stat), *action.items(*bonuses), (technique.name, technique.bonus)]
    if technique.needs_a_weapon:
        penalty = fighter.training.weapon_penalty  # one that is negative is a fine weapon's bonus, and is kept
        own.append(("weapon", -max(min(0, penalty), penalty + action.total("weapon_penalty"))))
    if repeats := strike + action.strength - 1:
        own.append(("several at once", -repeats * max(0, technique.repeat_penalty + action.total("repeat_penalty"))))
    if action.sneak:
        own.append(("sneak attack", fighter.options.sneak_attack))
    return own + _against(action) + _circumstances(fighter, "attack", *(["defence"] if "def" in bonuses else []))


def attack(action: Action, strike: int = 0) -> Check:
    """Makes the roll for one of an attack's strikes, which are counted from 0."""
    return Check(action.fighter, "to attack", _striking(action, "atk", strike=strike), "S5")


def counter(action: Action) -> Check:
    return Check(action.fighter, f"to {action.verb}", _striking(action, "atk", "def"), "S13")


def defence(action: Action, said: str = "") -> Check:
    """Makes the roll for a defence or a guard. `said` is the move's verb, where that stood for this one."""
    fighter, jutsu, verb = action.fighter, action.technique, said or action.verb
    own = [*action.items(action.stat), *([(jutsu.name, jutsu.bonus)] if jutsu else []), *action.items("def")]
    return Check(fighter, f"to {verb}", own + _against(action) + _circumstances(fighter, "defence", verb), "S8")


def escape(action: Action) -> Check:
    return Check(action.fighter, "to escape", defence(action).modifiers + action.items("escape"), "S25")


def stop(action: Action) -> Check:
    """Makes the roll to stop an escape. With no technique, it is harmless."""
    if action.technique:
        return Check(action.fighter, "to stop", _striking(action, "atk"), "S25")
    own = action.items(action.stat) + action.items("atk")
    return Check(action.fighter, "to stop", own + _circumstances(action.fighter, "attack"), "S25")


def skill(action: Action, key: str) -> Check:
    """S34. Detection helps both the skills that find."""
    own = action.items(key) + (action.items("detection") if key in ("spot", "listen") else [])
    own += [(action.technique.name, action.technique.bonus)] if action.technique else []
    return Check(action.fighter, f"to {key.replace('_', ' ')}", own + action.fighter.ruled_bonuses("checks"), "S34")


def contest(table: Table, challenger: Check, opposing: Check, standing: Roll) -> Contest:
    """S9: the challenger rolls against a roll that already stands. A re-roll is for this contest alone."""
    first = own = challenger.roll(table)
    while own.total == standing.total:
        table.tell(Tied((standing.who, own.who)))
        faces = table.throw_together([Wanted(each.fighter, each.purpose) for each in (opposing, challenger)])
        standing, own = (
            Roll.of(
                each.fighter.name,
                each.purpose,
                faces[each.fighter],
                table.counting(each.fighter.name, each.modifiers),
                "S9",
            )
            for each in (opposing, challenger)
        )
        table.tell(standing)
        table.tell(own)
    return Contest(own.total > standing.total, first.total, own.die, standing.die)
