"""What can happen in a bout, and how it is told."""

from dicefight.core.story.events import Event, tagged
from dicefight.core.story.narration import narrator_for
from dicefight.core.story.spans import Line, line, name

NARRATOR = narrator_for({"ring-out": "by a ring-out"})


@tagged("Driven")
class Driven(Event):
    who: str
    steps: int


@NARRATOR.tells
def _driven(event: Driven) -> Line:
    return line(name(event.who), f" is driven back, and has {event.steps} to the edge.", tone="result", rule="U1")
