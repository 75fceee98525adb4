"""What an organiser does once sign-up is over."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from dicefight.brackets.draws import lot
from dicefight.brackets.pairings import NOBODY
from dicefight.core.errors import SetupError
from dicefight.core.text.names import REFEREE
from dicefight.core.text.words import counted, listed, quoted, tidy
from dicefight.service import tokens
from dicefight.service.context import Fights
from dicefight.service.errors import ConflictError
from dicefight.service.fights.record import Ticket
from dicefight.service.revisions import check_revision
from dicefight.service.setting_up import challenges
from dicefight.service.tournaments import ratings
from dicefight.service.tournaments.boards import bout_revision
from dicefight.service.tournaments.organising import changing
from dicefight.service.tournaments.progress import Progress, collect
from dicefight.store.accounts import Account
from dicefight.store.chat import FEEDS
from dicefight.store.tournaments import BOUTS, BRACKETS, ENTRANTS, TOURNAMENTS, Bout, Entrant

Seeding = Literal["random", "rating", "hand"]
Undecided = Literal["draw", "absent"]


@contextmanager
def _running(
    fights: Fights, by: Account, tournament_id: str, bracket: str, revision: str | None = None
) -> Iterator[Progress]:
    with changing(fights.community, tournament_id, by) as held:
        progress = Progress.of(fights, held, bracket)
        held.check_revision(revision, progress.board.revision, "This bracket's list of entrants")
        yield progress
        progress.settle()


def start(
    fights: Fights,
    by: Account,
    tournament_id: str,
    bracket: str,
    seeding: Seeding = "random",
    seed: str = "",
    order: Sequence[str] = (),
    revision: str | None = None,
) -> None:
    """Draws a bracket and starts it.

    By hand, `order` names the top seeds. Whatever is left to chance is drawn from `seed`, which is published.
    """
    with _running(fights, by, tournament_id, bracket, revision) as progress:
        board, field = progress.board, _field(progress)
        seed = "".join(filter(str.isprintable, tidy(seed[:100]))) or tokens.new_id()
        field.sort(key=lambda each: lot(seed, each.name))
        how = "at random"
        if seeding == "rating":
            skill = {each.key: each.rating for each in ratings.table(fights.community, board.bracket.rules)}
            field.sort(key=lambda each: -skill.get(ratings.key_of(each), ratings.UNRATED))
            how = "by rating, and then at random"
        elif seeding == "hand":
            top = list({found.id: found for found in (board.entrant(name, field) for name in order)}.values())
            if not top or len(top) < len(order):
                raise SetupError("To seed by hand, name the entrants from the top seed down, each once.")
            field, how = top + [each for each in field if each not in top], "by hand, and then at random"
        board.bracket.places = [each.id for each in field]
        board.bracket.seeding = f"Seeded {how} from {quoted(seed) if len(seed) < 60 else seed}."


def _field(progress: Progress) -> list[Entrant]:
    board = progress.board
    if board.bracket.places:
        raise ConflictError(f"The bracket {quoted(board.plan.name)} has started already.")
    if pending := [each.name for each in board.entrants.values() if each.status == "pending"]:
        raise ConflictError(f"First approve or deny {listed(pending)}.")
    field = [each for each in board.entrants.values() if each.stands]
    if progress.held.plan.check_in:
        for absent in (each for each in field if not each.checked_in):
            ENTRANTS.put(progress.held.connection, replace(absent, status="withdrawn", reason="did not check in"))
        field = [each for each in field if each.checked_in]
    if len(field) < 2:
        raise ConflictError(
            f"A bracket needs 2 entrants, and this has {counted(len(field), 'who is', 'who are')} ready."
        )
    return field


def current_bout(progress: Progress, key: str, revision: str | None) -> Bout:
    """Finds a bout as its fight now stands, and refuses an edit that was made from an earlier state of it."""
    board, bout = progress.board, progress.board.bout(key)
    before = bout_revision(bout)
    progress.catch_up(bout)
    if bout.result:
        won = f"{board.entrants[bout.entrants[bout.places.index(bout.winner)]].name} won" if bout.winner >= 0 else ""
        now = f"It is decided: {won or 'nobody won'}."
    else:
        now = f"It is {board.billed(bout)}, and {'is being fought' if bout.live else 'has not begun'}."
    # The tournament's own revision cannot vouch for what the bracket has only just heard.
    check = progress.held.check_revision if bout_revision(bout) == before else check_revision
    check(revision, bout_revision(bout), f"Bout {bout.key}", now)
    return bout


def give_the_order(
    fights: Fights, by: Account, tournament_id: str, bracket: str, key: str, revision: str | None = None
) -> str:
    """D27: begins a bout, and gives the id of its fight."""
    with _running(fights, by, tournament_id, bracket) as progress:
        bout = current_bout(progress, key, revision)
        if bout.result:
            raise ConflictError(f"Bout {bout.key} is decided.")
        stored_fight = fights.read(bout.fights[-1])
        challenges.give_the_word(fights, Ticket(stored_fight.id, stored_fight.record.holder(REFEREE)))
    collect(fights, stored_fight.id)
    return stored_fight.id


def record(
    fights: Fights,
    by: Account,
    tournament_id: str,
    bracket: str,
    key: str,
    winner: str = "",
    undecided: Undecided | None = None,
    revision: str | None = None,
) -> None:
    """Records the result of a bout that was fought elsewhere or not at all, or corrects any result."""
    with _running(fights, by, tournament_id, bracket) as progress:
        board, bout = progress.board, current_bout(progress, key, revision)
        if bool(winner) == bool(undecided):
            raise SetupError("Give the winner, or else say that it was a draw or that both were absent.")
        if undecided == "draw" and board.draw.eliminates:
            raise ConflictError("This bracket needs a winner in every bout. Have it fought again, or name one.")
        place = NOBODY
        if winner:
            won = board.entrant(winner, [board.entrants[each] for each in bout.entrants])
            place = bout.places[bout.entrants.index(won.id)]
        if bout.result and (bout.winner, bout.drawn) == (place, undecided == "draw"):
            return
        progress.unpair_rounds_after(bout)
        if progress.fought_result(bout) == (place, undecided == "draw"):
            progress.reopen(bout)
        else:
            progress.decide(bout, "recorded", place, undecided == "draw", "the organiser has recorded its result")


def clear(fights: Fights, by: Account, tournament_id: str, bracket: str, key: str, revision: str | None = None) -> None:
    """Clears a recorded result. A fight that it stopped goes on, and one that it overruled counts again."""
    with _running(fights, by, tournament_id, bracket) as progress:
        bout = current_bout(progress, key, revision)
        if bout.result != "recorded":
            advice = {"fought": " It was fought here, so correct it instead.", "walkover": " Reinstate whoever is out."}
            raise ConflictError(f"Bout {bout.key} has no recorded result to clear.{advice.get(bout.result, '')}")
        progress.unpair_rounds_after(bout)
        progress.reopen(bout)


def delete(fights: Fights, by: Account, tournament_id: str, revision: str | None = None) -> None:
    """Deletes a tournament with its entries, unless a bout has been fought here and so is on people's records."""
    with fights.database.writing() as connection:
        with changing(fights.community, tournament_id, by) as held:
            held.check_revision(revision, "", "This tournament")
            for bracket in held.brackets:
                _delete_bracket(Progress.of(fights, held, bracket.id))
        FEEDS.remove(connection, subject=tournament_id)
        TOURNAMENTS.remove(connection, id=tournament_id)


