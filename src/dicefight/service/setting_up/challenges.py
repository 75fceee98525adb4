"""From setting a fight up to its first roll."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dicefight.core.engine.log import context_of, opening_context
from dicefight.core.errors import SetupError
from dicefight.core.rules.setup import Setup
from dicefight.core.text.names import find_name
from dicefight.core.text.words import listed
from dicefight.service import tokens
from dicefight.service.context import Fights
from dicefight.service.errors import ConflictError, ForbiddenError, StaleError
from dicefight.service.fights.events import Accepted, Began, Declined, TermsChanged
from dicefight.service.fights.fair_dice import stir
from dicefight.service.fights.record import HOST, Arrangement, FightRecord, Player, Ticket
from dicefight.service.fights.stored_fight import Change, StoredFight
from dicefight.service.play import clocks, making
from dicefight.service.setting_up.seating import seat_players
from dicefight.service.setting_up.seats import sit
from dicefight.store import fights as stored
from dicefight.store.pushes import NOTICES, Notice


@dataclass(frozen=True)
class Created:
    stored_fight: StoredFight
    host_token: str

    def token(self, seat: str) -> str:
        return tokens.derived_token(self.host_token, self.stored_fight.record.holder(seat))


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
    record = FightRecord(
        arrangement, players, fights.community.new_seed(), house_rules=house_rules, characters=dict(parties.characters)
    )
    host_token = tokens.new_token()
    with fights.creating(setup, record) as change:
        stored_fight = change.stored_fight
        stored.issue_ticket(change.connection, tokens.digest(host_token), stored_fight.id, HOST)
        for number, player in enumerate(players):
            if has_link(record, player):
                token = tokens.derived_token(host_token, number)
                stored.issue_ticket(change.connection, tokens.digest(token), stored_fight.id, number)
        if arrangement.solo:
            stored_fight.change_player(len(players) - 1, replace(players[-1], taken=True, accepted=True))
            _begin(change)
    return Created(stored_fight, host_token)


def has_link(record: FightRecord, player: Player) -> bool:
    """Whether the player is given a link.

    Whoever sets a fight up sees its links, and must not play or referee someone else's character by them.
    """
    return not (player.account or player.computer) and not (
        player.referees and any(each.account for each in record.players)
    )


def accept(
    fights: Fights, ticket: Ticket, terms: int | None = None, consents: Collection[str] = (), phrase: str = ""
) -> None:
    """Accepts a challenge.

    `terms` numbers the terms that the player saw. A term that needs consent is struck unless it is in `consents`.
    """
    with fights.changing(ticket.fight_id) as change:
        stored_fight = change.stored_fight
        player = sit(stored_fight, ticket)
        if player.accepted or stored_fight.match:
            return
        _check_open(stored_fight, terms)
        if not player.fighters:
            raise ConflictError("The referee does not accept the fight, but gives the word to begin it.")
        if refused := [each for each in stored_fight.setup.consents if each.key not in consents]:
            written = stored_fight.setup.written()
            for consent in refused:
                consent.strike(written["fighters"], written["options"])
            change_made = listed(f"no {consent.key.replace('_', ' ')}" for consent in refused)
            _change_terms(stored_fight, player, written["fighters"], written["options"], change_made)
        stored_fight.change_player(ticket.player, replace(player, accepted=True))
        stored_fight.note(Accepted(player.seats), *stir(stored_fight, player, phrase))
        referee = stored_fight.record.referee
        if _all_accepted(stored_fight) and not (referee.taken or referee.fighters or referee.account):
            _begin(change)


def decline(fights: Fights, ticket: Ticket) -> None:
    with fights.changing(ticket.fight_id) as change:
        player = sit(change.stored_fight, ticket)
        _check_open(change.stored_fight)
        _check_own_terms(change.stored_fight)
        change.stored_fight.record.declined = True
        change.stored_fight.note(Declined(player.seats))
        for number, other in enumerate(change.stored_fight.record.players):
            if number != ticket.player and (other.account or other.listens):
                NOTICES.add(change.connection, Notice(ticket.fight_id, number, "declined"))


def amend(
    fights: Fights,
    ticket: Ticket,
    sheets: Sequence[Mapping[str, Any]],
    options: Mapping[str, Any],
    terms: int | None = None,
) -> None:
    """Changes sheets or house rules before the fight. Everyone has to accept again."""
    with fights.changing(ticket.fight_id) as change:
        stored_fight = change.stored_fight
        player = sit(stored_fight, ticket)
        _check_open(stored_fight, terms)
        _check_own_terms(stored_fight)
        _change_terms(stored_fight, player, sheets, options)


def give_the_word(fights: Fights, ticket: Ticket) -> None:
    with fights.changing(ticket.fight_id) as change:
        stored_fight = change.stored_fight
        if not sit(stored_fight, ticket).referees:
            raise ForbiddenError("Only the referee gives the word to begin.")
        if stored_fight.match:
            return
        _check_open(stored_fight)
        if not may_begin(stored_fight):
            raise ConflictError(f"This fight begins only when every player has agreed. {stored_fight.awaiting}")
        _begin(change, by_referee=True)


def may_begin(stored_fight: StoredFight) -> bool:
    """Whether the referee's word would begin the fight now."""
    record = stored_fight.record
    accounts = record.billing or any(player.account and not player.referees for player in record.players)
    return _all_accepted(stored_fight) or not (
        stored_fight.setup.rulebook.needs_everyone or record.arrangement.referee_fights or accounts
    )


def _all_accepted(stored_fight: StoredFight) -> bool:
    return all(player.accepted for player in stored_fight.record.players if not player.referees)


def _check_open(stored_fight: StoredFight, terms: int | None = None) -> None:
    if stored_fight.status != "challenge":
        raise ConflictError(
            "The challenge was declined." if stored_fight.record.declined else "The fight has already begun."
        )
    if terms not in (None, stored_fight.record.terms):
        raise StaleError("The terms have changed since you read them. Look again, and then answer.")


def _check_own_terms(stored_fight: StoredFight) -> None:
    if stored_fight.record.billing:
        raise ForbiddenError("This bout belongs to a tournament. Withdraw there, or speak to its organiser.")


def _change_terms(
    stored_fight: StoredFight,
    by: Player,
    sheets: Sequence[Mapping[str, Any]],
    options: Mapping[str, Any],
    change: str = "",
) -> None:
    old, new = stored_fight.setup, Setup.checked(stored_fight.setup.rulebook, sheets, options)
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
        stored_fight.setup = new
        stored_fight.record.terms += 1
        if was != now:
            stored_fight.record.house_rules = ""
        stored_fight.record.players = tuple(
            replace(player, accepted=player.computer) for player in stored_fight.record.players
        )
        stored_fight.note(TermsChanged(by.seats, change or listed(changed)))


def _begin(change: Change, by_referee: bool = False) -> None:
    stored_fight, arrangement = change.stored_fight, change.stored_fight.record.arrangement
    stored_fight.match = stored_fight.new_match(change.recall)
    began = Began(arrangement.solo, arrangement.table_dice, by_referee)
    context = opening_context(stored_fight.setup) | context_of(stored_fight.match)
    stored_fight.write(stored_fight.match.begin(stored_fight.next_entry), before=[began], context=context)
    making.carry_in(change)
