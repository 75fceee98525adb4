"""The tables on the players' page, made from the data that the rules read."""

from dicefight.core.text.markdown import table
from dicefight.core.text.words import signed
from dicefight.rulebooks.shinobi.jutsu import Jutsu, library
from dicefight.rulebooks.shinobi.numbers import label
from dicefight.rulebooks.shinobi.ranks import RANKS

_FLAGS = ("stun_holds", "keeps_turn", "can_crit", "no_base", "keeps_stun", "while_stunned", "on_ally")


def _details(jutsu: Jutsu) -> str:
    roll = [f"rolls {label(jutsu.stat)}" if jutsu.stat else "", f"{signed(jutsu.bonus)} to roll" if jutsu.bonus else ""]
    flags = [flag for flag in _FLAGS if getattr(jutsu, flag)]
    return "; ".join(filter(None, [jutsu.element, *roll, *jutsu.summary, *flags, jutsu.note]))


def appendix() -> str:
    ranks = [(name, rank.taijutsu, rank.critical) for name, rank in RANKS.items()]
    jutsu = [(each.name, each.type, each.use, str(each.cp), _details(each)) for each in library().values()]
    return (
        f"## Dice by rank\n\n{table(('rank', 'taijutsu base (S11)', 'a safe critical adds (S26)'), ranks)}\n\n"
        "## The starter library\n\nThese are examples, written for dicefight. They are not N:RE's own.\n\n"
        f"{table(('jutsu', 'type', 'use', 'CP', 'details'), jutsu)}"
    )
