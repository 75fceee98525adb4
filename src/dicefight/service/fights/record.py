"""All that the service keeps about a fight, besides its set-up and its log."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from dicefight.core.dice.faces import Seed
from dicefight.core.text.names import REFEREE

Visibility = Literal["public", "unlisted", "private"]


@dataclass(slots=True, frozen=True)
class Arrangement:
    """How a fight is run. None of it changes the rules."""

    table_dice: bool = False
    solo: bool = False  # one person runs every seat
    referee_fights: bool = False
    referee_runs: tuple[str, ...] = ()  # fighters, such as monsters
    referee_server_dice: bool = True  # with table dice, the server still rolls for the referee's fighters
    visibility: Visibility = "unlisted"
    hints: bool = True
    computer_runs: tuple[str, ...] = ()  # fighters
    clock: int = 0  # seconds for each answer, or none
    surprised: tuple[str, ...] = ()  # fighters who lose their first turn
    hidden: tuple[str, ...] = ()  # the referee's fighters whose numbers the players do not see


@dataclass(slots=True, frozen=True)
class Player:
    """A person in the fight, and the seats that they speak for."""

    seats: tuple[str, ...]
    taken: bool = False
    accepted: bool = False
    account: str = ""  # its id, if the seats are held by signing in
    computer: bool = False
    listens: bool = False  # a browser has asked to hear of their turns, by the seat's link
    linked_by: str = ""  # the id of the account that handed these seats over, and whose link holds them

    @property
    def referees(self) -> bool:
        return REFEREE in self.seats

    @property
    def fighters(self) -> tuple[str, ...]:
        return tuple(seat for seat in self.seats if seat != REFEREE)


@dataclass(slots=True, frozen=True)
class Ticket:
    """Proof that a request comes from this player."""

    fight_id: str
    player: int


HOST = -1  # the ticket of whoever set the fight up, which shows the links and speaks for no seat


@dataclass(slots=True, frozen=True)
class Billing:
    """Where a fight stands in a tournament."""

    tournament: str
    bracket: str
    key: str
    title: str
    reported: str = "challenge"  # the fight's `report`, as the bracket last heard it
    stopped: bool = False  # the bracket ended it, by a recorded result or a walkover
    standings: dict[str, str] = field(default_factory=dict)  # by seat, where the result is not the fight's own


@dataclass(slots=True)
class Timer:
    question: str
    due: float
    warned: bool = False


@dataclass(slots=True)
class Clocks:
    """All times are running time."""

    timers: dict[str, Timer] = field(default_factory=dict)  # by seat
    request_due: float | None = None  # for the answers to a take-back, draw or ruling
    stopped_at: float | None = None  # the timers stand still through a pause or a request
    paused: bool = False
    asking_pause: tuple[int, ...] = ()  # players
    misses: dict[str, int] = field(default_factory=dict)  # in a row, by seat


@dataclass(slots=True)
class FightRecord:
    arrangement: Arrangement
    players: tuple[Player, ...]
    seed: Seed
    earlier_seeds: tuple[str, ...] = ()
    counter: int = 0
    last_entry: int = 0
    last_hash: str = ""
    position_entry: int = 0  # none until the fight begins
    turn_entry: int = 0  # the one that opened the latest turn
    context: dict[str, Any] = field(default_factory=dict)  # as the log has it so far
    hidden: tuple[str, ...] = ()  # digests of emotes and phrases
    house_rules: str = ""  # the name of the saved set, while the options are still that set's
    characters: dict[str, str] = field(default_factory=dict)  # seat: the stored character's id
    billing: Billing | None = None
    clocks: Clocks = field(default_factory=Clocks)
    terms: int = 1  # counts changes to the set-up, so that nobody accepts terms that they have not seen
    declined: bool = False
    keys: dict[str, tuple[int, str]] = field(default_factory=dict)  # seat: its key, and the question that it is for
    orders: dict[str, dict[str, str]] = field(default_factory=dict)  # seat: topic: answer
    choosing: tuple[
        str, ...
    ] = ()  # seats that have taken an answer back, and whose orders wait until they give another
    undone: tuple[tuple[int, int], ...] = ()  # for each take-back, the entry that it went back to, and its own
    sheets_wanted: tuple[str, ...] = ()  # fighters whose players have yet to bring their sheets

    def copy(self) -> "FightRecord":
        clocks = deepcopy(self.clocks) if self.arrangement.clock else self.clocks
        return replace(self, keys=dict(self.keys), orders=dict(self.orders), clocks=clocks)

    def holder(self, seat: str) -> int:
        return next(number for number, player in enumerate(self.players) if seat in player.seats)

    @property
    def refereed(self) -> bool:
        """Whether there is a referee who is not also fighting."""
        return self.referee.taken and not self.arrangement.referee_fights

    @property
    def referee(self) -> Player:
        return self.players[self.holder(REFEREE)]
