"""S28: one thing that a jutsu does, whom it is on, how long it lasts, and what it applies to."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from dicefight.core.dice.notation import notation
from dicefight.core.rules.sheets import Form, Items, Text, Whole, common, spelt
from dicefight.core.text.words import fold, listed
from dicefight.rulebooks.shinobi import scopes
from dicefight.rulebooks.shinobi.numbers import Dice, Grants, WrittenStat, granted, label
from dicefight.rulebooks.shinobi.ranks import OTHER_SPELLINGS, RANKS
from dicefight.rulebooks.shinobi.scopes import Scope

Whom = Literal["this use", "user", "team", "target", "always"]
ONE_ROLL, NEXT_TURN = "one roll", "next turn"
UNTIL = {ONE_ROLL: "for one roll", NEXT_TURN: "until their next turn"}
_MOST_CLAUSES = 30
_STEPPED_RANKS = ("academy student", "genin", "chuunin", "jounin")
_STEPS = re.compile(r"([-+]?)((?:[0-9][0-9d+]{0,8}/){2,3}[0-9][0-9d+]{0,8})", re.IGNORECASE)
_WHOM_IN_WORDS = {"user": "the user", "team": "the user's team", "target": "whoever it hits", "always": "always"}


def _duration(text: str) -> str:
    if fold(text) in ("", ONE_ROLL, NEXT_TURN):
        return fold(text)
    try:
        return str(notation(re.sub(r" ?(round|turn)s?$", "", text, flags=re.IGNORECASE)))
    except ValueError:
        raise ValueError(f"it must be a number of rounds, dice, “{ONE_ROLL}” or “{NEXT_TURN}”") from None


class Clause(Form):
    grants: Grants = Field(
        {}, description="Numbers that it adds.", json_schema_extra=common(placeholder="atk 1, pierce 2")
    )
    damage: Dice = Field("", description="Dice added to the damage that its bearer deals.")
    ongoing: Dice = Field("", description="Damage as each of its bearer's turns begins.")
    stat: WrittenStat | None = Field(None, description="It may be rolled in place of the usual stat.")
    instead_of: WrittenStat | None = Field(None, description="Only in place of this one.")
    keeps_stat_damage: bool = Field(False, description="It also earns the replaced stat's damage bonus.")
    bars: bool = Field(False, description="Its bearer cannot use what it applies to.")
    allows: bool = Field(False, description="Its bearer may answer so, even where an attack forbids it.")
    on: Annotated[Whom, spelt(*get_args(Whom))] | None = Field(
        None,
        description="Blank for a buff's target, always for a passive, and otherwise this use.",
        json_schema_extra=common(),
    )
    lasts: Annotated[Text, AfterValidator(_duration)] = Field(
        "",
        description="Blank for the jutsu's rounds.",
        json_schema_extra=common(placeholder="1d4, one roll, next turn"),
    )
    resisted_by: Items[WrittenStat] = Field((), description="Each turn, a roll of these against the hit may end it.")
    using: Scope = Field((), description="Only for these techniques.", json_schema_extra=common(placeholder="kenjutsu"))
    against: Scope = Field((), description="Only against these.", json_schema_extra=common(placeholder="melee, water"))
    unless: Text = Field("", description="It does nothing while this jutsu is running on its bearer.")
    rank: Annotated[str, spelt(*RANKS, also=OTHER_SPELLINGS)] | None = Field(
        None, description="It holds from this rank, until a higher rank's clauses take over."
    )
    level: Annotated[Whole, Field(ge=1, le=1000)] | None = Field(None, description="The same, by level.")

    @property
    def summary(self) -> str:
        """Says it in plain words."""
        step = self.rank or (self.level and f"level {self.level}")
        lasting = {"": "", **UNTIL}
        parts = [
            f"from {step}," if step else "",
            f"{_WHOM_IN_WORDS[self.on]}:" if self.on and self.on in _WHOM_IN_WORDS else "",
            doings(self),
            lasting.get(self.lasts, f"for {self.lasts} round{'' if self.lasts == '1' else 's'}"),
            f"(resisted by {listed(map(label, self.resisted_by), 'or')})" if self.resisted_by else "",
        ]
        return " ".join(filter(None, parts))


def doings(clause: Any) -> str:
    """Says what a clause, or the effect that it has laid, does and what it applies to."""
    replaced = f" for {label(clause.instead_of)}" if clause.instead_of else ""
    does = [
        granted(clause.grants),
        clause.damage and f"+{clause.damage} damage",
        clause.ongoing and f"{clause.ongoing} damage a turn",
        clause.stat and f"rolls {label(clause.stat)}{replaced}",
        clause.keeps_stat_damage and "with its damage bonus",
        clause.allows and "may always answer",
        clause.bars and f"cannot use {scopes.in_words(clause.using) or 'any technique'}",
    ]
    where = {
        f"with {scopes.in_words(clause.using)}": clause.using and not clause.bars,
        f"against {scopes.in_words(clause.against)}": clause.against,
        f"while {clause.unless} is off": clause.unless,
    }
    return " ".join([", ".join(filter(None, does)), *(words for words, holds in where.items() if holds)]).strip()


def _stepped(clauses: object) -> object:
    """Reads a clause with `1/2/3` in it as one each for genin, chuunin and jounin. Four steps begin with students."""
    if not isinstance(clauses, list | tuple):
        return clauses
    return [each for clause in clauses for each in (_steps_of(clause) if isinstance(clause, Mapping) else [clause])]


def _steps_of(clause: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    def at(step: int, value: object) -> object:
        if isinstance(value, Mapping):
            return {key: at(step, each) for key, each in value.items()}
        if not isinstance(value, str):
            return value
        return _STEPS.sub(lambda found: found[1] + ["0", *found[2].split("/")][step - len(_STEPPED_RANKS)], value)

    found = [each[2] for each in _STEPS.finditer(str(clause)[:2000])]
    if not found or clause.get("rank"):
        return [clause]
    first = 0 if any(each.count("/") == 3 for each in found) else 1
    return [
        {**{key: at(step, value) for key, value in clause.items()}, "rank": _STEPPED_RANKS[step]}
        for step in range(first, len(_STEPPED_RANKS))
    ]


Clauses = Annotated[tuple[Clause, ...], Field(max_length=_MOST_CLAUSES), BeforeValidator(_stepped)]


def holding(clauses: Sequence[Clause], rank: str, level: int) -> list[Clause]:
    """Those that hold for a fighter. Of the clauses that name a rank, or a level, only the highest reached count."""
    ladder = list(RANKS)
    reached = [each for each in ladder[: ladder.index(rank) + 1] if any(clause.rank == each for clause in clauses)]
    top_level = max((each.level for each in clauses if each.level and each.level <= max(level, 1)), default=None)
    return [each for each in clauses if each.rank in (None, *reached[-1:]) and each.level in (None, top_level)]
