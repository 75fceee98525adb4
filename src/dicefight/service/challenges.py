"""From setting a fight up to its first roll."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dicefight.core.errors import SetupError
from dicefight.core.log import context_of, opening_context
from dicefight.core.names import find_name
from dicefight.core.setup import Setup
from dicefight.core.words import listed
from dicefight.service import clocks, making, tokens
from dicefight.service.bout import Bout, Change
from dicefight.service.errors import ConflictError, ForbiddenError
from dicefight.service.events import Accepted, Began, Declined, TermsChanged
from dicefight.service.fair_dice import stir
from dicefight.service.fights import Fights
from dicefight.service.record import HOST, Arrangement, Player, Record, Ticket
from dicefight.service.seating import seat_players
from dicefight.service.seats import sit
from dicefight.store import fights as stored


@dataclass(frozen=True)
class Created:
    bout: Bout
    host_token: str

    def token(self, seat: str) -> str:
        return tokens.derived_token(self.host_token, self.bout.record.holder(seat))


@dataclass(frozen=True)
class Parties:
    """The seats that are held by signing in, and not by a link."""

    accounts: Mapping[str, str] = field(default_factory=dict)  # seat: the account's id. The referee's is a seat too.
    characters: Mapping[str, str] = field(default_factory=dict)  # seat: the character's id


_BY_LINKS = Parties()


def create(
    fights: Fights, setup: Setup, arrangement: Arrangement, parties: Parties = _BY_LINKS, house_rules: str = ""
) -> Created:
    clocks.checked(arrangement.clock)
    refereed, computed = (
        tuple(find_name(name, setup.names) for name in names)
        for names in (arrangement.referee_runs, arrangement.computer_runs)
    )
    if {each.name for each in setup.sheets if not each.owner} <= set(computed):
        raise SetupError("The computer cannot run every fighter. To watch it fight itself, use the balance lab.")
    arrangement = replace(arrangement, referee_runs=refereed, computer_runs=computed)
    players = seat_players(setup, arrangement, parties.accounts)
    fighting = arrangement.referee_fights or bool(parties.characters.keys() & players[-1].seats)
    arrangement = replace(arrangement, referee_fights=fighting and not arrangement.solo)
    record = Record(
        arrangement, players, fights.community.new_seed(), house_rules=house_rules, characters=dict(parties.characters)
    )
    host_token = tokens.new_token()
    with fights.creating(setup, record) as change:
        bout = change.bout
        stored.issue_ticket(change.connection, tokens.digest(host_token), bout.id, HOST)
        for number, player in enumerate(players):
            if has_link(record, player):
                token = tokens.derived_token(host_token, number)
                stored.issue_ticket(change.connection, tokens.digest(token), bout.id, number)
        if arrangement.solo:
            bout.change_player(len(players) - 1, replace(players[-1], taken=True, accepted=True))
            _begin(change)
    return Created(bout, host_token)


def has_link(record: Record, player: Player) -> bool:
    """Whoever sets a fight up sees its links, and must not play or referee someone else's character by them."""
    return not (player.account or player.computer) and not (
        player.referees and any(each.account for each in record.players)
    )


def accept(
    fights: Fights, ticket: Ticket, terms: int | None = None, consents: Collection[str] = (), phrase: str = ""
) -> None:
    """`terms` numbers the terms that the player saw. A term that needs consent is struck unless it is in `consents`."""
    with fights.changing(ticket.fight_id) as change:
        bout = change.bout
        player = sit(bout, ticket)
        if player.accepted or bout.match:
            return
        _check_open(bout, terms)
        if not player.fighters:
            raise ConflictError("The referee does not accept the fight, but gives the word to begin it.")
        if refused := [each for each in bout.setup.consents if each.key not in consents]:
            written = bout.setup.written()
            for consent in refused:
                consent.strike(written["fighters"], written["options"])
            change_made = listed(f"no {consent.key.replace('_', ' ')}" for consent in refused)
            _change_terms(bout, player, written["fighters"], written["options"], change_made)
        bout.change_player(ticket.player, replace(player, accepted=True))
        bout.note(Accepted(player.seats), *stir(bout, player, phrase))
        referee = bout.record.referee
        if _all_accepted(bout) and not (referee.taken or referee.fighters or referee.account):
            _begin(change)


