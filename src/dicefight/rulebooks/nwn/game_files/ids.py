"""What the numbers in the game's files stand for."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from pydantic import TypeAdapter

from dicefight.core.rules.rulebook import packaged
from dicefight.core.text.words import counted, listed
from dicefight.rulebooks.nwn.checks import Ability, Save

SIZES = ("tiny", "small", "medium", "large", "huge")  # the game numbers them from 1
LAST_STOCK_FEAT = 1115


@dataclass(frozen=True)
class CharacterClass:
    name: str
    good_saves: tuple[Save, ...] = ()


@dataclass(frozen=True)
class Race:
    name: str
    size: str = ""
    scores: dict[Ability, int] = field(default_factory=dict)


@dataclass(frozen=True)
class HeldItem:
    name: str
    kind: Literal["melee", "ranged", "shield"]
    stem: str
    size: str = "medium"


@dataclass(frozen=True)
class Feat:
    name: str
    adds: dict[str, int] = field(default_factory=dict)  # to initiative, a skill, a save or all `saves`
    immunity: str = ""


@dataclass(frozen=True)
class Ids:
    classes: dict[int, CharacterClass]
    races: dict[int, Race]
    disciple_gains: dict[int, dict[Ability, int]]
    items: dict[int, HeldItem]
    feats: dict[int, Feat]
    spells: dict[int, str]


@cache
def ids() -> Ids:
    return TypeAdapter(Ids).validate_python(packaged(__package__, "ids.toml"))


def numbers(found: list[int], most: int = 20) -> str:
    """The game's numbers for some things, in a note."""
    more = [counted(len(found) - most, "other")] if len(found) > most else []
    return f"{'number' if len(found) == 1 else 'numbers'} {listed([*map(str, found[:most]), *more])}"
