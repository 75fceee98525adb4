"""Holding what a pasted roll claims against the sheet."""

import re
from collections.abc import Sequence

from dicefight.core.dice.faces import Claim
from dicefight.core.story.events import Differed, Modifier
from dicefight.core.text.words import fold

_ABILITIES = {
    each: each[:3] for each in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
}


def _is_of_kind(kind: str, label: str) -> bool:
    said = re.sub(r" (skill check|check|save|saving throw)$", "", fold(kind))
    return not kind or fold(label) in (
        said,
        _ABILITIES.get(said),
        ("initiative" if said == "dexterity" else "") or None,
    )


def is_an_ability_check(kind: str) -> bool:
    return fold(kind).partition(" ")[0] in _ABILITIES


def weighed(
    who: str, claim: Claim, modifiers: Sequence[Modifier], pasted_counts: bool
) -> tuple[list[Modifier], Differed | None]:
    """The modifiers that count, and a warning if one is due. The first modifier is the sheet's own."""
    covered = len(modifiers) if claim.whole else 1  # the game knows nothing of bonuses that were won here
    own, label = sum(amount for _, amount in modifiers[:covered]), modifiers[0][0] if modifiers else ""
    kind = "" if _is_of_kind(claim.kind, label) else claim.kind
    if claim.modifier == own:
        return list(modifiers), Differed(who, kind, label, own, own, False) if kind else None
    counting = [("as pasted", claim.modifier), *modifiers[covered:]] if pasted_counts else list(modifiers)
    return counting, Differed(who, kind, label, claim.modifier, own, pasted_counts)
