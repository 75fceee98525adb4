"""Odds for stored fights, and the balance lab. Each gives a future, and works within a budget of time."""

from concurrent.futures import Future

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.log import canonical
from dicefight.core.setup import Setup
from dicefight.odds import jobs, lab
from dicefight.odds.chances import Odds
from dicefight.odds.history import History, Stop
from dicefight.odds.jobs import Written
from dicefight.service import rate_limits
from dicefight.service.bout import Bout
from dicefight.service.errors import ForbiddenError
from dicefight.service.fights import Fights
from dicefight.service.record import Ticket
from dicefight.store import fights as stored

_SECONDS_FOR_ODDS, _SECONDS_FOR_A_CHART, _SECONDS_IN_THE_LAB = 2, 3, 8
_MOST_EXACT_STOPS, _MOST_ESTIMATED_STOPS = 400, 40


def _odds(fights: Fights, bout: Bout, seat: str) -> Future[Odds]:
    position, record = bout.match.position if bout.match else None, bout.record
    key = "odds", bout.id, record.seed.hash, record.terms, record.position_entry, seat
    return fights.analyst.ask(key, jobs.odds_of, Written.of(bout.setup), position, seat, _SECONDS_FOR_ODDS)


def chances(fights: Fights, bout: Bout) -> Future[Odds]:
    """For anyone who may watch. It names no move."""
    return _odds(fights, bout, "")


def hint(fights: Fights, bout: Bout, ticket: Ticket) -> Future[Odds]:
    if not bout.record.arrangement.hints:
        raise ForbiddenError("Hints are off in this fight.")
    own = bout.player(ticket).seats
    asked = (each.fighter.name for each in bout.playing.prompt.questions if each.fighter.name in own)
    return _odds(fights, bout, next(asked, ""))


def history(fights: Fights, bout: Bout) -> Future[History]:
    """Choices are reviewed only once the fight is over, or the review would be a hint."""
    key = "history", bout.id, bout.record.seed.hash, bout.playing.position.entry
    if known := fights.analyst.known(key):
        return known
    with fights.database.reading() as connection:
        numbers = [each for each in stored.changing_entries(connection, bout.id) if each <= key[-1]]
    most = _MOST_EXACT_STOPS if bout.setup.solver and len(bout.setup.names) <= 2 else _MOST_ESTIMATED_STOPS
    review = bout.status == "finished" and len(numbers) <= most
    entries = [fights.log(bout, each - 1, each)[0] for each in numbers[:: -(len(numbers) // most + 1)][::-1]]
    stops = [Stop(each.number, each.seat, each.text, fights.position(bout, each.number)) for each in entries]
    return fights.analyst.ask(key, jobs.history_of, Written.of(bout.setup), stops, _SECONDS_FOR_A_CHART, review)


def simulate(fights: Fights, setup: Setup, vary: str, count: int, seed: str, who: str) -> Future[list[lab.Finding]]:
    if not 1 <= count <= limits.SIMULATED_FIGHTS_ON_A_PAGE:
        most = limits.SIMULATED_FIGHTS_ON_A_PAGE
        raise SetupError(f"The lab plays 1 to {most:,} fights here. For more, there is `dicefight simulate`.")
    lab.variants(setup, vary)
    rate_limits.SIMULATIONS.count(fights.community, who)
    written = Written.of(setup)
    key = "lab", written.rules, canonical(written.terms), vary, count, seed
    return fights.analyst.ask(key, jobs.findings_of, written, vary, count, seed, _SECONDS_IN_THE_LAB)
