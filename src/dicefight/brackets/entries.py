"""D24 to D26: who may enter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from dicefight.core.text.words import counted, fold, listed, unaccented


@dataclass(frozen=True)
class Quota:
    characters: int = 2  # for each person, in the tournament
    in_a_bracket: int = 1


@dataclass(frozen=True)
class Claim:
    """One entry, as far as D25 cares."""

    player: str
    character: str
    bracket: str


def same(name: str) -> str:
    """The form in which names are compared for the quotas, where a stray full stop makes no new person."""
    return unaccented(fold(name)).rstrip(".")


def lacking(given: Mapping[str, object]) -> str:
    """D24: what an entry has left out, or nothing."""
    missing = [key for key, value in given.items() if not value]
    return f"The entry gives no {listed(missing, 'or')} (D24)." if missing else ""


def over_quota(new: Claim, standing: Iterable[Claim], quota: Quota) -> str:
    """D25: why the entry is one too many, or nothing. Denied entries are not among those that stand (D26)."""
    own = [each for each in standing if same(each.player) == same(new.player)]
    here = [each.character for each in own if each.bracket == new.bracket]
    if same(new.character) in map(same, here):
        return f"{new.character} is in this bracket already."
    if len(here) >= quota.in_a_bracket:
        most = counted(quota.in_a_bracket, "character")
        return f"{new.player} already has {listed(here)} in this bracket, and a person may have {most} in each (D25)."
    characters = {same(each.character): each.character for each in own}
    if same(new.character) not in characters and len(characters) >= quota.characters:
        most = counted(quota.characters, "character")
        return f"{new.player} has already entered {listed(characters.values())}, and a person may enter {most} (D25)."
    return ""
