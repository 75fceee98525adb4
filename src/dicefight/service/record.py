"""All that the service keeps about a fight, besides its set-up and its log."""

from dataclasses import dataclass, field, replace

from dicefight.core.dice import Seed
from dicefight.core.names import REFEREE


@dataclass(slots=True, frozen=True)
class Arrangement:
    """How a fight is run. None of it changes the rules."""

    table_dice: bool = False
    solo: bool = False  # one person runs every seat
    referee_fights: bool = False
    referee_runs: tuple[str, ...] = ()  # fighters, such as monsters
    referee_server_dice: bool = True  # with table dice, the server still rolls for the referee's fighters


@dataclass(slots=True, frozen=True)
class Player:
    """A person in the fight, and the seats that they speak for."""

    seats: tuple[str, ...]
    taken: bool = False
    accepted: bool = False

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


@dataclass(slots=True)
class Record:
    arrangement: Arrangement
    players: tuple[Player, ...]
    seed: Seed
    rules_version: int
    counter: int = 0
    last_entry: int = 0
    position_entry: int = 0  # none until the fight begins
    terms: int = 1  # counts changes to the set-up, so that nobody accepts terms that they have not seen
    declined: bool = False
    keys: dict[str, tuple[int, str]] = field(default_factory=dict)  # seat: its key, and the question that it is for
    orders: dict[str, dict[str, str]] = field(default_factory=dict)  # seat: topic: answer

    def copy(self) -> "Record":
        return replace(self, keys=dict(self.keys), orders=dict(self.orders))

    def change_player(self, number: int, player: Player) -> None:
        self.players = (*self.players[:number], player, *self.players[number + 1 :])

    def holder(self, seat: str) -> int:
        return next(number for number, player in enumerate(self.players) if seat in player.seats)

    @property
    def referee(self) -> Player:
        return self.players[self.holder(REFEREE)]
