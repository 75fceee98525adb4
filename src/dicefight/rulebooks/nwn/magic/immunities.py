"""What a sheet's immunities stand for, in the words that spells and conditions go by."""

import re
from collections.abc import Iterable

from dicefight.rulebooks.nwn.conditions import CONDITIONS
from dicefight.rulebooks.nwn.magic.spells import find_spell

KINDS = (
    "acid",
    "binding",
    "cold",
    "death",
    "disease",
    "electricity",
    "fear",
    "fire",
    "mind",
    "negative",
    "poison",
    "sonic",
)
_OTHER_NAMES = {
    "blindness": ("blinded",),
    "charm": ("charmed",),
    "confusion": ("confused",),
    "daze": ("dazed",),
    "deafness": ("deafened",),
    "disarm": ("disarmed",),
    "domination": ("dominated",),
    "electrical": ("electricity",),
    "entangle": ("entangled",),
    "knockdown": ("prone",),
    "level drain": ("negative",),
    "lightning": ("electricity",),
    "magic": ("spell",),
    "paralysis": ("paralysed", "held"),
    "petrification": ("petrified",),
    "sleep": ("asleep",),
    "slow": ("slowed",),
    "spell": ("spell",),
    "spells": ("spell",),
    "stun": ("stunned",),
}


def meanings(immunity: str) -> tuple[str, ...]:
    """The kinds, conditions or spell that a folded immunity names. Nothing, if the rules have none of that name."""
    word = re.sub(r"( (affecting|damage|effects?|energy|magic|spells?))+$", "", immunity)
    if word in KINDS or word in CONDITIONS:
        return (word,)
    if word in _OTHER_NAMES:
        return _OTHER_NAMES[word]
    return (spell.identity,) if (spell := find_spell(immunity)) else ()


def immune_to(immunities: Iterable[str]) -> frozenset[str]:
    """Gives all the words that these immunities stand for.

    A word that the rules do not know is kept, since a house rule's spell may have it as a kind.
    """
    return frozenset(word for each in immunities for word in meanings(each) or (each,))
