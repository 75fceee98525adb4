"""A tournament as its organiser sees it: with the revision of each part that can be edited."""

from dataclasses import dataclass
from itertools import islice

from dicefight.service.context import Fights
from dicefight.service.revisions import revision_of
from dicefight.service.tournaments.boards import Board, bout_revision, entry_revision, pending_revision
from dicefight.service.tournaments.organising import reading
from dicefight.service.tournaments.overview import Overview, overview_of
from dicefight.store.accounts import Account

_MOST_AWAITED = 256


@dataclass(frozen=True)
class Desk:
    tournament: Overview
    boards: dict[str, Board]  # by bracket, from the same moment
    awaiting: dict[str, str]  # whom each bout that is ready waits for, by its fight

    @property
    def settings_revision(self) -> str:
        return revision_of(self.tournament.plan.written())

    @property
    def pending_revision(self) -> str:
        return pending_revision(each for board in self.boards.values() for each in board.entrants.values())

    def plan_revision(self, bracket_id: str) -> str:
        return revision_of(self.boards[bracket_id].bracket.plan)

    def bout_revision(self, bracket_id: str, key: str) -> str:
        return bout_revision(self.boards[bracket_id].bouts[key])

    def entry_revision(self, bracket_id: str, entrant_id: str) -> str:
        return entry_revision(self.boards[bracket_id].entrants[entrant_id])

    def is_recorded(self, bracket_id: str, key: str) -> bool:
        return self.boards[bracket_id].bouts[key].result == "recorded"


def desk(fights: Fights, by: Account, tournament_id: str) -> Desk:
    with reading(fights.community, tournament_id) as held:
        held.require(by)
        boards = [Board.of(held, each) for each in held.brackets]
    tournament = overview_of(held, boards, by, fights.community.clock())
    ready = (bout.fight for each in tournament.brackets for bout in each.bouts if bout.status == "ready" and bout.fight)
    awaiting = {each.id: each.awaiting for each in fights.read_all(islice(ready, _MOST_AWAITED))}
    return Desk(tournament, {each.bracket.id: each for each in boards}, awaiting)
