"""The registry. A rulebook that is listed here reaches every page, command and conformance test."""

from importlib import import_module
from typing import Any

from dicefight.core.errors import SetupError
from dicefight.core.rules.rulebook import Rulebook
from dicefight.core.text.words import did_you_mean, fold, listed, quoted

# Key: the package that has it in its RULEBOOKS. Each is imported when first asked for, to keep start-up short.
_PACKAGES = {
    "drache-armed": "drache",
    "drache-mage": "drache",
    "drache-mounted": "drache",
    "drache-archery": "drache",
    "nwn": "nwn",
    "shinobi": "shinobi",
}
KEYS = tuple(_PACKAGES)
# The contests of the usual tournament, against which a roster is checked when no tournament is named.
CONTESTS = ("drache-armed", "drache-mounted", "drache-archery", "drache-mage")


def rulebook(key: str) -> Rulebook[Any]:
    for known, package in _PACKAGES.items():
        if fold(known) == fold(key[:100].replace("_", " ")):
            books: tuple[Rulebook[Any], ...] = import_module(f"{__name__}.{package}").RULEBOOKS
            return next(book for book in books if book.key == known)
    raise SetupError(f"{quoted(key)} is not a rulebook.{did_you_mean(key, KEYS)} There are {listed(KEYS)}.")


def title_of(key: str) -> str:
    """A rulebook's title. Something stored may name one that this version lacks, and is then listed under its key."""
    return rulebook(key).title if key in KEYS else key


def all_rulebooks() -> list[Rulebook[Any]]:
    return [rulebook(key) for key in KEYS]


def short_name(book: Rulebook[Any]) -> str:
    """What its bracket is called in a tournament: armed, mounted, archery, mage, nwn."""
    return book.key.rpartition("-")[2]


def bracket_rulebook(name: str) -> Rulebook[Any]:
    return rulebook(next((key for key in KEYS if key.rpartition("-")[2] == fold(name[:100])), name))
