"""What can happen in a shinobi fight."""

from dicefight.core.story.events import Event, Modifier, tagged


@tagged("ChakraSpent")
class ChakraSpent(Event):
    who: str
    jutsu: str
    cp: int
    left: int
    upkeep: bool = False


@tagged("TurnGiven")
class TurnGiven(Event):
    who: str
    stacked: bool
    rule: str


@tagged("Tied")
class Tied(Event):
    who: tuple[str, ...]


@tagged("Prevailed")
class Prevailed(Event):
    """An answer has won its contest. `verb` is the move's own, and `ally` is whom it was made for."""

    who: str
    verb: str
    ally: str = ""


@tagged("Interposed")
class Interposed(Event):
    who: str
    ally: str


@tagged("Struck")
class Struck(Event):
    who: str
    target: str
    jutsu: str = ""
    critical: bool = False


@tagged("Damaged")
class Damaged(Event):
    who: str
    parts: tuple[Modifier, ...]
    amount: int
    hp: int
    doubled: bool = False
    dr: int = 0
    soaked: int = 0
    shielded: int = 0


@tagged("Restored")
class Restored(Event):
    """`jutsu` is the one that healed, and none for regeneration."""

    who: str
    hp: int
    cp: int = 0
    jutsu: str = ""


@tagged("Left")
class Left(Event):
    who: str
    how: str


@tagged("Summoned")
class Summoned(Event):
    who: str
    owner: str


@tagged("Stunned")
class Stunned(Event):
    who: str
    kind: str
    rounds: int
    dc: int | None = None
    lengthened: bool = False


@tagged("Freed")
class Freed(Event):
    who: str
    rule: str


@tagged("TurnLost")
class TurnLost(Event):
    who: str
    condition: str


@tagged("Marked")
class Marked(Event):
    who: str
    condition: str


@tagged("Affected")
class Affected(Event):
    who: str
    jutsu: str
    grants: dict[str, int]
    rounds: int | None = None
    ongoing: str = ""
    words: str = ""  # what it does, if that is more than those two
    until: str = ""


@tagged("WoreOff")
class WoreOff(Event):
    """Of a condition, a buff, or what a hit left behind."""

    who: str
    what: str


@tagged("Noted")
class Noted(Event):
    jutsu: str
    target: str
    note: str


@tagged("ChakraLost")
class ChakraLost(Event):
    who: str
    cp: int
    left: int


@tagged("StockUsed")
class StockUsed(Event):
    who: str
    jutsu: str
    left: int


@tagged("Found")
class Found(Event):
    """A try at hiding has failed."""

    who: str
    by: str
