"""A roll that belongs to no fight."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from dicefight.core.dice.notation import NotationError, Tally, read_notation
from dicefight.core.story.narration import tally
from dicefight.core.story.spans import Line, Part, Span, line, name
from dicefight.core.text.words import counted, tidy


@dataclass(frozen=True)
class PlainRoll:
    tally: Tally
    comment: str

    def told(self, who: str = "") -> Line:
        comment: Part = [" — ", Span("emote", self.comment)] if self.comment else ""
        return line([name(who), " rolls "] if who else "", tally(self.tally), comment, tone="roll")


def plain_roll(text: str, faces: Sequence[int] | None = None) -> PlainRoll:
    """Rolls dice notation. `faces` stand in for the dice, in order."""
    notation, comment = read_notation(text.strip() or "d20")
    needed = sum(term.count for term in notation.terms if term.sides)
    if faces is not None and len(faces) != needed:
        raise NotationError(f"{notation} takes {counted(needed, 'face')}, and was given {len(faces)}.")
    given = iter(faces or ())

    def throw(count: int, sides: int) -> list[int]:
        thrown = [secrets.randbelow(sides) + 1 if faces is None else next(given) for _ in range(count)]
        if wrong := [face for face in thrown if not 1 <= face <= sides]:
            raise NotationError(f"A d{sides} cannot show {wrong[0]}.")
        return thrown

    return PlainRoll(notation.roll(throw), tidy(comment))
