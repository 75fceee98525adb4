"""A tournament as anyone may see it. Pages, the API, commands, posts and calendars are all made from this."""

from dataclasses import dataclass
from typing import Literal

from dicefight.brackets.pairings import NOBODY, Format, Pairing
from dicefight.service.community import Community
from dicefight.service.tournaments.boards import Board
from dicefight.service.tournaments.organising import reading
from dicefight.service.tournaments.plans import BracketPlan, Plan
from dicefight.store.accounts import Account
from dicefight.store.tournaments import Bout, Entrant, EntryStatus

BoutStatus = Literal["waiting", "bye", "ready", "live", "fought", "recorded", "walkover", "drawn", "absent"]


@dataclass(frozen=True)
class EntryShown:
    id: str
    name: str
    player: str
    race: str
    weapon: str
    availability: str
    status: EntryStatus
    reason: str
    checked_in: bool
    seed: int | None
    by_link: bool


@dataclass(frozen=True)
class BoutShown:
    key: str
    round: int
    title: str
    section: str
    fed_by: tuple[str, ...]
    fighters: list[str]  # "bye" for nobody, and "" for one who is not known yet
    entrants: list[str]  # their ids, once the bout is made
    status: BoutStatus
    winner: str | None
    fight: str | None
    at: float | None
    proposed_at: float | None
    proposed_by: str

    @property
    def billed(self) -> str:
        return " vs ".join(name or "?" for name in self.fighters) if len(self.fighters) == 2 else "Everyone"

    @property
    def decided(self) -> bool:
        return self.status not in ("waiting", "bye", "ready", "live")

    @property
    def outcome(self) -> str:
        won = {"fought": "wins", "recorded": "wins, as recorded", "walkover": "wins by walkover"}
        others = {"absent": "both absent", "drawn": "a draw", "ready": "to be fought"}
        return f"{self.winner} {won[self.status]}" if self.status in won else others.get(self.status, self.status)


@dataclass(frozen=True)
class StandingShown:
    rank: int
    name: str
    won: int
    drawn: int
    lost: int
    points: float
    tie_break: float


@dataclass(frozen=True)
class BracketShown:
    id: str
    plan: BracketPlan
    format: Format
    status: Literal["sign-up", "running", "over"]
    seeding: str
    champion: str | None
    entries: list[EntryShown]
    bouts: list[BoutShown]
    standings: list[StandingShown]


@dataclass(frozen=True)
class Overview:
    id: str
    revision: int
    plan: Plan
    takes_entries: bool
    you_organise: bool
    brackets: list[BracketShown]


def overview(community: Community, tournament_id: str, reader: Account | None = None) -> Overview:
    with reading(community, tournament_id) as held:
        boards, plan, organises = [Board.of(held, each) for each in held.brackets], held.plan, held.organised_by(reader)
    brackets = [_bracket(board, reader, organises) for board in boards]
    open_ = plan.takes_entries(community.clock()) and any(each.status == "sign-up" for each in brackets)
    return Overview(tournament_id, held.tournament.revision, plan, open_, organises, brackets)


def _bracket(board: Board, reader: Account | None, organises: bool) -> BracketShown:
    bracket, layout = board.bracket, board.lay_out()
    seeds = {entrant: place for place, entrant in enumerate(bracket.places, 1)}
    entries = [
        entry_shown(each, seeds.get(each.id), private)
        for each in board.entrants.values()
        if (private := organises or bool(reader and reader.id == each.account_id)) or each.stands or each.id in seeds
    ]
    return BracketShown(
        id=bracket.id,
        plan=board.plan,
        format=board.draw.format,
        status="over" if layout.over else "running" if bracket.places else "sign-up",
        seeding=bracket.seeding,
        champion=bracket.champion or None,
        entries=entries,
        bouts=[_bout(board, each) for each in layout.pairings if set(each.places) != {NOBODY}],
        standings=[
            StandingShown(
                each.rank, board.at(each.place).name, each.won, each.drawn, each.lost, each.points, each.tie_break
            )
            for each in layout.standings
        ],
    )


def entry_shown(entrant: Entrant, seed: int | None = None, private: bool = True) -> EntryShown:
    """The reason for a denial, and when someone is free, are between them and the organiser."""
    return EntryShown(
        id=entrant.id,
        name=entrant.name,
        player=entrant.player,
        race=entrant.race,
        weapon=entrant.weapon,
        availability=entrant.availability if private else "",
        status=entrant.status,
        reason=entrant.reason if private else "",
        checked_in=entrant.checked_in,
        seed=seed,
        by_link=not entrant.account_id,
    )


def _status(pairing: Pairing, bout: Bout) -> BoutStatus:
    if bout.result:
        return bout.result if bout.winner >= 0 else "drawn" if bout.drawn else "absent"
    if NOBODY in pairing.places:
        return "bye"
    return "waiting" if not pairing.ready else "live" if bout.live else "ready"


def _bout(board: Board, pairing: Pairing) -> BoutShown:
    bout, names = board.bouts.get(pairing.key) or Bout("", "", [], []), board.names(pairing)
    return BoutShown(
        key=pairing.key,
        round=pairing.round,
        title=pairing.title,
        section=pairing.section,
        fed_by=pairing.fed_by,
        fighters=names,
        entrants=bout.entrants,
        status=_status(pairing, bout),
        winner=names[pairing.places.index(pairing.winner)] if pairing.winner >= 0 else None,
        fight=bout.fights[-1] if bout.fights else None,
        at=bout.at,
        proposed_at=bout.proposed_at,
        proposed_by=bout.proposed_by,
    )