def _delete_bracket(progress: Progress) -> None:
    board, connection = progress.board, progress.held.connection
    for bout in board.bouts.values():
        progress.close_fight(bout, "the tournament is deleted")
        for fight_id in bout.fights:
            with progress.fights.changing(fight_id) as change:
                if change.stored_fight.match:
                    raise ConflictError(f"{board.billed(bout)} has been fought here, so this tournament is kept.")
    BOUTS.remove(connection, bracket_id=board.bracket.id)
    ENTRANTS.remove(connection, bracket_id=board.bracket.id)
    BRACKETS.remove(connection, id=board.bracket.id)


def _placed(progress: Progress, name: str) -> tuple[int, Entrant]:
    board = progress.board
    entrant = board.entrant(name)
    if entrant.id not in board.bracket.places:
        raise ConflictError(f"{entrant.name} has no place in this bracket.")
    return board.bracket.places.index(entrant.id), entrant


def swap(
    fights: Fights, by: Account, tournament_id: str, bracket: str, one: str, other: str, revision: str | None = None
) -> None:
    with _running(fights, by, tournament_id, bracket, revision) as progress:
        board, pair = progress.board, [_placed(progress, name) for name in (one, other)]
        for place, entrant in pair:
            own = [each for each in board.bouts.values() if place in each.places]
            if not entrant.stands or any(each.result or progress.has_begun(each) for each in own):
                raise ConflictError(f"{entrant.name} has had a bout or has left, so their seed cannot be swapped.")
        for (place, _), (_, entrant) in zip(pair, reversed(pair), strict=True):
            board.bracket.places[place] = entrant.id
        board.bracket.seeding += f" {pair[0][1].name} and {pair[1][1].name} were swapped."


def substitute(
    fights: Fights,
    by: Account,
    tournament_id: str,
    bracket: str,
    leaving: str,
    coming: str,
    revision: str | None = None,
) -> None:
    """Gives one entrant's place, as it stands, to another who has been entered since the start."""
    with _running(fights, by, tournament_id, bracket, revision) as progress:
        board = progress.board
        (place, old), new = _placed(progress, leaving), board.entrant(coming)
        if new.id in board.bracket.places or new.status != "approved":
            raise ConflictError(f"A substitute is an approved entrant who has no place yet, and {new.name} is not.")
        if board.bracket.ended_at:
            raise ConflictError("This bracket is over.")
        board.bracket.places[place] = new.id
        board.bracket.seeding += f" {new.name} took the place of {old.name}."
        if old.stands:
            old.status, old.reason = "withdrawn", f"replaced by {new.name}"
            ENTRANTS.put(progress.held.connection, old)
