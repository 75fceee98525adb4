"""A referee for roleplay dice fights. These names are its whole Python API: every module below is private."""

from typing import TYPE_CHECKING

from dicefight.core.errors import (
    AmbiguousMoveError,
    DicefightError,
    IllegalMoveError,
    MoveError,
    SetupError,
    UnreadableMoveError,
)

__all__ = [
    "AmbiguousMoveError",
    "DicefightError",
    "Fight",
    "IllegalMoveError",
    "MoveError",
    "SetupError",
    "UnreadableMoveError",
]

if TYPE_CHECKING:
    from dicefight.library import Fight
else:

    def __getattr__(name: str) -> object:
        """Imports a public name on first use, so that a command does not wait for the rulebooks until it needs them."""
        if name != "Fight":
            raise AttributeError(f"module 'dicefight' has no attribute {name!r}")
        from dicefight.library import Fight

        return Fight
