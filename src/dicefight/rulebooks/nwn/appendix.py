"""The tables of conditions and spells on the players' page, made from the data that the rules read."""

from importlib.resources import files

from dicefight.core.markdown import table
from dicefight.rulebooks.nwn.conditions import CONDITIONS
from dicefight.rulebooks.nwn.spells import catalogue_names, find_spell


def appendix() -> str:
    conditions = [(name, condition.meaning) for name, condition in CONDITIONS.items()]
    spells = [
        (
            spell.name,
            ", ".join(f"{name} {circle}" for name, circle in spell.circle.items()),
            f"{spell.range} ft" if isinstance(spell.range, int) else spell.range,
            spell.rolls,
            "; ".join(
                filter(None, [spell.summary, ", ".join(spell.kinds), spell.opposite and f"opposes {spell.opposite}"])
            ),
        )
        for spell in filter(None, map(find_spell, catalogue_names()))
    ]
    licence = files(__package__).joinpath("catalogue/OGL.txt").read_text(encoding="utf-8")
    return (
        f"## Conditions\n\n{table(('condition', 'effect'), conditions)}\n\n"
        f"## Spell catalogue\n\n{table(('spell', 'circle', 'range', 'roll', 'effect'), spells)}\n\n"
        f"## The catalogue's licence\n\n{licence}"
    )
