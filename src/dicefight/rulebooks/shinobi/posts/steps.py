"""The lines of an ability that each hold from a rank or a level."""

import re
from collections.abc import Mapping, Sequence

from dicefight.rulebooks.shinobi.posts.sentences import Said, read_effect

_ACTIVE = re.compile(
    r"(?:([^()\d]{1,60}?) ?[-–—:,] ?)?(\d{1,3} ?(?:cp|chakra)\b[^()]{0,40})\)(.*)", re.IGNORECASE | re.DOTALL
)
# For a key that may grow with rank, the grant that adds to it.
_GROWN_BY = {"cp": "cost", "times": "times"}


def read_step(text: str, step: Mapping[str, str | int]) -> list[Said]:
    """Reads a step's line. One that opens as `Title - 3 CP)` is used, and any other is always on."""
    if active := _ACTIVE.fullmatch(text):
        said = [*_title(active[1] or ""), *read_effect(active[2].replace(" - ", ", ")), *read_effect(active[3])]
    else:
        said = read_effect(text)
    is_used = any("cp" in each.keys for each in said)
    for each in said:
        if step and "damage" in each.keys and each.keys.get("use") != "heal":
            each.clauses.append({"damage": each.keys.pop("damage")})
            each.keys["_attack"] = True
        each.clauses = [{**clause, **step, "_unpaid": not is_used} for clause in each.clauses]
    return said


def _title(text: str) -> list[Said]:
    """What comes before the cost is only a name, unless it reads as rules."""
    return [each for each in read_effect(text) if each.understood or not _is_a_name(each.text)]


def _is_a_name(text: str) -> bool:
    return all(word[0].isupper() or word in ("a", "an", "the", "of", "no", "and") for word in text.split())


def level_out(steps: Sequence[tuple[Mapping[str, str | int], Said]]) -> None:
    """Gives the jutsu the least of a number that differs by step, and each other step a clause for the rest."""
    for key, grant in _GROWN_BY.items():
        having = [(step, said) for step, said in steps if step and key in said.keys]
        least = min((said.keys[key] for _, said in having), default=0)
        for step, said in having:
            if more := said.keys[key] - least:
                said.keys[key] = least
                said.clauses.append({"grants": {grant: more}, "on": "this use", **step})
