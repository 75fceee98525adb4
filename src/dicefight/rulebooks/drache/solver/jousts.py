"""A joust's odds while both are in the saddle. Whoever unseats the other has won, since they need not fight on."""

from collections import Counter
from functools import cache
from itertools import product

from dicefight.rulebooks.drache.scoring import score_pass, unseats
from dicefight.rulebooks.drache.solver.exchanges import FACES

Pair = tuple[int, int]


@cache
def _passes(lances: Pair) -> dict[Pair, float]:
    """The chance of each scorer and their die. A lance of 0 is not rolled yet."""
    pairs = list(product(*([lance] if lance else FACES for lance in lances)))
    scored = Counter((rider, dice[rider]) for dice in pairs if (rider := score_pass(*dice)) is not None)
    if not any(lances):
        return {key: count / scored.total() for key, count in scored.items()}
    tied = 1 - scored.total() / len(pairs)
    return {key: scored[key] / len(pairs) + tied * again for key, again in _passes((0, 0)).items()}


@cache
def in_the_saddle(points: Pair, unseat_hits: int, lances: Pair = (0, 0)) -> tuple[float, float]:
    """The first rider's chance, and how many decided passes are left on average."""
    chance, passes = 0.0, 1.0
    for (rider, die), share in _passes(lances).items():
        after = points[0] + (rider == 0), points[1] + rider
        wins, more = (rider == 0, 0) if unseats(after[rider], die, unseat_hits) else in_the_saddle(after, unseat_hits)
        chance, passes = chance + share * wins, passes + share * more
    return chance, passes
