"""N17, N22: saving throws."""

from collections.abc import Sequence

from dicefight.core.engine.table import Table, Wanted
from dicefight.rulebooks.nwn import offers
from dicefight.rulebooks.nwn.modifiers import total_check
from dicefight.rulebooks.nwn.state import Character


def fail_saves(table: Table, fighters: Sequence[Character], save: str, dc: int) -> list[Character]:
    """Rolls the saves, and gives those who fail."""
    faces = table.throw_together([Wanted(fighter, save.title()) for fighter in fighters])
    rolled = [fighter for fighter in fighters if fighter in faces]
    failed = [each for each in rolled if not total_check(each, save).show(table, faces[each], "N17", dc).passed]
    return [fighter for fighter in failed if not slips_free(table, fighter, save, dc)]


def slips_free(table: Table, fighter: Character, save: str, dc: int) -> bool:
    """N22, R4: a slippery mind may roll a failed Will save once more. True if that second roll succeeds."""
    if save == "will" and "slippery mind" in fighter.sheet.standard_feats and fighter.in_fight:
        with table.needing(fighter):
            again = table.ask(fighter, "reroll", offers.reroll).verb == "reroll"
            return again and total_check(fighter, save).roll(table, "N22", dc).passed
    return False
