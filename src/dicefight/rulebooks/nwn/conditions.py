"""What each condition does. Rules and the players' page both read this one table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from dicefight.core.text.words import listed, signed
from dicefight.rulebooks.nwn.checks import ABILITIES, SAVES, SKILLS

# What a bonus can be to. One to an ability counts in every roll that rests on it.
BONUSES = ("attack", "defence", "saves", *SAVES, "skills", *SKILLS, "speed", "resistance", *ABILITIES)

Deed = Literal["act", "attack", "cast", "speak", "gesture", "advance", "run", "react"]
_DEEDS: Mapping[Deed, str] = {
    "act": "take an action",
    "attack": "attack",
    "cast": "cast or counter a spell",
    "speak": "persuade or cast a spell that is not silent",
    "gesture": "cast a spell that is not still",
    "advance": "move except by retreating",
    "run": "go past their speed",
    "react": "make a free attack or a counterspell",
}


@dataclass(frozen=True)
class Condition:
    text: str = ""
    loses_turns: bool = False
    helpless: bool = False
    bonuses: Mapping[str, int] = field(default_factory=dict)
    bars: tuple[Deed, ...] = ()
    half_speed: bool = False
    untouchable: bool = False
    good: bool = False

    @property
    def meaning(self) -> str:
        parts = (
            (["loses turns"] if self.loses_turns else [])
            + (["cannot defend"] if self.helpless else [])
            + worded(self.bonuses)
        )
        parts += (["half speed"] if self.half_speed else []) + (
            ["cannot be attacked or cast on"] if self.untouchable else []
        )
        parts += [f"cannot {listed((_DEEDS[deed] for deed in self.bars), 'or')}"] if self.bars else []
        return "; ".join(filter(None, [*parts, self.text]))


def worded(bonuses: Mapping[str, int]) -> list[str]:
    return [
        f"spell resistance {amount}" if key == "resistance" else f"{signed(amount)} {_label(key)}"
        for key, amount in bonuses.items()
    ]


def _label(key: str) -> str:
    return key.upper() if key in ABILITIES else key


def _all_rolls(amount: int) -> dict[str, int]:
    return {"attack": amount, "saves": amount, "skills": amount}


def _helpless(text: str = "") -> Condition:
    return Condition(text, loses_turns=True, helpless=True, bonuses={"reflex": -5})


CONDITIONS: Mapping[str, Condition] = {
    "arm": Condition("no shield, off-hand or two-handed weapon (N27)"),
    "asleep": _helpless("a hit wakes them"),
    "blinded": Condition("sees nobody", half_speed=True),
    "charmed": Condition("resists persuasion at half (N30)"),
    "confused": Condition("each turn is lost unless a plain d20 shows 15 or more", bars=("react",)),
    "cursed": Condition(bonuses=_all_rolls(-4)),
    "dazed": Condition(loses_turns=True),
    "deafened": Condition(bonuses={"concentration": -4}),
    "disarmed": Condition("until an action is spent on pickup (N25)"),
    "diseased": Condition(bonuses={"str": -2, "dex": -2}),
    "dominated": Condition("the referee rules on what they are made to do", loses_turns=True),
    "entangled": Condition(bonuses={"attack": -2, "dex": -2, "concentration": -4}, bars=("run",), half_speed=True),
    "ethereal": Condition(untouchable=True, good=True),
    "exhausted": Condition(bonuses={"str": -3, "dex": -3}, bars=("run",), half_speed=True),
    "fatigued": Condition(bonuses={"str": -1, "dex": -1}, bars=("run",)),
    "favour": Condition("a bonus to the next attack rolls (N19)", good=True),
    "feebleminded": Condition(bars=("cast", "speak")),
    "frightened": Condition(bonuses=_all_rolls(-2), bars=("attack", "advance")),
    "frozen": Condition("while time is stopped", loses_turns=True, untouchable=True),
    "grappled": Condition("cannot move", bonuses={"attack": -4, "defence": -4}, bars=("gesture",)),
    "hasted": Condition(bonuses={"attack": 1, "defence": 1, "reflex": 1, "speed": 30}, good=True),
    "held": _helpless("in each lost turn they roll the spell's save again, to end it"),
    "invisible": Condition("unseen, except by the keen-eyed or while outlined", good=True),
    "keen-eyed": Condition("sees the invisible", good=True),
    "leg": Condition("moves at most 15 feet a turn (N26)"),
    "nauseated": Condition(bars=("act", "react")),
    "outlined": Condition("cannot be invisible", bonuses={"defence": -1}),
    "panicked": Condition(bonuses=_all_rolls(-2), bars=("act", "advance", "react")),
    "paralysed": _helpless(),
    "persuaded": Condition("for the players to act on (N30)"),
    "petrified": _helpless(),
    "poisoned": Condition(bonuses={"con": -3}),
    "prone": Condition("with no duration, it ends with the first (N24)", loses_turns=True),
    "shaken": Condition(bonuses=_all_rolls(-2)),
    "shielded": Condition("a bonus to the next defence rolls (N20)", good=True),
    "silenced": Condition(bars=("speak",)),
    "slowed": Condition(bonuses={"attack": -1, "defence": -1, "reflex": -1}, bars=("run",), half_speed=True),
    "stunned": Condition("with no duration, it ends with the first (N28)", loses_turns=True),
    "summoned": Condition("when it ends, the creature is gone", good=True),
    "transformed": Condition(bars=("cast",), good=True),
    "trapped": Condition(loses_turns=True, untouchable=True),
}
NO_CONDITION = Condition()
FOR_ONE_TURN = ("prone", "stunned")
# Against someone whom one cannot see.
BLIND_ATTACK, BLIND_DEFENCE = -4, -2
