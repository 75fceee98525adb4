"""R2, R3: the feats that the rules know, under all of the game's names for them."""

import re

FEATS = (
    "weapon finesse", "zen archery", "divine favour", "divine shield", "extra smiting", "epic dodge", "slippery mind",
    "defensive roll", "knockdown", "disarm", "sap", "stunning fist", "lay on hands", "extend spell", "still spell",
    "silent spell", "spell penetration", "greater spell penetration", "epic spell penetration",
)  # fmt: skip
# What each adds to a roll against spell resistance. Only the best counts.
PENETRATION = {"spell penetration": 2, "greater spell penetration": 4, "epic spell penetration": 6}
_OTHER_NAMES = {"divine might": "divine favour", "silence spell": "silent spell", "kd": "knockdown", "ikd": "knockdown"}
_DRESSED = re.compile(r"(?:improved |imp\.? )?(.*?)(?: [ivx]{1,4})?(?: ?[(\[:].*)?")


def standard_feat(written: str) -> str:
    """The feat that a folded name counts as: `improved knockdown` is `knockdown`. Any other stays as it is."""
    parts = _DRESSED.fullmatch(written)
    assert parts  # every part of the pattern is optional
    feat = _OTHER_NAMES.get(parts[1], parts[1])
    return feat if feat in FEATS else written


def epic_spell(feat: str) -> str:
    """The spell that a feat such as `epic spell: hellball` gives, or nothing."""
    parts = re.fullmatch(r"epic spell ?[:(] ?(.+?)\)?", feat)
    return parts[1] if parts else ""
