"""What can happen in a fight."""

from dicefight.core.story.events import Event, tagged


@tagged("Moved")
class Moved(Event):
    who: str
    start: int
    end: int
    ran: bool = False


@tagged("Landed")
class Landed(Event):
    """An attack roll has won. `emote` is the attacker's."""

    attacker: str
    defender: str
    emote: str = ""
    helpless: bool = False


@tagged("Avoided")
class Avoided(Event):
    """`emote` is the defender's."""

    defender: str
    rule: str
    emote: str = ""


@tagged("SmiteWasted")
class SmiteWasted(Event):
    who: str
    target: str


@tagged("Hit")
class Hit(Event):
    who: str
    hits: int
    limit: int


@tagged("Fell")
class Fell(Event):
    who: str
    how: str
    rule: str


@tagged("Cured")
class Cured(Event):
    who: str
    hits: int
    woke: bool = False


@tagged("Affected")
class Affected(Event):
    who: str
    effect: str
    rule: str
    rounds: int = 0


@tagged("Lifted")
class Lifted(Event):
    who: str
    effect: str


@tagged("TurnLost")
class TurnLost(Event):
    who: str
    condition: str


@tagged("SpellLost")
class SpellLost(Event):
    who: str
    spell: str
    rule: str
    countered_with: str = ""


@tagged("Warded")
class Warded(Event):
    who: str
    ward: str


@tagged("StruckBack")
class StruckBack(Event):
    who: str
    ward: str
    attacker: str


@tagged("Summoned")
class Summoned(Event):
    who: str
    creature: str
    rounds: int = 0


@tagged("Unmoved")
class Unmoved(Event):
    who: str
    by: str
    rule: str


@tagged("LeftToRuling")
class LeftToRuling(Event):
    spell: str
    target: str
    note: str = ""
