"""What several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from dicefight.core.errors import DicefightError
from dicefight.core.words import harmless

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


@contextmanager
def refusals() -> Iterator[None]:
    """Ends the command with the message alone, and status 1."""
    try:
        yield
    except DicefightError as error:
        typer.echo(harmless(str(error)), err=True)
        raise typer.Exit(1) from None
