"""Finding the fighter that someone means."""

from collections.abc import Sequence

from dicefight.core.errors import AmbiguousMoveError, UnreadableMoveError
from dicefight.core.words import fold, listed, quoted, unaccented

REFEREE = "Referee"


def starts_name(typed: str, name: str) -> bool:
    """`typed` is already folded."""
    return unaccented(fold(name)).startswith(unaccented(typed))


def ambiguous_name(typed: str, names: Sequence[str]) -> AmbiguousMoveError:
    return AmbiguousMoveError(f"{quoted(typed)} could be {listed(names, 'or')}: give more of the name.")


def find_name(typed: str, names: Sequence[str]) -> str:
    """The one name that `typed` spells or starts. The referee is named in full, so that `R` is still Rolf."""
    folded = fold(typed[:200])
    fitting = [name for name in names if fold(name) == folded]
    fitting = fitting or [name for name in names if folded and name != REFEREE and starts_name(folded, name)]
    if len(fitting) > 1:
        raise ambiguous_name(typed.strip(), fitting)
    if not fitting:
        raise UnreadableMoveError(f"Nobody here is called {quoted(typed.strip())}. There are {listed(names)}.")
    return fitting[0]


def has_speaker(line: str, names: Sequence[str]) -> bool:
    """Whether the line begins `Name:`. A colon further into a move, as in a jutsu's name, is part of that move."""
    head, colon, _ = line.partition("|")[0].partition("{")[0].partition(":")
    return bool(colon) and (len(head.split()) < 2 or any(starts_name(fold(head[:200]), name) for name in names))


def find_speaker(line: str, names: Sequence[str]) -> tuple[str, str]:
    """Splits `Name: move | emote` into the seat and the rest."""
    if ":" not in line.partition("|")[0]:
        raise UnreadableMoveError(f"{quoted(line.strip())} does not say who moves. Write it like {names[0]}: yield.")
    speaker, _, text = line.partition(":")
    return find_name(speaker, names), text.strip()
