"""A jutsu as a community writes it down. The basic strikes are jutsu too, so that every rule has one kind to read."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import AfterValidator, Field

from dicefight.core import limits
from dicefight.core.rules.rulebook import packaged
from dicefight.core.rules.sheets import Form, Items, Term, Text, Whole, common, spelt
from dicefight.core.text.words import counted, fold, quoted
from dicefight.rulebooks.shinobi import scopes
from dicefight.rulebooks.shinobi.clauses import Clause, Clauses, holding
from dicefight.rulebooks.shinobi.numbers import TYPES, Bonus, Dice, Grants, Points, Type, WrittenStat, granted
from dicefight.rulebooks.shinobi.scopes import Scope

Use = Literal["attack", "defence", "escape", "buff", "heal", "hide", "passive"]
StunKind = Literal["physical", "mental", "neural", "unconscious"]
JutsuRank = Literal["E", "D", "C", "B", "A", "S"]
KEYWORDS = frozenset({"weapon", "jutsu", "stacked", "harmless"})
MOST_AT_ONCE = 10  # strikes, or times that a jutsu is paid for

_STATS_BY_TYPE = {"ninjutsu": ("wis",), "genjutsu": ("int",), "taijutsu": ("str", "dex"), "kenjutsu": ("str", "dex")}
_AT_A_DISTANCE = frozenset({"ranged", "thrown", "tool", "bow"})
# The uses for which a key means anything.
_READ_BY: Mapping[str, tuple[Use, ...]] = {
    **dict.fromkeys(("stun", "inflicts", "ongoing", "only_against"), ("attack", "defence")),
    "grants": ("buff", "passive"),
    "upkeep": ("buff",),
    "damage": ("attack", "defence", "heal"),
    "on_ally": ("buff", "heal"),
    **dict.fromkeys(("area", "answers", "separate"), ("attack",)),
    "keeps_turn": ("defence",),
}
_WrittenUse = Annotated[Use, spelt(*get_args(Use))]


def _sayable(name: str) -> str:
    if "|" in name or "[" in name or "]" in name:
        raise ValueError("a jutsu's name cannot hold | [ or ], since moves use them")
    if not fold(name):
        raise ValueError("a name needs a letter or a digit")
    if fold(name) in KEYWORDS:
        raise ValueError("that word has its own meaning in a move")
    return name


class Jutsu(Form):
    wordings: ClassVar[Mapping[str, str]] = {
        "type": "kind",
        "cp": "cost, cp cost, chakra, chakra cost",
        "element": "nature",
        "damage": "dmg, damage dice",
        "area": "aoe",
        "free": "free action",
        "rounds": "duration",
        "note": "notes, effect, description",
        "stock": "uses, carried",
    }
    added_later: ClassVar[Mapping[str, Any]] = {
        **dict.fromkeys(("tags", "only_against", "answers", "clauses"), ()),
        **dict.fromkeys(("cooldown", "repeat_penalty"), 0),
        **dict.fromkeys(("times", "strikes", "stun_from"), 1),
        **dict.fromkeys(("separate", "no_bonus"), False),
    }

    name: Annotated[Text, Field(max_length=limits.NAME_LENGTH), AfterValidator(_sayable)]
    type: Annotated[Type, spelt(*TYPES)]
    use: _WrittenUse = Field("attack", json_schema_extra=common())
    cp: Points = Field(0, json_schema_extra=common(label="CP"))
    stat: WrittenStat | None = Field(None, description="If not the one that its type rolls.")
    bonus: Bonus = Field(0, description="Added to the roll.")
    element: Term = Field("", json_schema_extra=common())
    damage: Dice = Field("", description="Dice or a number. For a heal, the HP restored.", json_schema_extra=common())
    stun: Annotated[StunKind, spelt(*get_args(StunKind))] | None = None
    stun_rounds: Whole = Field(1, ge=1, le=100)
    stun_holds: bool = Field(False, description="A hit does not end its stun.")
    area: bool = Field(False, description="It can have several targets.")
    free: bool = Field(False, description="A free action.")
    keeps_turn: bool = Field(False, description="Guarding with it costs no turn.")
    can_crit: bool = Field(False, description="Its damage in defence can be critical.")
    no_base: bool = Field(False, description="No base damage.")
    keeps_stun: bool = Field(False, description="Its hit frees nobody from a stun.")
    while_stunned: bool = Field(False, description="The stunned may use it.")
    grants: Grants = Field({}, description="What a buff adds.", json_schema_extra={"placeholder": "atk 2, dr 1"})
    inflicts: Grants = Field({}, description="Added to whoever it hits.", json_schema_extra={"placeholder": "def -2"})
    ongoing: Dice = Field("", description="Damage as each of the target's turns begins.")
    rounds: Annotated[Whole, Field(ge=1, le=10_000)] | None = Field(None, description="Blank for the whole fight.")
    upkeep: Points = Field(0, description="CP a turn, or the buff ends.")
    on_ally: bool = Field(False, description="The buff can be laid on a teammate.")
    rank: Annotated[JutsuRank, spelt(*get_args(JutsuRank))] | None = None
    tags: Items[Term] = Field((), description="Words that clauses can name, such as medical, clan, thrown or melee.")
    also: _WrittenUse | None = Field(None, description="A second use.")
    stock: Annotated[Whole, Field(ge=1, le=1000)] | None = Field(None, description="Uses in a fight, or tools carried.")
    cooldown: Whole = Field(0, ge=0, le=100, description="Its user's turns before it can be used again.")
    only_against: Scope = Field((), description="The attacks that it can answer, such as melee, not rank s.")
    answers: Scope = Field((), description="The answers that it allows, such as dodge, or not block.")
    strikes: Whole = Field(1, ge=1, le=MOST_AT_ONCE, description="Attack rolls for one cost.")
    times: Whole = Field(
        1, ge=1, le=MOST_AT_ONCE, description="How many times over it can be paid for, and so stronger."
    )
    separate: bool = Field(False, description="Each time that it is paid for is a strike of its own.")
    repeat_penalty: Points = Field(0, description="Lost from the roll for each strike or time after the first.")
    stun_from: Whole = Field(1, ge=1, le=20, description="It stuns only on a die this high.")
    no_bonus: bool = Field(False, description="No damage bonuses.")
    clauses: Clauses = Field((), description="Whatever else it does.", json_schema_extra=common())
    note: Text = Field("", description="An effect in words, for the players to apply by a ruling.")

    @cached_property
    def uses(self) -> tuple[str, ...]:
        return (self.use, self.also) if self.also else (self.use,)

    @cached_property
    def traits(self) -> frozenset[str]:
        """S29: the words by which a scope can name it."""
        in_hand = self.type in ("taijutsu", "kenjutsu") and _AT_A_DISTANCE.isdisjoint(self.tags)
        reach = "melee" if in_hand or "melee" in self.tags else "ranged"
        is_a_jutsu = self.name not in ("", "weapon") and "tool" not in self.tags
        sometimes = {
            self.element: self.element,
            f"rank {fold(self.rank or '')}": self.rank,
            "jutsu": is_a_jutsu,
            "elemental" if self.element else "elementless": is_a_jutsu,
            "chakra": self.cp,
            "area": self.area,
            "unblockable": not scopes.fits(self.answers, {"block"}),
        }
        return frozenset(
            {self.type, reach, fold(self.name), *self.tags, *(each for each in sometimes if sometimes[each])}
        )

    @cached_property
    def stats(self) -> tuple[str, ...]:
        """S5: the best of these is rolled."""
        return (self.stat,) if self.stat else _STATS_BY_TYPE[self.type]

    def clauses_at(self, rank: str, level: int) -> list[Clause]:
        """S28: those that hold for a fighter of this rank and level."""
        if (rank, level) not in self._clauses_by_step:
            self._clauses_by_step[rank, level] = holding(self.clauses, rank, level)
        return self._clauses_by_step[rank, level]

    @cached_property
    def _clauses_by_step(self) -> dict[tuple[str, int], list[Clause]]:
        return {}

    @cached_property
    def needs_a_weapon(self) -> bool:
        """S6."""
        return self.type == "kenjutsu" and self.use != "passive" and "tool" not in self.tags

    @cached_property
    def has_base(self) -> bool:
        """S11, S12."""
        return "attack" in self.uses and not self.no_base and self.type in ("taijutsu", "kenjutsu")

    @cached_property
    def damaging(self) -> bool:
        return self.has_base or bool(self.damage) or any(each.damage and not each.on for each in self._own_clauses)

    @property
    def _own_clauses(self) -> Clauses:
        return self.clauses if self.use in ("attack", "defence") else ()

    @property
    def summary(self) -> list[str]:
        """What it does, in a few words."""
        lasting = f" for {counted(self.rounds, 'round')}" if self.rounds else ""
        on_a_high_die = f", on a die of {self.stun_from} or more" if self.stun_from > 1 else ""
        said = {
            f"{self.damage} {'HP' if self.use == 'heal' else 'damage'}": self.damage,
            f"{self.stun} stun, {counted(self.stun_rounds, 'round')}{on_a_high_die}": self.stun,
            f"{granted(self.grants)}{lasting}": self.grants,
            f"inflicts {granted(self.inflicts)}{lasting}": self.inflicts,
            f"{self.ongoing} damage a turn{lasting}": self.ongoing,
            f"{self.upkeep} CP a turn": self.upkeep,
            **{each.summary: True for each in self.clauses},
            f"{self.strikes} strikes": self.strikes > 1,
            f"up to {self.times} {'strikes' if self.separate else 'times over'}": self.times > 1,
            f"−{self.repeat_penalty} for each after the first": self.repeat_penalty,
            f"only against {scopes.in_words(self.only_against)}": self.only_against,
            f"answered only by {scopes.in_words(self.answers)}": self.answers,
            f"{counted(self.stock or 0, 'use')}": self.stock,
            f"cooldown {counted(self.cooldown, 'turn')}": self.cooldown,
            "area": self.area,
            "free": self.free,
        }
        return [words for words, holds in said.items() if holds]

    def warnings(self) -> list[str]:
        found = [
            f"has {key}, which does nothing when its use is {self.use}"
            for key, uses in _READ_BY.items()
            if getattr(self, key) and set(self.uses).isdisjoint(uses)
        ]
        if self.type in ("ninjutsu", "genjutsu") and not (
            self.cp or self.clauses or self.stock or self.use == "passive"
        ):
            found.append(f"is a {self.type} that costs no CP")
        if self.use == "heal" and not self.damage:
            found.append("restores no HP: give the amount as its damage")
        return [f"the jutsu {quoted(self.name)} {each}." for each in found]


def distinct(jutsu: tuple[Jutsu, ...]) -> tuple[Jutsu, ...]:
    seen = set()
    for each in jutsu:
        if fold(each.name) in seen:
            raise ValueError(f"two jutsu are called {quoted(each.name)}")
        seen.add(fold(each.name))
    return jutsu


# S6. No community's jutsu can have these names.
STRIKE = Jutsu.model_construct(name="", type="taijutsu")
WEAPON = Jutsu.model_construct(name="weapon", type="kenjutsu")

LIBRARY = [{"name": name, **keys} for name, keys in packaged("dicefight.rulebooks.shinobi", "library.toml").items()]


@cache
def library() -> Mapping[str, Jutsu]:
    """The starter jutsu, by folded name."""
    return {fold(each["name"]): Jutsu.model_validate(each) for each in LIBRARY}
