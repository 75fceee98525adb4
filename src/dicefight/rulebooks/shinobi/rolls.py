"""What is added to each kind of roll, and the contest between two of them."""

from dataclasses import dataclass

from dicefight.core.engine.table import Table, Wanted
from dicefight.core.story.events import Modifier, Roll
from dicefight.rulebooks.shinobi.events import Tied
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from dicefight.rulebooks.shinobi.state import Shinobi

DEFENCE_STATS = {
    "block": ("str",),
    "dodge": ("dex",),
    "endure": ("con",),
    "defend": ("str", "dex"),
    "guard": ("dex",),
    "escape": ("dex",),
}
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


def _striking(fighter: Shinobi, technique: Jutsu, *bonuses: str) -> list[Modifier]:
    weapon = [("weapon", -fighter.sheet.weapon_penalty)] if technique.type == "kenjutsu" else []
    own = [*fighter.best(*technique.stats), *fighter.best(*bonuses), (technique.name, technique.bonus)]
    return own + weapon + _circumstances(fighter, "attack", *(["defence"] if "def" in bonuses else []))


def attack(fighter: Shinobi, technique: Jutsu) -> Check:
    return Check(fighter, "to attack", _striking(fighter, technique, "atk"), "S5")


def counter(fighter: Shinobi, technique: Jutsu, verb: str = "counter") -> Check:
    return Check(fighter, f"to {verb}", _striking(fighter, technique, "atk", "def"), "S13")


def defence(fighter: Shinobi, verb: str, jutsu: Jutsu | None = None) -> Check:
    stat = [*fighter.best(*jutsu.stats), (jutsu.name, jutsu.bonus)] if jutsu else fighter.best(*DEFENCE_STATS[verb])
    return Check(fighter, f"to {verb}", stat + fighter.best("def") + _circumstances(fighter, "defence", verb), "S8")


def escape(fighter: Shinobi, jutsu: Jutsu | None = None) -> Check:
    return Check(fighter, "to escape", defence(fighter, "escape", jutsu).modifiers + fighter.best("escape"), "S25")


def stop(fighter: Shinobi, technique: Jutsu | None) -> Check:
    """Makes the roll to stop an escape. With no technique, it is harmless."""
    if technique:
        return Check(fighter, "to stop", _striking(fighter, technique, "atk"), "S25")
    return Check(
        fighter, "to stop", fighter.best("dex") + fighter.best("atk") + _circumstances(fighter, "attack"), "S25"
    )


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
