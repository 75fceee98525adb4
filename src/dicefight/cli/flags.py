"""What several commands share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from dicefight.core.errors import DicefightError, SetupError
from dicefight.core.text.words import harmless, quoted

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
HouseRules = Annotated[
    str, typer.Option("--house-rules", help="A ready or saved set of house rules, by name.", metavar="NAME")
]


@contextmanager
def refusals() -> Iterator[None]:
    """Ends the command with the message alone, and status 1."""
    try:
        yield
    except DicefightError as error:
        typer.echo(harmless(str(error)), err=True)
        raise typer.Exit(1) from None


def read_pairs(texts: Iterable[str]) -> dict[str, str]:
    pairs = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not key or not equals:
            raise SetupError(f"{quoted(text)} should be KEY=VALUE, such as hits=5.")
        pairs[key] = value
    return pairs
