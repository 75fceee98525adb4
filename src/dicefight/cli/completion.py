"""Tab completion, from the offers."""

from collections.abc import Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from dicefight.core.engine.match import Match
from dicefight.core.errors import MoveError
from dicefight.core.moves.hints import suggestions
from dicefight.core.text.names import find_speaker, has_speaker


class MoveCompleter(Completer):
    def __init__(self, match: Match, seat: str) -> None:
        self._match = match
        self._seat = seat

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed, seat = document.text_before_cursor, self._seat
        speakers: Iterable[str] = self._match.seats
        if "|" in typed:
            return
        if has_speaker(typed, self._match.seats):
            try:
                seat, _ = find_speaker(typed, self._match.seats)
            except MoveError:
                return
            typed, speakers = typed.partition(":")[2], ()
        typed = typed.lstrip()
        for move, hint in suggestions(self._match.menu(seat), typed):
            yield Completion(move, -len(typed), display_meta=hint)
        for speaker in speakers:
            if typed and speaker.casefold().startswith(typed.casefold()):
                yield Completion(f"{speaker}: ", -len(typed), display_meta="speak for this seat")
