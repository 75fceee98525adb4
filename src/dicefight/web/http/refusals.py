"""Each kind of refusal, as HTTP knows it."""

from dicefight.core.errors import (
    AmbiguousMoveError,
    DicefightError,
    IllegalMoveError,
    SetupError,
    StoredFightError,
    UnreadableMoveError,
)
from dicefight.service.errors import ConflictError, ForbiddenError, NotFoundError, TooOftenError, UnknownVisitorError
from dicefight.store.database import StorageError

_KINDS: list[tuple[type[DicefightError], int, str]] = [
    (NotFoundError, 404, "not-found"),
    (ForbiddenError, 403, "forbidden"),
    (UnknownVisitorError, 401, "unknown-visitor"),
    (TooOftenError, 429, "too-often"),
    (ConflictError, 409, "conflict"),
    (StoredFightError, 409, "conflict"),
    (StorageError, 503, "storage"),
    (UnreadableMoveError, 422, "unreadable"),
    (AmbiguousMoveError, 422, "ambiguous"),
    (IllegalMoveError, 422, "illegal"),
    (DicefightError, 422, "invalid"),
]


def classify(error: DicefightError) -> tuple[int, str]:
    return next((status, kind) for family, status, kind in _KINDS if isinstance(error, family))


def problems_of(error: DicefightError) -> list[str]:
    return list(error.problems) if isinstance(error, SetupError) else [str(error)]
