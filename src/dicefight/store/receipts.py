"""Sealed values that are kept for a short time."""

from dataclasses import dataclass

from dicefight.store import schema
from dicefight.store.rows import Rows


@dataclass(slots=True, frozen=True)
class Receipt:
    digest: str  # of its key
    sealed: str  # empty while it is only claimed
    expires_at: float


RECEIPTS = Rows(schema.receipts, Receipt)
