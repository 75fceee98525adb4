"""The background thread, which does what falls due when nobody is asking."""

import logging
import threading

from dicefight.service import moves
from dicefight.service.fights import Fights
from dicefight.store import fights as stored
from dicefight.store.database import StorageError

_log = logging.getLogger(__name__)
_SECONDS_BETWEEN_ROUNDS = 1.0


class Keeper:
    def __init__(self, fights: Fights) -> None:
        self._fights = fights
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="keeper", daemon=True)

    def __enter__(self) -> "Keeper":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_ROUNDS):
            try:
                self.do_rounds()
            except StorageError:
                continue  # it is logged, and the next round tries again

    def do_rounds(self) -> None:
        fights = self._fights
        with fights.database.reading() as connection:
            due = stored.due_fights(connection, fights.clock())
        for fight_id in due:
            try:
                moves.follow_orders(fights, fights.read(fight_id))
            except Exception:  # one broken fight must not hold up the others
                _log.exception("Fight %s could not be moved on.", fight_id)
