"""What can happen in a bout, and how it is told."""

from dicefight.core.events import Event, tagged
from dicefight.core.narration import narrator_for
from dicefight.core.story import Line, line, name

NARRATOR = narrator_for({"ring-out": "by a ring-out"})


@tagged("Driven")
class Driven(Event):
    who: str
    steps: int


@NARRATOR.tells
def _driven(event: Driven) -> Line:
    return line(name(event.who), f" is driven back, and has {event.steps} to the edge.", tone="result", rule="U1")
