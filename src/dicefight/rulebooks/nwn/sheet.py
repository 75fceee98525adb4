"""A Neverwinter Nights character sheet, and the house rules."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from dicefight.core import limits
from dicefight.core.sheets import (
    SCORED,
    Form,
    Items,
    Sheet,
    Tallies,
    Term,
    Text,
    Whole,
    common,
    key_of,
    plain_number,
    spelt,
    split_items,
)
from dicefight.core.words import fold, nearest, quoted, signed
from dicefight.rulebooks.nwn.conditions import ABILITIES, Ability
from dicefight.rulebooks.nwn.spells import OwnSpell, Spell, find_spell, spell_key
from dicefight.rulebooks.nwn.weapons import MELEE_FILLS, RANGED_FILLS

FEATS = (
    "weapon finesse", "zen archery", "divine favour", "divine shield", "extra smiting", "epic dodge", "slippery mind",
    "defensive roll", "knockdown", "disarm", "sap", "stunning fist",
)  # fmt: skip
# Each total on the sheet, with the ability that it rests on.
TOTALS: Mapping[str, Ability] = {
    "initiative": "dex",
    "fortitude": "con",
    "reflex": "dex",
    "will": "wis",
    "concentration": "con",
    "spellcraft": "int",
    "persuade": "cha",
}
Size = Literal["tiny", "small", "medium", "large", "huge"]
_PAIRS = [f"{order} {morals}" for order in ("lawful", "neutral", "chaotic") for morals in ("good", "neutral", "evil")]
_ALIGNMENTS = [pair.replace("neutral neutral", "true neutral") for pair in _PAIRS]
_INITIALS = {"".join(word[0] for word in alignment.split()): alignment for alignment in _ALIGNMENTS}
_ALIGNED = spelt(
    *_ALIGNMENTS, "good", "neutral", "evil", "lawful", "chaotic", "", also=_INITIALS | {"n": "neutral", "unstated": ""}
)
_ABILITY_NAMES = {"intelligence": "int", "wisdom": "wis", "charisma": "cha"}
_CASTINGS = re.compile(r"(?:([0-9]{1,2}) ?[x×] )?(.+?)(?: (?:\(?[x×] ?|\()([0-9]{1,2})\)?)?", re.IGNORECASE)


def _held(value: object) -> object:
    nothing = value is False or (isinstance(value, str) and fold(value) in ("none", "no", "unarmed", "fists"))
    return "" if nothing else "off-hand weapon" if value is True else value


def _any_shield(value: object) -> object:
    """The rules do not tell one kind from another."""
    kind = r"((small|large|light|heavy|tower|kite|round|wooden|steel) ?)*(shield|buckler)?( \+\d)?"
    return True if isinstance(value, str) and fold(value) and re.fullmatch(kind, fold(value)) else value


def _castings(spells: tuple[str, ...]) -> tuple[str, ...]:
    """`fireball x2` is two castings."""
    found = filter(None, map(_CASTINGS.fullmatch, spells))
    return tuple(each[2].lower() for each in found for _ in range(int(each[1] or each[3] or 1)))


def _not_a_modifier(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = re.sub(r"^([-+][0-9]+) ?\(([0-9]+)\)$", r"\2 (\1)", plain_number(value))
    if scored := SCORED.fullmatch(text):
        if (modifier := (int(scored[1]) - 10) // 2) != int(scored[2]):
            raise ValueError(f"a score of {scored[1]} gives {signed(modifier)}. Mend it, or give the score alone")
        return scored[1]
    if re.fullmatch("[-+][0-9]{1,2}", text):
        raise ValueError(f"this looks like a modifier. Give the score, such as {max(10 + 2 * int(text), 1)}")
    return text


def _spell_names(value: object) -> object:
    """A slash parts two spells, unless it is in one's name."""
    if isinstance(value, str) and isinstance(items := split_items(value, "[,;\n]"), list):
        whole = [found and find_spell(found[2]) for found in map(_CASTINGS.fullmatch, items)]
        return [
            name for item, known in zip(items, whole, strict=True) for name in ([item] if known else item.split("/"))
        ]
    return value


def _score(key: Ability) -> Any:
    return Field(10, alias=key, ge=0, le=200, json_schema_extra=common(label=key.upper()))


def _total(key: str) -> Any:
    return Field(None, ge=-100, le=1000, json_schema_extra={"placeholder": TOTALS[key].upper()})


Score = Annotated[Whole, BeforeValidator(_not_a_modifier)]
Weapon = Annotated[Text, BeforeValidator(_held)]


