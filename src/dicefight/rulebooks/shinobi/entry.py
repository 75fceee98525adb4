"""Sheets become fighters: teams, summons and the pools of a safe spar."""

from collections.abc import Sequence
from functools import partial

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.rules.setup import check_two_teams, principal_of
from dicefight.core.rules.sheets import gathered
from dicefight.core.text.words import did_you_mean, fold, quoted
from dicefight.rulebooks.shinobi.laying import give_passives
from dicefight.rulebooks.shinobi.sheet import ShinobiOptions, ShinobiSheet
from dicefight.rulebooks.shinobi.state import Battle, Shinobi


def begin(sheets: Sequence[ShinobiSheet], options: ShinobiOptions) -> Battle:
    fighters = gathered(partial(enter, sheet, sheets, options) for sheet in sheets)
    if (count := sum(not fighter.owner for fighter in fighters)) > limits.FIGHTERS:
        raise SetupError(f"shinobi takes at most {limits.FIGHTERS} fighters besides summons, and this has {count}.")
    check_two_teams(sheets)
    return Battle(options=options, fighters=fighters)


def enter(sheet: ShinobiSheet, everyone: Sequence[ShinobiSheet], options: ShinobiOptions) -> Shinobi:
    _check_known_jutsu(sheet, options)
    principal = principal_of(sheet, everyone)
    halved = options.spar == "safe" and any(
        _alike(sheet, other) for other in everyone if principal_of(other, everyone).side != principal.side
    )
    fighter = Shinobi(
        sheet=sheet,
        name=sheet.name,
        side=principal.side,
        owner=principal.name if sheet.summon_of else "",
        gone="absent" if sheet.summon_of else "",
        hp=sheet.hp,
        cp=sheet.cp,
        hp_pool=sheet.hp,
        cp_pool=sheet.cp,
        marks={"wounded": None} if sheet.wounded else {},
    )
    fighter.fight_under(options)
    give_passives(fighter)
    if halved:
        fighter.hp = fighter.hp_pool = (fighter.hp_pool + 1) // 2
        fighter.cp = fighter.cp_pool = (fighter.cp_pool + 1) // 2
    return fighter


def _alike(one: ShinobiSheet, other: ShinobiSheet) -> bool:
    """S26."""
    return one.rank == other.rank or (bool(one.village) and fold(one.village) == fold(other.village))


def _check_known_jutsu(sheet: ShinobiSheet, options: ShinobiOptions) -> None:
    if not sheet.known_jutsu:
        return
    shared, seen = options.named_jutsu, {fold(each.name) for each in sheet.jutsu}
    for name in sheet.known_jutsu:
        where = f"Fighter {quoted(sheet.name)}, known_jutsu: {quoted(name)}"
        if fold(name) not in shared:
            advice = did_you_mean(name, [each.name for each in shared.values()])
            raise SetupError(f"{where} is in neither the house rules nor the starter library.{advice}")
        if fold(name) in seen:
            raise SetupError(f"{where} is on the sheet twice.")
        seen.add(fold(name))
