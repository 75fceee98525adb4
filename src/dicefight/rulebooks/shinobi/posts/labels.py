"""What the label of a jutsu's line stands for."""

import re
from functools import lru_cache

from dicefight.core.rules.sheets import key_of
from dicefight.core.text.words import fold, nearest
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from dicefight.rulebooks.shinobi.posts.sheets import nearest_rank, usual_rank

EFFECT, STEP, RULES, PROSE, DESCRIPTION = "effect", "step", "rules", "prose", "description"
HOLD_EFFECTS = (EFFECT, STEP, RULES)

_WORDINGS = {
    "name": "name, title, ability, ability name, technique, jutsu, tool, tool name, item, english name",
    "type": "type, kind, class, classification, category",
    "rank": "rank",
    "cp": "cost, cp, cp cost, chakra, chakra cost, cost cp",
    "element": "element, nature, elemental affinity, affinity, chakra nature",
    EFFECT: "effect, pvp, pvp effect, pvp description, pvp use, df, df effect, dicefight, dice fight, dicefight effect,"
    " mechanics, combat effect, battle effect, thrown damage",
    RULES: "special, special note, special rule, weapon damage, drawback, restriction, limitation, weakness",
    DESCRIPTION: "description, desc",
    PROSE: "rp, rp description, rp desc, rp effect, roleplay description, appearance, flavour, flavor, lore, hand seal,"
    " hand sign, teaching, learning, teaching learning, requirement, prerequisite, creator",
}
_ROLES = {wording.strip(): role for role, wordings in _WORDINGS.items() for wording in wordings.split(",")}
_LEVEL = re.compile(r"(?:lvl|lv|level)s?\.? ?([0-9]{1,3})(?: ?[-–] ?[0-9]{1,3}| ?\+)?", re.IGNORECASE)


@lru_cache(maxsize=2_000)
def role_of(label: str) -> str:
    """One of the roles above, or a key of a jutsu, or nothing."""
    words = " ".join(re.findall(r"[^\W_]+", fold(label[:60]).replace("(s)", "")))
    bare = re.sub(r"^(?:jutsu|technique) | of (?:the )?(?:jutsu|technique)$", "", words)
    for each in (words, bare, bare.removesuffix("s")):
        if role := _ROLES.get(each) or Jutsu.spellings().get(key_of(each)):
            return role
    if step_of(label) is not None:
        return STEP
    return next((_ROLES[each] for each in nearest(bare, _ROLES, cutoff=0.87) if len(bare) > 5), "")


def step_of(label: str) -> dict[str, str | int] | None:
    """The rank or level from which a line holds, as a clause has it."""
    if level := _LEVEL.fullmatch(label.strip()):
        return {"level": max(1, int(level[1]))}
    if fold(label) in ("universal", "all ranks", "passive"):
        return {}
    rank = usual_rank(label) or nearest_rank(label, cutoff=0.83)
    return {"rank": rank} if rank else None
