"""A fault in a rulebook's code stays within its fight, and leaves the referee a way on."""

import logging
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)


class RuleFaultError(Exception):
    """Not a DicefightError, since it is nobody's mistake but ours."""

    def __str__(self) -> str:
        return (
            "That met a fault in dicefight's rules, and nothing was changed. "
            "Try another move, or go on by a ruling. The ruling `end` always works."
        )


def contained(work: Callable[[], T], otherwise: T) -> T:
    """Runs code that only shows a fight, with a fallback if it fails, so that the page and rulings can still be
    reached.
    """
    try:
        return work()
    except Exception:
        log.exception("A rulebook failed.")
        return otherwise
