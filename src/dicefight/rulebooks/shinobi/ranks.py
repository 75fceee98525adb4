"""The ranks, and the dice that go with each."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Rank:
    taijutsu: str  # S11: base damage
    critical: str  # S26: what a critical adds in a safe spar


RANKS: Mapping[str, Rank] = {
    "academy student": Rank("1", "1"),
    "genin": Rank("1d4-1 (min 1)", "1d4"),
    "advanced genin": Rank("1d4-1 (min 1)", "1d4+1"),
    "chuunin": Rank("1d4", "1d6"),
    "advanced chuunin": Rank("1d4", "1d6+1"),
    "special jounin": Rank("1d6", "1d8"),
    "jounin": Rank("1d8", "2d4"),
}
_SPELLINGS = {"chuunin": ("chunin", "chūnin"), "jounin": ("jonin", "jōnin")}
OTHER_SPELLINGS = {
    rank.replace(word, other): rank
    for rank in RANKS
    for word, others in _SPELLINGS.items()
    for other in others
    if word in rank
}