def decline(fights: Fights, ticket: Ticket) -> None:
    with fights.changing(ticket.fight_id) as change:
        player = sit(change.bout, ticket)
        _check_open(change.bout)
        _check_own_terms(change.bout)
        change.bout.record.declined = True
        change.bout.note(Declined(player.seats))


def amend(fights: Fights, ticket: Ticket, sheets: Sequence[Mapping[str, Any]], options: Mapping[str, Any]) -> None:
    """Changes sheets or house rules before the fight. Everyone has to accept again."""
    with fights.changing(ticket.fight_id) as change:
        bout = change.bout
        player = sit(bout, ticket)
        _check_open(bout)
        _check_own_terms(bout)
        _change_terms(bout, player, sheets, options)


def give_the_word(fights: Fights, ticket: Ticket) -> None:
    with fights.changing(ticket.fight_id) as change:
        bout = change.bout
        if not sit(bout, ticket).referees:
            raise ForbiddenError("Only the referee gives the word to begin.")
        if bout.match:
            return
        _check_open(bout)
        if not may_begin(bout):
            raise ConflictError(f"This fight begins only when every player has agreed. {bout.awaiting}")
        _begin(change, by_referee=True)


def may_begin(bout: Bout) -> bool:
    """Whether the referee's word would begin the fight now."""
    record = bout.record
    accounts = record.billing or any(player.account and not player.referees for player in record.players)
    return _all_accepted(bout) or not (
        bout.setup.rulebook.needs_everyone or record.arrangement.referee_fights or accounts
    )


def _all_accepted(bout: Bout) -> bool:
    return all(player.accepted for player in bout.record.players if not player.referees)


def _check_open(bout: Bout, terms: int | None = None) -> None:
    if bout.status != "challenge":
        raise ConflictError("The challenge was declined." if bout.record.declined else "The fight has already begun.")
    if terms not in (None, bout.record.terms):
        raise ConflictError("The terms have changed since you read them. Look again, and then answer.")


def _check_own_terms(bout: Bout) -> None:
    if bout.record.billing:
        raise ForbiddenError("This bout belongs to a tournament. Withdraw there, or speak to its organiser.")


def _change_terms(
    bout: Bout, by: Player, sheets: Sequence[Mapping[str, Any]], options: Mapping[str, Any], change: str = ""
) -> None:
    old, new = bout.setup, Setup.checked(bout.setup.rulebook, sheets, options)
    if [(each.name, each.owner) for each in new.sheets] != [(each.name, each.owner) for each in old.sheets]:
        raise SetupError("The fighters' names and order cannot change. Set up a new fight instead.")
    was, now = old.options.written(), new.options.written()
    changed = [key.replace("_", " ") for key in now if now[key] != was.get(key)]
    changed += [
        f"{after.name}'s sheet"
        for before, after in zip(old.sheets, new.sheets, strict=True)
        if before.written() != after.written()
    ]
    if changed:
        bout.setup = new
        bout.record.terms += 1
        bout.record.house_rules *= was == now
        bout.record.players = tuple(replace(player, accepted=player.computer) for player in bout.record.players)
        bout.note(TermsChanged(by.seats, change or listed(changed)))


def _begin(change: Change, by_referee: bool = False) -> None:
    bout, arrangement = change.bout, change.bout.record.arrangement
    bout.match = bout.new_match(change.recall)
    began = Began(arrangement.solo, arrangement.table_dice, by_referee)
    context = opening_context(bout.setup) | context_of(bout.match)
    bout.write(bout.match.begin(bout.next_entry), before=[began], context=context)
    making.carry_in(change)
