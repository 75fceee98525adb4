"""S35 to S37: what a sheet's rank, weapon and stats come to under the house rules' charts."""

from dataclasses import dataclass

from dicefight.core.errors import SetupError
from dicefight.core.text.words import did_you_mean, fold, listed, quoted
from dicefight.rulebooks.shinobi.charts import SIZES, weapon_cell
from dicefight.rulebooks.shinobi.ranks import RANKS
from dicefight.rulebooks.shinobi.sheet import ShinobiOptions, ShinobiSheet


@dataclass(frozen=True, slots=True)
class Training:
    rank: str  # the usual rank that the fighter's counts as
    taijutsu: str
    critical: str
    weapon_dice: tuple[str, ...]  # for each hand
    weapon_penalty: int


def training(sheet: ShinobiSheet, options: ShinobiOptions) -> Training:
    """Looks the sheet up in the charts, or raises a SetupError that says what they lack."""
    own = next((each for each in options.ranks if fold(each.name) == fold(sheet.rank)), None)
    dice = own or RANKS.get(sheet.rank)
    if not dice:
        known = list(dict.fromkeys([*RANKS, *(each.name for each in options.ranks)]))
        advice = did_you_mean(sheet.rank, known) or " A server's own rank goes in the house rules."
        raise _problem(sheet, f"rank is {quoted(sheet.rank)}: it must be {listed(known, 'or')}.{advice}")
    rank = own.counts_as if own and sheet.rank not in RANKS else sheet.rank
    if sheet.weapon_damage or not sheet.weapon:
        weapon = (sheet.weapon_damage,) if sheet.weapon_damage else ()
        return Training(rank, dice.taijutsu, dice.critical, weapon, sheet.weapon_penalty)
    cells = [weapon_cell(each) for each in _cells(sheet, options, rank)]
    hands = tuple(each for each, _ in cells)
    return Training(rank, dice.taijutsu, dice.critical, hands, cells[-1][1] + sheet.weapon_penalty)


def _cells(sheet: ShinobiSheet, options: ShinobiOptions, rank: str) -> list[str]:
    """The chart's cell for each hand. A rank with no row has that of the next one down."""
    where = f"weapon is {quoted(sheet.weapon)}"
    sizes = {name: size for size in SIZES for name in (size, *getattr(options, f"{size}_weapons"))}
    rows = {fold(each.name): each for each in options.weapon_chart}
    downwards = [fold(sheet.rank), *reversed(list(RANKS)[: list(RANKS).index(rank) + 1])]
    if not (row := next((rows[each] for each in downwards if each in rows), None)):
        advice = "Pick house rules with a weapon chart, or give weapon_damage."
        raise _problem(sheet, f"{where}: the house rules have no weapon dice for a {sheet.rank}. {advice}")
    if not (size := sizes.get(fold(sheet.weapon)) or sizes.get(fold(sheet.weapon).removesuffix("s"))):
        advice = did_you_mean(sheet.weapon, sizes) or " Say small, medium or large."
        raise _problem(sheet, f"{where}: the weapon chart does not have it.{advice}")
    if size == "large" and sheet.strength < options.large_needs_str and options.large_needs_str:
        raise _problem(sheet, f"{where}: a large weapon needs STR {options.large_needs_str}.")
    cells = [getattr(row, size), *([getattr(row, f"{size}_two")] if sheet.two_weapons else [])]
    if not all(cells):
        held = f"two {size} weapons" if cells[0] else f"a {size} weapon"
        raise _problem(sheet, f"{where}: the weapon chart has no dice for {held}.")
    return cells


def _problem(sheet: ShinobiSheet, words: str) -> SetupError:
    return SetupError(f"Fighter {quoted(sheet.name)}, {words}")


def stat_damage(options: ShinobiOptions, stat: str, modifier: int) -> str:
    """S37: the dice that an attack gains for rolling this stat at this modifier."""
    reached = [each for each in options.stat_damage if each.stat == stat and each.least <= modifier]
    return max(reached, key=lambda each: each.least).damage if reached else ""
