"""The conditions and spells as players read them, made from the data that the rules read."""

from functools import cache
from importlib.resources import files

from dicefight.core.rules.sheet_sources import CatalogueEntry
from dicefight.core.text.markdown import table
from dicefight.rulebooks.nwn.conditions import CONDITIONS
from dicefight.rulebooks.nwn.magic.spells import catalogue_names, find_spell


def _spell_rows() -> list[tuple[str, str, str, str, str]]:
    return [
        (
            spell.name,
            ", ".join(f"{name} {circle}" for name, circle in spell.circle.items()).replace("any 10", "epic"),
            f"{spell.range} ft" if isinstance(spell.range, int) else spell.range,
            spell.rolls,
            "; ".join(
                filter(None, [spell.summary, ", ".join(spell.kinds), spell.opposite and f"opposes {spell.opposite}"])
            ),
        )
        for spell in filter(None, map(find_spell, catalogue_names()))
    ]


def appendix() -> str:
    conditions = [(name, condition.meaning) for name, condition in CONDITIONS.items()]
    licence = files(__package__).joinpath("catalogue/OGL.txt").read_text(encoding="utf-8")
    return (
        f"## Conditions\n\n{table(('condition', 'effect'), conditions)}\n\n"
        f"## Spell catalogue\n\n{table(('spell', 'circle', 'range', 'roll', 'effect'), _spell_rows())}\n\n"
        f"## Licence of the catalogue\n\n{licence}"
    )


@cache
def catalogue_entries() -> list[CatalogueEntry]:
    return [
        CatalogueEntry(name, " · ".join(filter(None, [effect, rolls, reach, circles])))
        for name, circles, reach, rolls, effect in _spell_rows()
    ]
