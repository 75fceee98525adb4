"""Sheets become fighters."""

from collections.abc import Iterator, Sequence
from functools import partial

from dicefight.core.errors import SetupError
from dicefight.core.rules.setup import check_two_teams, principal_of
from dicefight.core.rules.sheets import gathered
from dicefight.core.text.words import did_you_mean, listed, quoted
from dicefight.rulebooks.nwn.magic.metamagic import find_casting, label
from dicefight.rulebooks.nwn.magic.spells import Spell, catalogue_names
from dicefight.rulebooks.nwn.sheet import NwnOptions, NwnSheet
from dicefight.rulebooks.nwn.state import Character, Combat

_MOST_GUESSES = 10  # a guess compares the name with the whole catalogue


def begin(sheets: Sequence[NwnSheet], options: NwnOptions) -> Combat:
    check_two_teams(sheets)
    return Combat(options=options, fighters=gathered(partial(enter, sheet, sheets, options) for sheet in sheets))


def enter(sheet: NwnSheet, everyone: Sequence[NwnSheet], options: NwnOptions) -> Character:
    principal, spells = principal_of(sheet, everyone), find_spells(sheet, options)
    highest = max((spell.circle_for(sheet.classes) for spell, _ in spells.values()), default=0)
    return Character(
        sheet=sheet,
        name=sheet.name,
        side=principal.side,
        owner=principal.name if sheet.summon_of else "",
        position=sheet.position,
        smites=sheet.first_smites,
        spells=sorted(label(*spells[name]) for name in sheet.castings),
        known=sorted({spells[name][0].name for name in sheet.known_spells}),
        slots=sheet.first_slots,
        spell_level=highest if sheet.spell_level is None else sheet.spell_level,
        potions=sheet.potions,
        epic_dodge="epic dodge" in sheet.standard_feats,
        defensive_roll="defensive roll" in sheet.standard_feats and not sheet.defensive_roll_used,
    )


def find_spells(sheet: NwnSheet, options: NwnOptions) -> dict[str, tuple[Spell, str]]:
    """Finds each of the sheet's spells with its metamagic, by the name that is written.

    Refuses all unknown ones at once.
    """
    further = (*options.spells, *sheet.own_spells)
    found = {name: find_casting(name, further) for name in (*sheet.castings, *sheet.known_spells)}
    if unknown := [name for name, casting in found.items() if not casting]:
        known = [*catalogue_names(), *(each.name for each in further)]
        raise SetupError(f"Fighter {quoted(sheet.name)}: {' '.join(_not_found(unknown, known))}")
    return {name: casting for name, casting in found.items() if casting}


def _not_found(unknown: Sequence[str], known: Sequence[str]) -> Iterator[str]:
    if len(unknown) == 1:
        yield f"the spell {quoted(unknown[0])} is not in the catalogue.{did_you_mean(unknown[0], known, most=3)}"
    else:
        yield f"the spells {listed(map(quoted, unknown))} are not in the catalogue."
        for name in unknown[:_MOST_GUESSES]:
            if advice := did_you_mean(name, known):
                yield f"For {quoted(name)}:{advice}"
    yield "Any other spell goes under own_spells, with its circle, range and save."
