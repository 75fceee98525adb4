"""The conditions and spells as players read them, made from the data that the rules read."""

from importlib.resources import files

from dicefight.core.rules.sheet_sources import Browsing, Facet
from dicefight.core.text.markdown import table
from dicefight.rulebooks.nwn.conditions import CONDITIONS
from dicefight.rulebooks.nwn.magic.spells import EPIC_CIRCLE, Spell, catalogue_names, find_spell


def _catalogue() -> list[Spell]:
    return list(filter(None, map(find_spell, catalogue_names())))


def _columns(spell: Spell) -> tuple[str, str, str, str]:
    """Words a spell's circles, range, rolls and effect."""
    effect = [spell.summary, ", ".join(spell.kinds), spell.opposite and f"opposes {spell.opposite}"]
    return (
        ", ".join(f"{name} {circle}" for name, circle in spell.circle.items()).replace("any 10", "epic"),
        f"{spell.range} ft" if isinstance(spell.range, int) else spell.range,
        spell.rolls,
        "; ".join(filter(None, effect)),
    )


def appendix() -> str:
    conditions = [(name, condition.meaning) for name, condition in CONDITIONS.items()]
    spells = [(each.name, *_columns(each)) for each in _catalogue()]
    licence = files(__package__).joinpath("catalogue/OGL.txt").read_text(encoding="utf-8")
    return (
        f"## Conditions\n\n{table(('condition', 'effect'), conditions)}\n\n"
        f"## Spell catalogue\n\n{table(('spell', 'circle', 'range', 'roll', 'effect'), spells)}\n\n"
        f"## Licence of the catalogue\n\n{licence}"
    )


SPELL_BROWSING = Browsing(
    "spells",
    lambda spell: reversed(_columns(spell)),
    [
        Facet("class", read=lambda spell: spell.circles),
        Facet("circle", [str(each) for each in range(EPIC_CIRCLE + 1)], lambda spell: spell.circle.values()),
        Facet("save"),
    ],
    _catalogue,
)
