"""What a column's heading means, in the usual wordings."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import get_origin

from dicefight.core.rules.sheet_sources import Rewrite
from dicefight.core.rules.sheets import Form
from dicefight.core.text.words import fold, nearest, unaccented

KeyOf = Callable[[str], str]  # from a heading to the key that it means, or to nothing

LONGEST = 120
_AFTERWORDS = {"score", "save", "bonus", "total", "skill"}
_FILLER = {
    "a", "an", "the", "your", "you", "my", "of", "is", "are", "do", "does", "will", "would", "like", "what", "which",
    "when", "please", "enter", "entering", "to", "for", "in", "be", "choose", "pick", "general", "preferred",
}  # fmt: skip


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"'s\b|\(s\)", "", unaccented(fold(heading.replace("&", " and ")))))


@dataclass(frozen=True)
class Headings:
    wordings: Mapping[str, str]  # for each key, what else it is called, with commas between
    lists: Sequence[str] = ()  # what the list of rows is called in a document
    weaker: Mapping[str, str] = field(default_factory=dict)  # wordings that count if no other column has that key
    unheaded: Sequence[str] = ()  # the keys of a row that a document gives as a bare list
    open: bool = False  # any other heading is a key of its own, and cells may read like headings
    plural: Collection[str] = ()  # keys that hold several items, which a post may give one to a line
    rewrite_post: Rewrite = list

    @classmethod
    def of(cls, form: type[Form], names: str, lists: Sequence[str]) -> "Headings":
        wordings = dict.fromkeys(form.known_keys(), "") | {"name": names}
        for spelling, key in form.spellings().items():
            wordings[key] += f",{spelling}"
        parts = form.model_fields.items()
        plural = [part.alias or name for name, part in parts if get_origin(part.annotation) in (tuple, dict)]
        return cls(wordings, lists, plural=plural)

    @cached_property
    def _keys(self) -> dict[str, str]:
        pairs = [(key, f"{key},{words}") for table in (self.weaker, self.wordings) for key, words in table.items()]
        keys = {"".join(_words(each)): key for key, words in pairs for each in words.split(",") if each.strip()}
        return {f"{each}s": key for each, key in keys.items()} | keys

    def _spelling(self, heading: str) -> str:
        for text in (heading, re.sub(r"[(\[?].*", "", heading)) if len(heading) <= LONGEST else ():
            words = _words(text)
            bare = [each for each in words if each not in _AFTERWORDS]
            for kept in (words, bare, [each for each in bare if each not in _FILLER]):
                if "".join(kept) in self._keys:
                    return "".join(kept)
        return ""

    @cached_property
    def key(self) -> KeyOf:
        known = lru_cache(maxsize=2_000)(lambda heading: self._keys.get(self._spelling(heading), ""))
        return lambda heading: known(heading) if len(heading) <= LONGEST else ""

    def is_weak(self, heading: str) -> bool:
        weak = self.weaker.get(self.key(heading), "").split(",")
        return self._spelling(heading) in ("".join(_words(each)) for each in weak)

    def misspelt(self, heading: str) -> str:
        """The key that an unknown heading is a letter or two away from."""
        typed = "".join(_words(heading[:LONGEST]))
        alike = [each for each in self._keys if abs(len(each) - len(typed)) < 2 and len(typed) > 5]
        return next((self._keys[each] for each in nearest(typed, alike, cutoff=0.85)), "")
