"""Moving a bracket on: making its bouts' fights, hearing their results, and dropping what no longer fits."""

from dataclasses import dataclass, field, replace

from dicefight.brackets.pairings import NOBODY, Layout, Pairing
from dicefight.core.rules.setup import Setup
from dicefight.core.text.names import REFEREE
from dicefight.service.context import Fights
from dicefight.service.errors import ConflictError
from dicefight.service.fights.events import CalledOff, Reopened
from dicefight.service.fights.record import Arrangement, Billing
from dicefight.service.fights.stored_fight import StoredFight
from dicefight.service.play import making
from dicefight.service.setting_up import challenges
from dicefight.service.setting_up.challenges import Parties
from dicefight.service.tournaments.boards import Board
from dicefight.service.tournaments.organising import Held, changing
from dicefight.store.tournaments import BOUTS, BRACKETS, Bout, Entrant, Result


@dataclass
class Progress:
    """A bracket under its tournament's lock. Change the board, and then `settle`."""

    fights: Fights
    held: Held
    board: Board
    # Bouts that no longer fit. A Swiss round that is paired again may have the same people meet after all.
    _set_aside: list[Bout] = field(default_factory=list)

    @classmethod
    def of(cls, fights: Fights, held: Held, bracket: str) -> "Progress":
        return cls(fights, held, Board.of(held, held.bracket(bracket)))

    def settle(self) -> None:
        board = self.board
        layout = board.lay_out()
        self._set_aside_what_no_longer_fits(layout)
        while self._give_walkovers(layout) or self._pair(layout):
            layout = board.lay_out()
        for pairing in layout.pairings:
            if pairing.ready:
                self._prepare(pairing)
        while self._set_aside:
            self.close_fight(self._set_aside.pop(), "the bracket has changed")
        bracket = board.bracket
        bracket.champion = board.at(layout.champion).name if layout.champion >= 0 else ""
        bracket.ended_at = (bracket.ended_at or self.fights.community.clock()) if layout.over else None
        BRACKETS.put(self.held.connection, bracket)

    def decide(self, bout: Bout, result: Result, winner: int, drawn: bool = False, why: str = "") -> None:
        bout.result, bout.winner, bout.drawn, bout.rated_at = result, winner, drawn, None
        bout.begun |= result != "walkover"
        self.save(bout)
        self.close_fight(bout, why)

    def reopen(self, bout: Bout) -> None:
        """Clears a recorded result or a walkover. The bout is then as its fight left it, which may be decided."""
        bout.result, bout.winner, bout.drawn, bout.rated_at = "", NOBODY, False, None
        bout.begun, bout.live = len(bout.fights) > 1, False
        self.save(bout)
        if not bout.fights:
            return
        with self.fights.changing(bout.fights[-1]) as change:
            stored_fight, record = change.stored_fight, change.stored_fight.record
            assert record.billing
            if record.declined:
                record.declined = False
                stored_fight.note(Reopened())
            elif record.billing.stopped:
                making.impose(change, "take-back", before=[Reopened()])
            record.billing = replace(record.billing, stopped=False, standings={})
        self.catch_up(bout)

    def unpair_rounds_after(self, bout: Bout) -> None:
        """Has a Swiss pair its later rounds again, since they were paired from this bout's result."""
        board = self.board
        if board.draw.format == "swiss":
            played = next(each.round for each in board.lay_out().pairings if each.key == bout.key)
            board.bracket.rounds = board.bracket.rounds[:played]

    def reinstate(self, entrant: Entrant) -> None:
        """Clears the walkovers that were given against an entrant. In a Swiss, those of past rounds stand."""
        board, place = self.board, self.board.bracket.places.index(entrant.id)
        rounds = {each.key: each.round for each in board.lay_out().pairings}
        latest = max((rounds[each.key] for each in board.bouts.values() if self.has_begun(each)), default=0)
        lost = [
            each
            for each in board.bouts.values()
            if each.result == "walkover" and entrant.id in each.entrants and each.winner != place
        ]
        if board.draw.format == "contest" and latest and not lost:
            raise ConflictError(f"The contest has begun without {entrant.name}.")
        if board.draw.format == "swiss" and (lost := [each for each in lost if rounds[each.key] >= latest]):
            self.unpair_rounds_after(min(lost, key=lambda each: rounds[each.key]))
        for bout in lost:
            self.reopen(bout)

    def fought_result(self, bout: Bout) -> tuple[int, bool] | None:
        """The winner's place and whether it was drawn, if the bout's fight was fought to its end."""
        if not bout.fights:
            return None
        stored_fight = self.fights.read(bout.fights[-1])
        result, billing = stored_fight.match and stored_fight.fight.result, stored_fight.record.billing
        if not result or not billing or billing.stopped:
            return None
        places = zip(bout.places, stored_fight.setup.names, strict=True)
        winner = next((place for place, name in places if name in result.winners), NOBODY)
        return winner, winner == NOBODY

    def save(self, bout: Bout) -> None:
        self.board.bouts[bout.key] = bout
        BOUTS.put(self.held.connection, bout)

    def has_begun(self, bout: Bout) -> bool:
        """The fight is asked too, under its lock, since the bracket hears of it only a moment later."""
        if bout.begun or not bout.fights:
            return bout.begun
        with self.fights.changing(bout.fights[-1]) as change:
            return change.stored_fight.match is not None

    def _set_aside_what_no_longer_fits(self, layout: Layout) -> None:
        """The one guard for corrections, swaps and substitutes: none may change a bout that has begun."""
        board, pairings = self.board, {each.key: each for each in layout.pairings}
        for bout in list(board.bouts.values()):
            pairing = pairings.get(bout.key)
            same_places = pairing is not None and list(pairing.places) == bout.places
            if same_places and (bout.result or bout.entrants == [board.at(each).id for each in bout.places]):
                continue
            if self.has_begun(bout):
                raise ConflictError(f"That would change bout {bout.key}, {board.billed(bout)}, which has begun.")
            self._set_aside.append(bout)
            del board.bouts[bout.key]
            BOUTS.remove(self.held.connection, bracket_id=board.bracket.id, key=bout.key)

    def _bout(self, pairing: Pairing) -> Bout:
        board, places = self.board, list(pairing.places)
        if pairing.key in board.bouts:
            return board.bouts[pairing.key]
        made = Bout(board.bracket.id, pairing.key, places, [board.at(each).id for each in places])
        if not (old := next((each for each in self._set_aside if {*each.entrants} == {*made.entrants}), None)):
            return made
        if (old.key, old.places, old.entrants, old.result) == (made.key, made.places, made.entrants, ""):
            self._set_aside.remove(old)
            self.save(old)
            return old
        return replace(made, at=old.at, proposed_at=old.proposed_at, proposed_by=old.proposed_by)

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

    def close_fight(self, bout: Bout, why: str) -> None:
        """Calls the bout's fight off or ends it, and has its fighters' records follow the bout's result."""
        if not bout.fights:
            return
        with self.fights.changing(bout.fights[-1]) as change:
            stored_fight, record = change.stored_fight, change.stored_fight.record
            assert record.billing
            seats = dict(zip(bout.places, stored_fight.setup.names, strict=True))
            if stored_fight.status == "challenge":
                record.declined = True
                stored_fight.note(CalledOff(why))
            elif stored_fight.status == "live":
                making.impose(change, f'end "{seats[bout.winner]}" | {why}' if bout.winner >= 0 else f"end | {why}")
                record.billing = replace(record.billing, stopped=True)
            others = "drawn" if bout.drawn else "lost"
            standings = {seat: "won" if place == bout.winner else others for place, seat in seats.items()}
            record.billing = replace(record.billing, standings={} if bout.result == "fought" else standings)
            mark_reported(stored_fight)

    def catch_up(self, bout: Bout) -> None:
        """Brings an undecided bout up to date with its fight, of which the bracket hears only a moment later."""
        if bout.result or not bout.fights:
            return
        with self.fights.changing(bout.fights[-1]) as change:
            mark_reported(stored_fight := change.stored_fight)
        if not stored_fight.match:
            return
        bout.begun, bout.live = True, not stored_fight.fight.result
        if fought := self.fought_result(bout):
            winner, drawn = fought
            if drawn and self.board.draw.eliminates:
                self.make_fight(bout, "fought again after a draw")
            else:
                self.decide(bout, "fought", winner, drawn)
                self._count(bout, stored_fight)
        self.save(bout)

    def _count(self, bout: Bout, stored_fight: StoredFight) -> None:
        """Takes from a finished fight its scores, and the time by which ratings order it."""
        if score := self.board.rulebook.score:
            bout.scores = [score(stored_fight.fight.named(name)) for name in stored_fight.setup.names]
        if not self.board.plan.table_dice:
            last = stored_fight.record.position_entry
            bout.rated_at = self.fights.log(stored_fight, last - 1, last)[0].at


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
        if (bout := progress.board.bouts.get(billing.key)) and bout.fights[-1:] == [fight_id]:
            progress.catch_up(bout)
        progress.settle()
