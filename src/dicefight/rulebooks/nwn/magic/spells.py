"""A spell as data, and the catalogue."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from dicefight.core.dice.notation import Notation, notation
from dicefight.core.rules.rulebook import packaged
from dicefight.core.rules.sheets import Form, Items, Tallies, Term, Text, Whole, among, spelt
from dicefight.core.text.words import counted, did_you_mean, fold, listed
from dicefight.rulebooks.nwn.checks import SAVES, Save
from dicefight.rulebooks.nwn.conditions import BONUSES, CONDITIONS, worded

_RULEBOOK = "dicefight.rulebooks.nwn"
REACH = 5
EPIC_CIRCLE = 10
_RANGES = ("personal", "touch", "close", "medium", "long")
_ROUNDS_IN = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}
_DURATION = re.compile(r"(\S+) (round|minute|hour|day)s?(/level)?")
_GROWTH = re.compile(r"1 per ([1-9][0-9]?) levels?(?: past ([0-9]{1,2}))?, to ([0-9]{1,2})")
_NUMERALS = dict(zip("123456789", ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"), strict=True))


def _range(value: object) -> str | int:
    written = fold(str(value))
    if feet := re.fullmatch(r"([0-9]{1,5}) ?(ft\.?|feet)?", written):
        return int(feet[1])
    if written not in _RANGES:
        raise ValueError(f"it must be {', '.join(_RANGES)}, or a number of feet.{did_you_mean(written, _RANGES)}")
    return written


def _duration(text: str) -> str:
    if text:
        if not (parts := _DURATION.fullmatch(text.lower())):
            raise ValueError("write it like 3 rounds, 1d4 rounds or 1 minute/level")
        notation(parts[1])
    return text.lower()


def _growth(text: str) -> str:
    if text and not _GROWTH.fullmatch(text.lower()):
        raise ValueError("write it like: 1 per 3 levels past 3, to 5")
    return text.lower()


def _creature(name: str) -> str:
    if name and not re.fullmatch(r"[^\W\d_][\w '’-]*", name):
        raise ValueError("a creature's name is made of letters")
    return name


def _circles(value: object) -> object:
    return {"any": value} if isinstance(value, int) or str(value).strip().isdigit() else value


def _spell_name(name: str) -> str:
    if not fold(name) or re.search("[|,;]", name):
        raise ValueError("a spell's name needs a letter, and cannot hold | , or ;")
    return name.lower().replace("’", "'")


@lru_cache(maxsize=4096)
def spell_key(name: str) -> str:
    """Gives a key that is equal for `Bulls Strength` and `bull's strength`, or `hold person, mass` and `mass hold
    person`.
    """
    words = [_NUMERALS.get(word, word) for word in fold(name).replace("'", "").split()]
    return " ".join(words[-1:] + words[:-1] if words[-1:] in (["mass"], ["greater"], ["lesser"]) else words)


def with_digits(name: str) -> str:
    """Writes `summon creature iii` as `summon creature 3`."""
    digits = {numeral: digit for digit, numeral in _NUMERALS.items()}
    return " ".join(digits.get(word, word) for word in name.split())


class OwnSpell(Form):
    """All that the referee needs to take any spell through N13 to N16 and its save."""

    wordings: ClassVar[Mapping[str, str]] = {
        "circle": "level, spell level",
        "save": "saving throw",
        "note": "notes, effect, description",
    }

    name: Annotated[Text, AfterValidator(_spell_name)]
    circle: Annotated[
        Tallies[Annotated[Whole, Field(ge=0, le=EPIC_CIRCLE)]], BeforeValidator(_circles), Field(min_length=1)
    ] = Field(description="A number, or by class: wizard 3, druid 4.")
    range: Annotated[str | int, PlainValidator(_range, json_schema_input_type=str | int)] = Field(
        examples=list(_RANGES), description="A word, or feet."
    )
    save: Annotated[Literal["none", Save], spelt("none", *SAVES, also={"fort": "fortitude", "ref": "reflex"})] = "none"
    attack: Annotated[Literal["none", "melee", "ranged"], spelt("none", "melee", "ranged")] = Field(
        "none", description="A touch or a ray, which the target defends against."
    )
    area: bool = False
    helpful: bool = Field(False, description="With no target, it is on the caster.")
    note: Text = Field("", description="What it does, for the referee to apply.")


class Spell(OwnSpell):
    wordings: ClassVar[Mapping[str, str]] = {**OwnSpell.wordings, "lasts": "duration"}
    added_later: ClassVar[Mapping[str, Any]] = {
        "only": [],
        "raises": False,
        "grows": "",
        "absorbs": 0,
        "strikes_back": False,
        "dismisses": False,
        "summons": "",
        "stops_time": False,
        "ignores_resistance": False,
        "same_as": "",
    }

    kinds: Items[Term] = Field((), description="What wards know it by, such as fire or mind.")
    only: Items[Term] = Field((), description="The races that it works on, such as undead. Blank for all.")
    hits: Whole = Field(0, ge=0, le=100)
    cures: Whole = Field(0, ge=0, le=100)
    kills: bool = False
    raises: bool = Field(False, description="It brings back the dead.")
    within: Whole = Field(0, ge=0, description="It works only on someone within this many hits of falling.")
    condition: Annotated[str, among(*CONDITIONS, "")] = Field("", examples=list(CONDITIONS))
    bonuses: Annotated[Tallies[Whole], among(*BONUSES)] = Field({}, description="Such as: attack 1, saves -2.")
    grows: Annotated[Text, AfterValidator(_growth)] = Field("", description="Such as: 1 per 3 levels past 3, to 5.")
    wards: Items[Term] = Field((), description="Kinds that it stops, or melee, missile, ray or spell.")
    up_to: Whole = Field(9, ge=0, le=9, description="The highest circle that the ward stops.")
    uses: Whole = Field(0, ge=0, description="How often the ward, or else the bonus, works. 0 is always.")
    absorbs: Whole = Field(0, ge=0, description="The circles of spells that use the ward up. 0 is no limit.")
    strikes_back: bool = Field(False, description="The first to hit its bearer in melee takes a hit.")
    fragile: bool = Field(False, description="It ends when its bearer attacks.")
    lasts: Annotated[Text, AfterValidator(_duration)] = Field("", description="Such as 1 round/level.")
    lifts: Annotated[Items[str], among(*CONDITIONS)] = ()
    dispels: bool = False
    dismisses: bool = Field(False, description="It sends a summon away.")
    summons: Annotated[str, Field(max_length=40), AfterValidator(_creature)] = Field(
        "", description="The creature that it brings."
    )
    stops_time: bool = False
    ignores_resistance: bool = False
    opposite: Text = ""
    same_as: Text = Field("", description="The spell that it counts as, for counters and stacking.")

    @model_validator(mode="after")
    def _sound(self) -> Self:
        if self.condition in ("favour", "shielded"):
            raise ValueError(f"{self.condition} comes only from its feat. Give the spell bonuses instead")
        return self

    @cached_property
    def identity(self) -> str:
        """A key that is equal for the game's name of a spell and the SRD's."""
        return spell_key(self.same_as or self.name)

    @cached_property
    def benign(self) -> bool:
        return bool(self.helpful or self.cures or self.raises or self.summons or self.stops_time)

    @property
    def lingers(self) -> bool:
        return bool(self.condition or self.bonuses or self.wards or self.strikes_back)

    @property
    def has_effect(self) -> bool:
        wounds = self.hits or self.cures or self.kills or self.raises
        others = self.lifts or self.dispels or self.dismisses or self.summons or self.stops_time
        return bool(self.lingers or wounds or others)

    @cached_property
    def circles(self) -> Mapping[str, int]:
        """Its circle by class. A sorcerer casts from the wizard's list."""
        return {"sorcerer": self.circle["wizard"], **self.circle} if "wizard" in self.circle else self.circle

    def circle_for(self, classes: Iterable[str]) -> int:
        """The lowest among the caster's classes, else the wizard's, else the lowest on any list."""
        circles = self.circles
        own = [circles[each] for each in classes if each in circles]
        return min(own) if own else circles.get("wizard", min(circles.values()))

    def bonuses_at(self, level: int) -> dict[str, int]:
        """Its bonuses from a caster of that level. A penalty grows as a bonus does, away from zero."""
        if not (growth := _GROWTH.fullmatch(self.grows)):
            return dict(self.bonuses)
        gained, most = max(0, level - int(growth[2] or 0)) // int(growth[1]), int(growth[3])
        return {
            key: min(amount + gained, most) if amount > 0 else max(amount - gained, -most)
            for key, amount in self.bonuses.items()
        }

    def feet(self, level: int) -> int:
        if isinstance(self.range, int):
            return self.range
        by_level = {"close": 25 + 5 * (level // 2), "medium": 100 + 10 * level, "long": 400 + 40 * level}
        return {"personal": 0, "touch": REACH, **by_level}[self.range]

    def duration(self, level: int) -> tuple[Notation, int] | None:
        """What to roll, and the rounds in each point of it. None if the spell lasts for the whole fight."""
        if not (parts := _DURATION.fullmatch(self.lasts)):
            return None
        return notation(parts[1]), _ROUNDS_IN[parts[2]] * (level if parts[3] else 1)

    @property
    def rolls(self) -> str:
        parts = ([f"{self.attack} touch"] if self.attack != "none" else []) + (
            [self.save.title()] if self.save != "none" else []
        )
        return ", ".join(parts + (["area"] if self.area else []))

    @property
    def summary(self) -> str:
        said = [
            self.hits and counted(self.hits, "hit"),
            self.kills and "death",
            self.raises and "raises the dead",
            self.cures and f"cures {'every hit' if self.cures == 100 else counted(self.cures, 'hit')}",
            self.dispels and "dispels",
            self.dismisses and "dismisses a summon",
            self.summons and f"summons: {self.summons}",
            self.stops_time and "freezes everyone else",
            self.lifts and f"lifts {listed(self.lifts)}",
            self.condition,
            *worded(self.bonuses),
            self.grows and f"growing by {self.grows}",
            self.strikes_back and "strikes back once",
            self.wards and f"wards off {listed(self.wards)}",
            self.up_to < 9 and f"up to circle {self.up_to}",
            self.uses and counted(self.uses, "use"),
            self.absorbs and f"for {counted(self.absorbs, 'circle')} in all",
            self.only and f"{listed(self.only, 'or')} only",
            self.within and f"within {counted(self.within, 'hit')} of falling",
            self.lasts,
            self.fragile and "until they attack",
            not self.has_effect and "for a ruling",
            self.note,
        ]
        return ", ".join(str(each) for each in said if each)


@cache
def _written() -> Mapping[str, dict[str, Any]]:
    spells = packaged(_RULEBOOK, "catalogue/srd.toml") | packaged(_RULEBOOK, "catalogue/game.toml")
    return {
        spell_key(name): {**spells.get(spell.get("same_as"), {}), **spell, "name": name}
        for name, spell in spells.items()
    }


@cache
def _from_catalogue(key: str) -> Spell:
    return Spell.model_validate(_written()[key])


def catalogue_names() -> list[str]:
    return sorted(spell["name"] for spell in _written().values())


def in_catalogue(name: str) -> bool:
    return spell_key(name) in _written()


def find_spell(name: str, further: Iterable[OwnSpell] = ()) -> Spell | None:
    """The first of `further` with that name, or else the catalogue's."""
    key = spell_key(name)
    for spell in further:
        if spell_key(spell.name) == key:
            return spell if isinstance(spell, Spell) else Spell.model_construct(**dict(spell))
    return _from_catalogue(key) if key in _written() else None
