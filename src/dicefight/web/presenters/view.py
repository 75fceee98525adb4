"""A fight as one visitor sees it, in the pieces that the page swaps as it changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dicefight.core.engine import log
from dicefight.core.engine.log import LogEntry
from dicefight.core.rules.rulebook import Rulebook
from dicefight.core.rules.sheets import in_full
from dicefight.core.rules.state import FightState
from dicefight.core.story.cards import Card
from dicefight.core.story.events import Ended
from dicefight.core.story.spans import Line
from dicefight.service.context import Fights
from dicefight.service.fights.record import Player, Ticket
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.service.play import clocks, game_logs, standing_orders
from dicefight.service.setting_up import challenges, seats
from dicefight.web.presenters import controls
from dicefight.web.presenters.field import Field, field_of
from dicefight.web.templating import templates

_REGIONS = ("banner", "clocks", "standings", "challenge", "offers", "terms", "orders")


@dataclass(frozen=True)
class Standing:
    name: str
    team: str
    card: Card
    out: bool
    duty: str
    won: bool
    mine: bool


@dataclass(frozen=True)
class View:
    fights: Fights
    stored_fight: StoredFight
    base: str  # the page's own path
    ticket: Ticket | None = None
    moderates: bool = False
    csrf: str = ""  # for the forms among the pieces
    past: FightState[Any] | None = None  # in a replay, the fight as it then stood

    @property
    def rulebook(self) -> Rulebook[Any]:
        return self.stored_fight.setup.rulebook

    @cached_property
    def player(self) -> Player | None:
        return self.stored_fight.player(self.ticket) if self.ticket else None

    @property
    def seats(self) -> Sequence[str]:
        return self.player.seats if self.player else ()

    @property
    def viewer(self) -> str:
        """Who the page is drawn for. If that changes, the whole page has to be drawn again."""
        return f"{self.ticket.player if self.ticket else 'watching'}{' moderating' if self.moderates else ''}"

    @property
    def edition(self) -> str:
        """Changes when entries that were sent before would now be told otherwise: after a restore, or a hiding."""
        return f"{self.stored_fight.record.seed.hash} {len(self.stored_fight.record.hidden)}"

    @property
    def phrases(self) -> list[str]:
        record = self.stored_fight.record
        return [log.shown(each, record.hidden) for each in record.seed.phrases]

    def orders_revision(self, seat: str) -> str:
        return standing_orders.revision(self.stored_fight, seat)

    @property
    def my_move(self) -> bool:
        return any(seat in self.seats for seat in self.stored_fight.waiting_on)

    @property
    def may_step_in(self) -> bool:
        questions = self.stored_fight.match.questions if self.stored_fight.match else ()
        return any(question.fighter.name in self.seats and not question.must for question in questions)

    @property
    def title(self) -> str:
        return f"{'● Your move · ' if self.my_move else ''}{self.stored_fight.setup.title} · dicefight"

    @property
    def verdict(self) -> Line | None:
        result = self.stored_fight.fight.result
        return self.rulebook.narrator.narrate(Ended(result.outcome, result.winners)) if result else None

    @cached_property
    def standings(self) -> list[Standing]:
        fight, duties = (
            self.past or self.stored_fight.fight,
            self.stored_fight.match.duties if self.stored_fight.match and not self.past else {},
        )
        fighters = fight.in_order(fight.fighters) if len(fight.fighters) > 2 else fight.fighters
        winners = fight.result.winners if fight.result else ()
        return [
            Standing(
                name=each.name,
                team=each.sheet.team,
                card=self.stored_fight.card(fight, each),
                out=not each.in_fight,
                duty=duties.get(each.name, ""),
                won=each.name in winners,
                mine=each.name in self.seats and not self.stored_fight.record.arrangement.solo,
            )
            for each in fighters
        ]

    @property
    def field(self) -> Field | None:
        fight = self.past or self.stored_fight.fight
        cards = {each.name: each.card for each in self.standings}
        spots = [(fighter, spot) for fighter in fight.fighters if (spot := cards[fighter.name].spot)]
        return field_of(spots) if spots else None

    @cached_property
    def panels(self) -> list[controls.SeatPanel]:
        """The first is the seat that typed moves and emotes are for, unless another is picked."""
        if not (match := self.stored_fight.match):
            return []
        panels = [
            controls.seat_panel(seat, number, self.stored_fight.key(seat), match.duties.get(seat, ""), match.menu(seat))
            for number, seat in enumerate(self.seats)
            if seat in match.seats
        ]
        return sorted(panels, key=lambda panel: (not panel.duty, not panel.answers))

    @property
    def house_rules(self) -> dict[str, str]:
        changed = self.stored_fight.setup.options.changed()
        return {key.replace("_", " "): in_full(value) or "none" for key, value in changed.items()}

    @property
    def sheets(self) -> dict[str, dict[str, str]]:
        """What each sheet says that is not the rulebook's default."""
        return {
            sheet.name: {
                key.replace("_", " "): in_full(value) for key, value in sheet.changed().items() if key != "name"
            }
            for sheet in self.stored_fight.setup.sheets_of(self.stored_fight.fight)
        }

    @property
    def takes_a_log(self) -> bool:
        return bool(self.ticket and game_logs.may_use(self.stored_fight, self.ticket))

    @property
    def may_begin(self) -> bool:
        return challenges.may_begin(self.stored_fight)

    @property
    def orders_on_offer(self) -> Mapping[str, Mapping[str, str]]:
        return standing_orders.on_offer(self.rulebook)

    @property
    def seats_to_hand_over(self) -> list[str]:
        record, player = self.stored_fight.record, self.player
        everyone = [seat for each in record.players for seat in each.fighters]
        return [seat for seat in everyone if player and seats.may_hand_over(record, player, seat)]

    @property
    def seconds_left(self) -> dict[str, float]:
        return clocks.seconds_left(self.stored_fight, self.fights.uptime.now())

    def update(self, entries: Sequence[LogEntry]) -> dict[str, Any]:
        """What the page's script needs to bring itself up to date."""
        pieces: Any = templates.get_template("fight/pieces.html").module
        return {
            "revision": self.stored_fight.revision,
            "last": self.stored_fight.record.last_entry,
            "seed": self.stored_fight.record.seed.hash,
            "edition": self.edition,
            "viewer": self.viewer,
            "title": self.title,
            "status": self.stored_fight.status,
            "entries": [[entry.number, pieces.entry(self, entry)] for entry in entries],
            "regions": {name: getattr(pieces, name)(self) for name in _REGIONS},
        }
