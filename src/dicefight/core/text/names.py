"""Finding the fighter that someone means."""

from collections.abc import Sequence

from dicefight.core.dice.pasted import cleaned, pasted_roll
from dicefight.core.errors import AmbiguousMoveError, UnreadableMoveError
from dicefight.core.text.words import compared, fold, listed, quoted, unaccented

REFEREE = "Referee"


def starts_name(typed: str, name: str) -> bool:
    """Whether the name begins with what was typed. `typed` is already folded."""
    return compared(name).startswith(unaccented(typed))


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


def known_as(speaker: str, names: Sequence[str]) -> str:
    """The fighter whom a game or a chat calls `speaker`, with or without a surname. Nothing, if it is unclear."""
    said = compared(speaker.replace("_", " ")).split()
    spelt = {name: compared(name).split() for name in names if said and name != REFEREE}
    fitting = [name for name, words in spelt.items() if words == said]
    fitting = fitting or [name for name, words in spelt.items() if words[: len(said)] == said[: len(words)]]
    return fitting[0] if len(fitting) == 1 else ""


def _roller(line: str, names: Sequence[str]) -> str | None:
    """Whose roll it says it is, if the whole line is a pasted one and no `Name:` was put before that."""
    if not (pasted := pasted_roll(cleaned(line).partition("|")[0])):
        return None
    head, _, rest = line.partition(":")
    is_named = pasted_roll(rest.partition("|")[0]) and any(starts_name(fold(head[:200]), name) for name in names)
    return None if is_named else known_as(pasted.who, names)


def has_speaker(line: str, names: Sequence[str]) -> bool:
    """Whether the line begins `Name:`. A colon further into a move, as in a jutsu's name, is part of that move."""
    if (roller := _roller(line, names)) is not None:
        return bool(roller)
    head, colon, _ = line.partition("|")[0].partition("{")[0].partition(":")
    return bool(colon) and (len(head.split()) < 2 or any(starts_name(fold(head[:200]), name) for name in names))


def find_speaker(line: str, names: Sequence[str]) -> tuple[str, str]:
    """Splits `Name: move | emote` into the seat and the rest."""
    if roller := _roller(line, names):
        return roller, line.strip()
    if ":" not in line.partition("|")[0]:
        raise UnreadableMoveError(f"{quoted(line.strip())} does not say who moves. Write it like {names[0]}: yield.")
    speaker, _, text = line.partition(":")
    return find_name(speaker, names), text.strip()
