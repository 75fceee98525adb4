"""A shinobi's sheet, and the fight's options."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidatorFunctionWrapHandler, WrapValidator

from dicefight.core.rules.sheets import (
    Form,
    Items,
    Sheet,
    Tallies,
    Term,
    Text,
    Whole,
    among,
    common,
    key_of,
    spelt,
    split_items,
)
from dicefight.core.text.words import fold, quoted
from dicefight.rulebooks.shinobi.charts import RankRow, StatDamageRow, WeaponRow
from dicefight.rulebooks.shinobi.jutsu import LIBRARY, Jutsu, distinct, library
from dicefight.rulebooks.shinobi.numbers import GRANTABLE, SKILLS, TYPES, Bonus, Dice, Points
from dicefight.rulebooks.shinobi.ranks import RANKS, RankName


def _for_every_type(value: object, read: ValidatorFunctionWrapHandler) -> Any:
    """Reads a bare number as the bonus of all four types."""
    bare = not isinstance(value, dict) and not re.search(r"[^\W\d]", value if isinstance(value, str) else "")
    return dict.fromkeys(TYPES, read({TYPES[0]: value})[TYPES[0]]) if bare and value != "" else read(value)


def _pair(value: object) -> object:
    pair = re.split(r"\s*/\s*" if "/" in value else r"\s+", value.strip()) if isinstance(value, str) else value
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise ValueError("it must be two elements or types, the counter's and then the attack's, such as fire / water")
    return pair


def _spar(value: object) -> object:
    return "no" if value is False else value  # YAML reads a bare `no` as false


def _stat(key: str) -> Any:
    return Field(0, alias=key, json_schema_extra=common(label=key.upper()))


Pair = Annotated[tuple[Term, Term], BeforeValidator(_pair)]
JutsuList = Annotated[Items[Jutsu], AfterValidator(distinct)]
_ROWS: dict[str, Any] = {"library": LIBRARY}


class ShinobiSheet(Sheet):
    wordings: ClassVar[Mapping[str, str]] = {
        "hp": "hit points, health, health points, max hp, health pool, hp pool, total hp",
        "cp": "chakra, chakra points, max cp, chakra pool, cp pool, total cp",
        "rank": "ninja rank, shinobi rank",
        "village": "hidden village, home village, country village, village country",
        "atk": "attack",
        "dr": "damage reduction, damage resistance",
        "crit": "critical, crit range",
        "weapon_damage": "weapon dice",
        "level": "lvl",
        "initiative": "init, initiative bonus",
        "two_weapons": "dual wield",
    }
    added_later: ClassVar[Mapping[str, Any]] = {
        **dict.fromkeys(("level", "initiative"), 0),
        **dict.fromkeys(("clan", "weapon"), ""),
        "two_weapons": False,
        "skills": {},
    }
    by_name: ClassVar[Mapping[str, str]] = {"jutsu": "known_jutsu"}

    rank: RankName = Field(examples=[*RANKS])
    hp: Points = Field(ge=1, json_schema_extra={"label": "HP"})
    cp: Points = Field(0, json_schema_extra=common(label="CP"))
    strength: Bonus = _stat("str")
    dexterity: Bonus = _stat("dex")
    constitution: Bonus = _stat("con")
    intelligence: Bonus = _stat("int")
    wisdom: Bonus = _stat("wis")
    charisma: Bonus = _stat("cha")
    jutsu: JutsuList = Field((), json_schema_extra=common(**_ROWS))
    atk: Bonus = Field(0, json_schema_extra={"label": "Attack bonus"})
    defence: Bonus = Field(0, alias="def", json_schema_extra={"label": "Defence bonus"})
    escape: Bonus = Field(0, json_schema_extra={"label": "Escape bonus"})
    dr: Points = Field(0, json_schema_extra={"label": "DR"})
    dr_cap: Points | None = Field(None, json_schema_extra={"label": "DR cap when guarding"})
    damage_bonus: Annotated[Tallies[Bonus], among(*TYPES), WrapValidator(_for_every_type)] = Field(
        {}, json_schema_extra={"placeholder": "2, or taijutsu 2"}
    )
    crit: Whole = Field(20, ge=1, le=100, json_schema_extra={"label": "Critical from"})
    hp_regen: Points = Field(0, json_schema_extra={"label": "HP a turn"})
    cp_regen: Points = Field(0, json_schema_extra={"label": "CP a turn"})
    weapon_damage: Dice = Field("", json_schema_extra={"placeholder": "no weapon"})
    weapon_penalty: Bonus = 0
    weapon: Text = Field("", description="A weapon or a size from the house rules' chart, in place of those two.")
    two_weapons: bool = Field(False, description="One in each hand, by the chart.")
    initiative: Bonus = Field(0, json_schema_extra={"label": "Initiative bonus"})
    skills: Annotated[Tallies[Bonus], among(*(each.replace("_", " ") for each in SKILLS))] = Field(
        {}, json_schema_extra={"placeholder": "hide 8, spot 5"}
    )
    level: Whole = Field(0, ge=0, le=1000)
    clan: Text = ""
    village: Text = ""
    summon_of: Text = Field("", description="For a summon or puppet: the name of its owner.")
    known_jutsu: Items[Text] = Field(
        (),
        description="Names from the house rules' jutsu or the starter library.",
        json_schema_extra=common(catalogue="jutsu"),
    )
    wounded: bool = Field(False, description="From a full spar in the last 48 hours (S27).")
    ally_counters: bool = Field(False, description="Agrees to teammates countering for each other (S16).")

    @property
    def owner(self) -> str:
        return self.summon_of

    @cached_property
    def numbers(self) -> dict[str, int]:
        """All that a buff can add to, by the keys of `grants`."""
        return {
            **dict.fromkeys(GRANTABLE, 0),
            **{key_of(skill): amount for skill, amount in self.skills.items()},
            "initiative": self.initiative,
            "hp_regen": self.hp_regen,
            "cp_regen": self.cp_regen,
            "str": self.strength,
            "dex": self.dexterity,
            "con": self.constitution,
            "int": self.intelligence,
            "wis": self.wisdom,
            "cha": self.charisma,
            "atk": self.atk,
            "def": self.defence,
            "escape": self.escape,
            "dr": self.dr,
            "crit": self.crit,
            **{f"{kind}_damage": self.damage_bonus.get(kind, 0) for kind in TYPES},
        }

    def warnings(self) -> list[str]:
        found = [warning for each in self.jutsu for warning in each.warnings()]
        unarmed = [each.name for each in self.jutsu if each.needs_a_weapon and not (self.weapon_damage or self.weapon)]
        return found + [f"the kenjutsu {quoted(name)} cannot be used without weapon_damage." for name in unarmed]

    def derived(self) -> dict[str, str]:
        return {"Taijutsu base damage": RANKS[self.rank].taijutsu} if self.rank in RANKS else {}


class ShinobiOptions(Form):
    added_later: ClassVar[Mapping[str, Any]] = {
        **dict.fromkeys(
            ("ranks", "weapon_chart", "small_weapons", "medium_weapons", "large_weapons", "stat_damage"), ()
        ),
        "rolled_initiative": True,
        "hiding_contest": False,
        "sneak_attack": 2,
        "sneak_damage": "1d10",
        "large_needs_str": 0,
    }

    spar: Annotated[Literal["no", "safe", "full"], spelt("no", "safe", "full"), BeforeValidator(_spar)] = Field(
        "no", description="Safe halves pools and softens criticals (S26). Full can leave wounds (S27)."
    )
    no_counter: Annotated[Items[Pair], BeforeValidator(lambda value: split_items(value, "[,;\n]"))] = Field(
        (),
        description="Pairs of elements or types: the first may not counter the second.",
        json_schema_extra={"placeholder": "fire / water, taijutsu / ninjutsu"},
    )
    ask_allies: bool = Field(False, description="Wait for each teammate who could guard or cover.")
    stunned_defend: bool = Field(True, description="The stunned may still block, dodge or endure.")
    pasted_modifiers: bool = Field(False, description="With table dice, a pasted roll's own modifier counts.")
    rolled_initiative: bool = Field(True, description="If not, fighters go by DEX, and only equals roll.")
    hiding_contest: bool = Field(False, description="Hiding must be won, and earns a sneak attack (S34).")
    sneak_attack: Bonus = Field(2, description="What a sneak attack adds to its roll.")
    sneak_damage: Dice = Field("1d10", description="What it adds to its damage.")
    ranks: Items[RankRow] = Field((), json_schema_extra={"label": "The community's ranks"})
    weapon_chart: Items[WeaponRow] = ()
    small_weapons: Items[Term] = ()
    medium_weapons: Items[Term] = ()
    large_weapons: Items[Term] = ()
    large_needs_str: Points = Field(0, json_schema_extra={"label": "STR for a large weapon"})
    stat_damage: Items[StatDamageRow] = Field((), json_schema_extra={"label": "Damage bonus by stat"})
    jutsu: JutsuList = Field((), json_schema_extra={"label": "The community's jutsu", **_ROWS})

    @cached_property
    def named_jutsu(self) -> Mapping[str, Jutsu]:
        """What `known_jutsu` can name, by folded name. The community's own come before the starter library."""
        return {**library(), **{fold(each.name): each for each in self.jutsu}}
