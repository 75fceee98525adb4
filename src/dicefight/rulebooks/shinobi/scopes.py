"""S29: which techniques and answers something applies to.

A technique in use has traits, such as `ninjutsu`, `fire`, `melee`, `rank b` and `block`. A scope lists traits. It fits
when any plain one is there, and none that is written with `not`.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache

from dicefight.core.rules.sheets import Items, Term
from dicefight.core.text.words import listed

Scope = Items[Term]


def fits(scope: Sequence[str], traits: Collection[str]) -> bool:
    if not scope:
        return True
    wanted, unwanted = _parts(tuple(scope))
    return unwanted.isdisjoint(traits) and not (wanted and wanted.isdisjoint(traits))


@lru_cache(maxsize=1024)
def _parts(scope: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    unwanted = {each for each in scope if each.startswith("not ")}
    return frozenset(scope) - unwanted, frozenset(each.removeprefix("not ") for each in unwanted)


def in_words(scope: Sequence[str]) -> str:
    wanted = listed([each for each in scope if not each.startswith("not ")], "or")
    unwanted = listed([each.removeprefix("not ") for each in scope if each.startswith("not ")], "or")
    if not unwanted:
        return wanted
    return f"{wanted} but not {unwanted}" if wanted else f"anything but {unwanted}"
