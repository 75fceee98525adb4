"""Metamagic, as it is written beside a spell's name."""

import re
from collections.abc import Iterable

from dicefight.rulebooks.nwn.magic.spells import OwnSpell, Spell, find_spell

# Each with its feat. Any of them takes a slot one circle higher.
METAMAGIC = {"extended": "extend spell", "silent": "silent spell", "still": "still spell"}
# These change only dice of damage, or the number of actions, and the rules have neither.
IDLE = ("empowered", "maximised", "quickened")
_STEMS = {
    "extend": "extended",
    "silen": "silent",
    "still": "still",
    "empower": "empowered",
    "maximi": "maximised",
    "quicken": "quickened",
}
_WORD = rf"(?P<stem>{'|'.join(_STEMS)})[a-z]{{0,3}}"
_WAYS = re.compile(rf"{_WORD} (?P<name>.+)"), re.compile(rf"(?P<name>.+?) [(\[]?{_WORD}[)\]]?")


def find_casting(written: str, further: Iterable[OwnSpell] = ()) -> tuple[Spell, str] | None:
    """The spell and any metamagic in `haste`, `extended haste` or `haste (extended)`."""
    if spell := find_spell(written, further):
        return spell, ""
    for way in _WAYS:
        if (parts := way.fullmatch(written.lower())) and (spell := find_spell(parts["name"], further)):
            return spell, _STEMS[parts["stem"]]
    return None


def label(spell: Spell, metamagic: str) -> str:
    """What a prepared casting is called in a fight."""
    return f"{metamagic} {spell.name}" if metamagic in METAMAGIC else spell.name
