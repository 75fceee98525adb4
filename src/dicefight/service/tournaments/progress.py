"""Moving a bracket on: making its bouts' fights, hearing their results, and dropping what no longer fits."""

from dataclasses import dataclass, replace

from dicefight.core.names import REFEREE
from dicefight.core.setup import Setup
from dicefight.service import challenges, making
from dicefight.service.bout import Bout
from dicefight.service.challenges import Parties
from dicefight.service.errors import ConflictError
from dicefight.service.events import CalledOff
from dicefight.service.fights import Fights
from dicefight.service.record import Arrangement, Billing
from dicefight.service.tournaments.boards import Board
from dicefight.service.tournaments.organising import Held, changing
from dicefight.store.tournaments import BRACKETS, FIXTURES, Fixture, Result
from dicefight.tournament.pairings import NOBODY, Layout, Pairing


@dataclass
class Progress:
    """A bracket under its tournament's lock. Change the board, and then `settle`."""

    fights: Fights
    held: Held
    board: Board

    @classmethod
    def of(cls, fights: Fights, held: Held, bracket: str) -> "Progress":
        return cls(fights, held, Board.of(held, held.bracket(bracket)))

    def settle(self) -> None:
        board = self.board
        layout = board.lay_out()
        self._drop_what_no_longer_fits(layout)
        while self._give_walkovers(layout) or self._pair(layout):
            layout = board.lay_out()
        for pairing in layout.pairings:
            if pairing.ready:
                self._prepare(pairing)
        bracket = board.bracket
        bracket.champion = board.at(layout.champion).name if layout.champion >= 0 else ""
        bracket.ended_at = (bracket.ended_at or self.fights.community.clock()) if layout.over else None
        BRACKETS.put(self.held.connection, bracket)

    def decide(self, fixture: Fixture, result: Result, winner: int, drawn: bool = False, why: str = "") -> None:
        fixture.result, fixture.winner, fixture.drawn, fixture.rated_at = result, winner, drawn, None
        fixture.begun |= result != "walkover"
        self.save(fixture)
        self._close_fight(fixture, why)

    def save(self, fixture: Fixture) -> None:
        self.board.fixtures[fixture.key] = fixture
        FIXTURES.put(self.held.connection, fixture)

    def has_begun(self, fixture: Fixture) -> bool:
        """The fight is asked too, under its lock, since the bracket hears of it only a moment later."""
        if fixture.begun or not fixture.fights:
            return fixture.begun
        with self.fights.changing(fixture.fights[-1]) as change:
            return change.bout.match is not None

    def _drop_what_no_longer_fits(self, layout: Layout) -> None:
        """The one guard for corrections, swaps and substitutes: none may change a bout that has begun."""
        board, pairings = self.board, {each.key: each for each in layout.pairings}
        for fixture in list(board.fixtures.values()):
            pairing = pairings.get(fixture.key)
            same_places = pairing is not None and list(pairing.places) == fixture.places
            if same_places and (fixture.result or fixture.entrants == [board.at(each).id for each in fixture.places]):
                continue
            if self.has_begun(fixture):
                raise ConflictError(f"That would change bout {fixture.key}, {board.billed(fixture)}, which has begun.")
            self._close_fight(fixture, "the bracket has changed")
            del board.fixtures[fixture.key]
            FIXTURES.remove(self.held.connection, bracket_id=board.bracket.id, key=fixture.key)

    def _fixture(self, pairing: Pairing) -> Fixture:
        board, places = self.board, list(pairing.places)
        made = Fixture(board.bracket.id, pairing.key, places, [board.at(each).id for each in places])
        return board.fixtures.get(pairing.key, made)

    def _give_walkovers(self, layout: Layout) -> bool:
        out, given = self.board.out, False
        for pairing in layout.pairings:
            present = [place for place in pairing.places if place not in out]
            if pairing.ready and len(present) < 2:
                gone = next(self.board.at(place) for place in pairing.places if place in out)
                winner = present[0] if present else NOBODY
                self.decide(self._fixture(pairing), "walkover", winner, why=f"{gone.name} is {gone.status}")
                given = True
        return given

    def _pair(self, layout: Layout) -> bool:
        draw = self.board.draw
        paired = draw.moved_on(layout, self.board.out)
        self.board.bracket.rounds = [[list(pair) for pair in each] for each in paired.rounds]
        return paired is not draw

    def _prepare(self, pairing: Pairing) -> None:
        fixture = self._fixture(pairing)
        if not fixture.fights:
            self.make_fight(fixture, pairing.title)
        if len(pairing.places) > 2 and self.board.out:
            self._excuse_from_contest(fixture)

    def make_fight(self, fixture: Fixture, title: str) -> None:
        board, tournament = self.board, self.held.tournament
        entrants = [board.entrants[each] for each in fixture.entrants]
        setup = Setup.checked(board.rulebook, [each.sheet for each in entrants], board.plan.options)
        accounts = {each.name: each.account_id for each in entrants if each.account_id}
        arrangement = Arrangement(
            table_dice=board.plan.table_dice,
            referee_fights=tournament.account_id in accounts.values(),
            visibility="public",
            hints=False,
            clock=board.plan.clock,
        )
        characters = {each.name: each.character_id for each in entrants if each.character_id}
        parties = Parties(accounts | {REFEREE: tournament.account_id or ""}, characters)
        made = challenges.create(self.fights, setup, arrangement, parties, board.plan.house_rules).bout
        with self.fights.changing(made.id) as change:
            record = change.bout.record
            billed = f"{tournament.plan['name']}, {board.plan.name}: {title}"
            record.billing = Billing(tournament.id, board.bracket.id, fixture.key, billed)
            change.bout.change_player(record.holder(REFEREE), replace(record.referee, taken=True))
        fixture.fights = [*fixture.fights, made.id]
        self.save(fixture)

    def _excuse_from_contest(self, fixture: Fixture) -> None:
        """Whoever is out holds nobody up, and forfeits as soon as it begins."""
        with self.fights.changing(fixture.fights[-1]) as change:
            bout, record = change.bout, change.bout.record
            gone = {self.board.at(place).name: self.board.at(place).status for place in sorted(self.board.out)}
            for number, player in enumerate(record.players):
                if player.fighters and gone.keys() >= set(player.fighters):
                    bout.change_player(number, replace(player, accepted=True))
            for name, status in gone.items():
                if bout.status == "live" and bout.fight.named(name).in_fight:
                    making.impose(change, f'forfeit "{name}" | {status}')

    def _close_fight(self, fixture: Fixture, why: str) -> None:
        if not fixture.fights:
            return
        with self.fights.changing(fixture.fights[-1]) as change:
            bout = change.bout
            if bout.status == "challenge":
                bout.record.declined = True
                bout.note(CalledOff(why))
            elif bout.status == "live" and fixture.winner >= 0:
                won = self.board.entrants[fixture.entrants[fixture.places.index(fixture.winner)]]
                making.impose(change, f'end "{won.name}" | {why}')
            elif bout.status == "live":
                making.impose(change, f"end | {why}")
            mark_reported(bout)

    def hear(self, bout: Bout, billing: Billing) -> None:
        board = self.board
        fixture = board.fixtures.get(billing.key)
        if not fixture or fixture.result or fixture.fights[-1:] != [bout.id] or not bout.match:
            return
        fixture.begun, fixture.live = True, not bout.fight.result
        if result := bout.fight.result:
            won = [
                p
                for p, each in zip(fixture.places, fixture.entrants, strict=True)
                if board.entrants[each].name in result.winners
            ]
            if won or not board.draw.eliminates:
                self.decide(fixture, "fought", won[0] if won else NOBODY, drawn=not won)
                fixture.rated_at = None if board.plan.table_dice else bout.now
            else:
                self.make_fight(fixture, "fought again after a draw")
        self.save(fixture)


def mark_reported(bout: Bout) -> None:
    if bout.record.billing:
        bout.record.billing = replace(bout.record.billing, reported=bout.report)


def collect(fights: Fights, fight_id: str) -> None:
    """Tells a fight's bracket how it stands. Both change in one transaction, so a result counts exactly once."""
    bout = fights.read(fight_id)
    if not (billing := bout.record.billing) or not bout.unreported:
        return
    with changing(fights.community, billing.tournament) as held:
        progress = Progress.of(fights, held, billing.bracket)
        with fights.changing(fight_id) as change:
            mark_reported(change.bout)
        progress.hear(change.bout, billing)
        progress.settle()
