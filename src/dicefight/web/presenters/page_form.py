"""One of a page's forms, as a template draws it: from stored values, or from what was typed if it was refused."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicefight.web.presenters.posted import Posted


@dataclass(frozen=True)
class PageForm:
    id: str
    revision: str | None  # of what it edits
    typed: Posted | None = None  # if this is the form that was sent
    problems: Sequence[str] = ()

    def value(self, name: str, stored: object = "") -> object:
        if self.typed and name in self.typed:
            return self.typed[name]
        return "" if stored is None else stored

    def checked(self, name: str, stored: bool = False) -> bool:
        return self.typed[name] == "on" if self.typed and name in self.typed else stored

    def all(self, name: str, stored: Sequence[object] = ()) -> list[str]:
        """The values of the boxes of this name that are ticked."""
        return self.typed.all(name) if self.typed else [str(each) for each in stored]