class NwnSheet(Sheet):
    wordings: ClassVar[Mapping[str, str]] = {
        "classes": "class, class levels, classes and levels, class and level, levels",
        "int": "intel",
        "initiative": "init, ini",
        "fortitude": "fort",
        "reflex": "ref, reflexes",
        "concentration": "conc",
        "persuade": "persuasion",
        "weapon": "melee weapon, melee, main hand",
        "ranged_weapon": "ranged",
        "offhand": "off hand, off hand weapon",
        "two_handed": "2h",
        "shield": "has shield, uses shield",
        "spells": "prepared spells, spells prepared, spell list, spellbook",
        "alignment": "align",
        "speed": "movement",
        "casting": "casting ability, casting stat",
    }

    classes: Tallies[Annotated[Whole, Field(ge=0, le=100)]] = Field(
        {}, json_schema_extra=common(placeholder="paladin 5, monk 1")
    )
    strength: Score = _score("str")
    dexterity: Score = _score("dex")
    constitution: Score = _score("con")
    intelligence: Score = _score("int")
    wisdom: Score = _score("wis")
    charisma: Score = _score("cha")
    weapon: Weapon = Field("", json_schema_extra=common(placeholder="unarmed", fills=MELEE_FILLS))
    ranged_weapon: Weapon = Field("", json_schema_extra=common(fills=RANGED_FILLS))
    shield: Annotated[bool, BeforeValidator(_any_shield)] = Field(False, json_schema_extra=common())
    feats: Items[Term] = Field((), json_schema_extra=common(placeholder="weapon finesse, sap"))
    spells: Annotated[Items[Text], BeforeValidator(_spell_names), AfterValidator(_castings), Field(max_length=500)] = (
        Field((), json_schema_extra=common(placeholder="magic missile x2, sleep"))
    )

    initiative: Whole | None = _total("initiative")
    fortitude: Whole | None = _total("fortitude")
    reflex: Whole | None = _total("reflex")
    will: Whole | None = _total("will")
    concentration: Whole | None = _total("concentration")
    spellcraft: Whole | None = _total("spellcraft")
    persuade: Whole | None = _total("persuade")
    alignment: Annotated[str, _ALIGNED] = Field("", examples=_ALIGNMENTS)
    size: Annotated[Size, spelt(*get_args(Size))] = "medium"
    speed: Whole = Field(30, ge=0, le=10_000, description="In feet.")
    position: Whole = Field(0, ge=-1_000_000, le=1_000_000, description="Feet along the line.")
    two_handed: bool = False
    offhand: Weapon = ""
    range: Whole = Field(100, ge=0, le=100_000, description="Of the ranged weapon.")
    ranged_two_handed: bool = True
    smites: Whole | None = Field(None, ge=0, le=100, description="Uses in a fight.")
    casting: Annotated[Ability, spelt(*ABILITIES, also=_ABILITY_NAMES)] = "int"
    caster_level: Whole | None = Field(None, ge=0, le=100)
    spell_level: Whole | None = Field(None, ge=0, le=99, description="The highest circle.")
    hit_limit: Whole | None = Field(None, ge=-100, le=1000, description="For a monster.")
    defensive_roll_used: bool = False
    own_spells: Items[OwnSpell] = Field((), json_schema_extra={"label": "Spells not in the catalogue"})

    @model_validator(mode="before")
    @classmethod
    def _spells_described_in_place(cls, data: Any) -> Any:
        """A table among `spells` is one casting of a spell of one's own."""
        keys = {key_of(key): key for key in data} if isinstance(data, Mapping) else {}
        spells = data[keys["spells"]] if "spells" in keys else None
        if not isinstance(spells, list) or not (tables := [each for each in spells if isinstance(each, Mapping)]):
            return data
        own_key = keys.get("own_spells", "own_spells")
        own = data.get(own_key) or []
        names = [str(each.get("name", "")) if isinstance(each, Mapping) else each for each in spells]
        return {**data, keys["spells"]: names, own_key: [*own, *tables] if isinstance(own, list) else own}

    @cached_property
    def modifiers(self) -> Mapping[Ability, int]:
        scores = (self.strength, self.dexterity, self.constitution, self.intelligence, self.wisdom, self.charisma)
        return {ability: (score - 10) // 2 for ability, score in zip(ABILITIES, scores, strict=True)}

    def total(self, key: str) -> int:
        stated: int | None = getattr(self, key)
        return self.modifiers[TOTALS[key]] if stated is None else stated

    @cached_property
    def limit(self) -> int:
        """N9."""
        return self.modifiers["con"] + 2 if self.hit_limit is None else self.hit_limit

    @property
    def level(self) -> int:
        return (sum(self.classes.values()) or 1) if self.caster_level is None else self.caster_level

    @property
    def first_smites(self) -> int:
        if self.smites is not None:
            return self.smites
        smiter = self.classes.get("paladin") or self.classes.get("blackguard")
        return (3 if "extra smiting" in self.feats else 1) if smiter else 0

    @property
    def castings(self) -> list[str]:
        """A spell of one's own that `spells` does not list is prepared once."""
        listed = set(map(spell_key, self.spells))
        return [*self.spells, *(spell.name for spell in self.own_spells if spell_key(spell.name) not in listed)]

    def warnings(self) -> list[str]:
        found = []
        for feat in (feat for feat in self.feats if feat not in FEATS):
            if meant := nearest(feat, FEATS, cutoff=0.8) or [each for each in FEATS if f" {each} " in f" {feat} "]:
                found.append(f"the feat {quoted(feat)} does nothing here. Did you mean {quoted(meant[0])}?")
        for feat in ("slippery mind", "defensive roll"):
            if feat in self.feats and self.classes and self.classes.get("rogue", 0) < 10:
                found.append(f"{quoted(feat)} usually needs 10 levels of rogue.")
        shadowing = [spell.name for spell in self.own_spells if find_spell(spell.name)]
        return found + [f"their own {quoted(name)} is used in place of the catalogue's." for name in shadowing]

    def derived(self) -> dict[str, str]:
        shown = {ability.upper(): signed(modifier) for ability, modifier in self.modifiers.items()}
        return shown | {"Falls at hit": str(self.limit) if self.limit > 0 else "1, which kills"}


class NwnOptions(Form):
    emote_words: Whole = Field(3, ge=0, le=limits.EMOTE_WORDS, description="The least words in an attack's emote (N4).")
    special_hits: bool = Field(False, description="A knockdown, disarm, sap or called shot is also a hit.")
    lethal: bool = Field(True, description="Without it there is no coup, and every hit is subdual.")
    pasted_modifiers: bool = Field(False, description="With table dice, a pasted roll's own modifier counts.")
    spells: Items[Spell] = Field((), json_schema_extra={"label": "Further or changed spells"})
