"""Moving a bracket on: making its bouts' fights, hearing their results, and dropping what no longer fits."""

from dataclasses import dataclass, replace

from dicefight.brackets.pairings import NOBODY, Layout, Pairing
from dicefight.core.rules.setup import Setup
from dicefight.core.text.names import REFEREE
from dicefight.service.context import Fights
from dicefight.service.errors import ConflictError
from dicefight.service.fights.events import CalledOff
from dicefight.service.fights.record import Arrangement, Billing
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.service.play import making
from dicefight.service.setting_up import challenges
from dicefight.service.setting_up.challenges import Parties
from dicefight.service.tournaments.boards import Board
from dicefight.service.tournaments.organising import Held, changing
from dicefight.store.tournaments import BOUTS, BRACKETS, Bout, Result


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

    def decide(self, bout: Bout, result: Result, winner: int, drawn: bool = False, why: str = "") -> None:
        bout.result, bout.winner, bout.drawn, bout.rated_at = result, winner, drawn, None
        bout.begun |= result != "walkover"
        self.save(bout)
        self._close_fight(bout, why)

    def save(self, bout: Bout) -> None:
        self.board.bouts[bout.key] = bout
        BOUTS.put(self.held.connection, bout)

    def has_begun(self, bout: Bout) -> bool:
        """The fight is asked too, under its lock, since the bracket hears of it only a moment later."""
        if bout.begun or not bout.fights:
            return bout.begun
        with self.fights.changing(bout.fights[-1]) as change:
            return change.stored_fight.match is not None

    def _drop_what_no_longer_fits(self, layout: Layout) -> None:
        """The one guard for corrections, swaps and substitutes: none may change a bout that has begun."""
        board, pairings = self.board, {each.key: each for each in layout.pairings}
        for bout in list(board.bouts.values()):
            pairing = pairings.get(bout.key)
            same_places = pairing is not None and list(pairing.places) == bout.places
            if same_places and (bout.result or bout.entrants == [board.at(each).id for each in bout.places]):
                continue
            if self.has_begun(bout):
                raise ConflictError(f"That would change bout {bout.key}, {board.billed(bout)}, which has begun.")
            self._close_fight(bout, "the bracket has changed")
            del board.bouts[bout.key]
            BOUTS.remove(self.held.connection, bracket_id=board.bracket.id, key=bout.key)

    def _bout(self, pairing: Pairing) -> Bout:
        board, places = self.board, list(pairing.places)
        made = Bout(board.bracket.id, pairing.key, places, [board.at(each).id for each in places])
        return board.bouts.get(pairing.key, made)

    def _give_walkovers(self, layout: Layout) -> bool:
        out, given = self.board.out, False
        for pairing in layout.pairings:
            present = [place for place in pairing.places if place not in out]
            if pairing.ready and len(present) < 2:
                gone = next(self.board.at(place) for place in pairing.places if place in out)
                winner = present[0] if present else NOBODY
                self.decide(self._bout(pairing), "walkover", winner, why=f"{gone.name} is {gone.status}")
                given = True
        return given

    def _pair(self, layout: Layout) -> bool:
        draw = self.board.draw
        paired = draw.moved_on(layout, self.board.out)
        self.board.bracket.rounds = [[list(pair) for pair in each] for each in paired.rounds]
        return paired is not draw

    def _prepare(self, pairing: Pairing) -> None:
        bout = self._bout(pairing)
        if not bout.fights:
            self.make_fight(bout, pairing.title)
        if len(pairing.places) > 2 and self.board.out:
            self._excuse_from_contest(bout)

    def make_fight(self, bout: Bout, title: str) -> None:
        board, tournament = self.board, self.held.tournament
        entrants = [board.entrants[each] for each in bout.entrants]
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
        made = challenges.create(self.fights, setup, arrangement, parties, board.plan.house_rules).stored_fight
        with self.fights.changing(made.id) as change:
            record = change.stored_fight.record
            billed = f"{tournament.plan['name']}, {board.plan.name}: {title}"
            record.billing = Billing(tournament.id, board.bracket.id, bout.key, billed)
            change.stored_fight.change_player(record.holder(REFEREE), replace(record.referee, taken=True))
        bout.fights = [*bout.fights, made.id]
        self.save(bout)

    def _excuse_from_contest(self, bout: Bout) -> None:
        """Takes those who are out from an all-in contest.

        Whoever is out holds nobody up, and forfeits as soon as it begins.
        """
        with self.fights.changing(bout.fights[-1]) as change:
            stored_fight, record = change.stored_fight, change.stored_fight.record
            gone = {self.board.at(place).name: self.board.at(place).status for place in sorted(self.board.out)}
            for number, player in enumerate(record.players):
                if player.fighters and gone.keys() >= set(player.fighters):
                    stored_fight.change_player(number, replace(player, accepted=True))
            for name, status in gone.items():
                if stored_fight.status == "live" and stored_fight.fight.named(name).in_fight:
                    making.impose(change, f'forfeit "{name}" | {status}')

    def _close_fight(self, bout: Bout, why: str) -> None:
        if not bout.fights:
            return
        with self.fights.changing(bout.fights[-1]) as change:
            stored_fight = change.stored_fight
            if stored_fight.status == "challenge":
                stored_fight.record.declined = True
                stored_fight.note(CalledOff(why))
            elif stored_fight.status == "live" and bout.winner >= 0:
                won = self.board.entrants[bout.entrants[bout.places.index(bout.winner)]]
                making.impose(change, f'end "{won.name}" | {why}')
            elif stored_fight.status == "live":
                making.impose(change, f"end | {why}")
            mark_reported(stored_fight)

    def hear(self, stored_fight: StoredFight, billing: Billing) -> None:
        board = self.board
        bout = board.bouts.get(billing.key)
        if not bout or bout.result or bout.fights[-1:] != [stored_fight.id] or not stored_fight.match:
            return
        bout.begun, bout.live = True, not stored_fight.fight.result
        if result := stored_fight.fight.result:
            won = [
                p
                for p, each in zip(bout.places, bout.entrants, strict=True)
                if board.entrants[each].name in result.winners
            ]
            if won or not board.draw.eliminates:
                self.decide(bout, "fought", won[0] if won else NOBODY, drawn=not won)
                bout.rated_at = None if board.plan.table_dice else stored_fight.now
            else:
                self.make_fight(bout, "fought again after a draw")
        self.save(bout)


def mark_reported(stored_fight: StoredFight) -> None:
    if stored_fight.record.billing:
        stored_fight.record.billing = replace(stored_fight.record.billing, reported=stored_fight.report)


def collect(fights: Fights, fight_id: str) -> None:
    """Tells a fight's bracket how it stands. Both change in one transaction, so a result counts exactly once."""
    stored_fight = fights.read(fight_id)
    if not (billing := stored_fight.record.billing) or not stored_fight.unreported:
        return
    with changing(fights.community, billing.tournament) as held:
        progress = Progress.of(fights, held, billing.bracket)
        with fights.changing(fight_id) as change:
            mark_reported(change.stored_fight)
        progress.hear(change.stored_fight, billing)
        progress.settle()
