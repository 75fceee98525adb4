"""The optional revision that an edit by the API may carry."""

from typing import Annotated

from fastapi import Query

Revision = Annotated[
    str | None,
    Query(description="The `revision` that you last read. If it has changed since, the edit is refused with a 409."),
]
