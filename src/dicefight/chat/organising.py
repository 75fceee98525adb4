"""Tournaments in chat, and what an organiser can do about seats."""

from dicefight.chat.command import Command, shareable, tag
from dicefight.chat.messages import Message, Reply, whispered_code
from dicefight.core.errors import DicefightError, SetupError
from dicefight.core.rules.sheets import filled
from dicefight.core.text.names import find_name
from dicefight.core.text.words import fold, listed
from dicefight.service.chat.holds import Person, entrant_subject, seat_subject
from dicefight.service.errors import ConflictError, NotFoundError
from dicefight.service.tournaments import entering, organising, running
from dicefight.service.tournaments.overview import BracketShown, Overview, overview
from dicefight.service.tournaments.plans import Entry
from dicefight.store.chat import Hold

ENTER = "enter NAME, RACE, WEAPON, BRACKET, AVAILABILITY"
_MOST_SHOWN = 12


def _tournament(command: Command) -> Overview:
    if not (feeds := command.tournament_feeds):
        raise NotFoundError(f"No tournament is held here. Its organiser brings one in with {command.prefix}watch NAME.")
    return overview(command.community, feeds[0].subject, command.account)


def _organised_brackets(command: Command) -> list[BracketShown]:
    """Gives the brackets of this channel's tournament, if it has one and the speaker organises it."""
    if command.tournament_feeds and (tournament := _tournament(command)).you_organise:
        return tournament.brackets
    return []


def watch(command: Command) -> Reply:
    """Has the channel follow a tournament by its name or link, or a fight from the site by its link."""
    subject = command.rest.rpartition("/")[2]
    if "/f/" in command.rest:
        stored_fight = command.fights.visible(subject, None)
        if command.feeds.is_followed(stored_fight.id):
            raise ConflictError("That fight is told in a channel already.")
        command.feeds.follow(stored_fight.id, command.channel, stored_fight.record.last_entry)
        return Reply()
    with organising.reading(command.community, organising.find(command.community, subject)) as held:
        held.require(command.organiser())
    command.feeds.follow(held.tournament.id, command.channel)
    return Reply.aloud(f"{held.plan.name} is held here. To sign up: {command.prefix}{ENTER}")


def enter(command: Command) -> Reply:
    tournament, who = _tournament(command), command.heard.who
    parts = [each.strip() for each in command.rest.split(";" if ";" in command.rest else ",", 4)]
    if len(parts) < 5:
        raise SetupError(f"Say {command.prefix}{ENTER}. If a name holds a comma, put ; between them all.")
    given = dict(zip(("name", "race", "weapon", "bracket", "availability"), parts, strict=True))
    entry = filled(Entry, given | {"player": "" if command.account else who.nick, "ready_made": given["race"]}, "")
    entrant, code = command.holds.sign_up(who, tournament.id, entry)
    whispers = whispered_code(who, code, f"{entrant.name}'s entry")
    said = f"{entrant.name} is entered" + (", for the organiser to approve." if entrant.status == "pending" else ".")
    return Reply([Message.of(said)], whispers=whispers)


def own_entries(command: Command) -> Reply:
    """Answers `withdraw` and `check-in`."""
    tournament = _tournament(command)
    brackets = {each.id: each.plan.name for each in tournament.brackets}
    own = [
        each
        for each in command.holds.entrants(command.heard.who)
        if each.tournament_id == tournament.id and each.stands
    ]
    own = [each for each in own if fold(command.rest) in ("", fold(each.name), fold(brackets[each.bracket_id]))]
    if not own or (len(own) > 1 and command.verb == "withdraw"):
        raise NotFoundError(
            "Name one of your entries, by its character or its bracket." if own else "You have no such entry."
        )
    for each in own:
        if command.verb == "withdraw":
            entering.withdraw(command.fights, each)
        else:
            entering.check_in(command.community, each)
    names = listed(dict.fromkeys(each.name for each in own))
    return Reply.aloud(f"{names}: {'withdrawn' if command.verb == 'withdraw' else 'checked in'}.")


def bracket(command: Command) -> Reply:
    tournament = _tournament(command)
    shown = [_summary(each) for each in tournament.brackets if fold(command.rest) in ("", fold(each.plan.name))]
    return Reply.aloud(
        f"{tournament.plan.name}.", *shown, *filter(None, [shareable(command.community, f"/t/{tournament.id}")])
    )


def _summary(bracket: BracketShown) -> str:
    if bracket.status == "over":
        return f"{bracket.plan.name}: the champion is {bracket.champion or 'nobody'}."
    items = [f"{each.key} {each.billed} ({each.outcome})" for each in bracket.bouts if each.status in ("ready", "live")]
    items = items or [each.name for each in bracket.entries if each.status in ("pending", "approved")] or ["no entries"]
    more = f", and {len(items) - _MOST_SHOWN} more" if len(items) > _MOST_SHOWN else ""
    return f"{bracket.plan.name} ({bracket.status}): {'; '.join(items[:_MOST_SHOWN])}{more}."


def approve(command: Command) -> Reply:
    entering.approve_all(command.community, command.organiser(), _tournament(command).id)
    return Reply.aloud("All the entries are approved.")


def start(command: Command) -> Reply:
    running.start(command.fights, command.organiser(), _tournament(command).id, command.rest)
    return bracket(command)


def order(command: Command) -> Reply:
    """D27: for the bout that is named, or for every one whose fighters have stepped out."""
    tournament, by, begun = _tournament(command), command.organiser(), 0
    ready = [
        (each, bout) for each in tournament.brackets for bout in each.bouts if bout.status == "ready" and bout.fight
    ]
    ready = [
        (each, bout)
        for each, bout in ready
        if (bout.fight or "").startswith(command.tag) and command.rest.lower() in ("", bout.key.lower())
    ]
    refusal: DicefightError = NotFoundError("No such bout is ready to be fought.")
    for each, bout in ready:
        try:
            begun += bool(running.give_the_order(command.fights, by, tournament.id, each.id, bout.key))
        except ConflictError as error:
            refusal = error
    if not begun:
        raise refusal
    return Reply()


def result(command: Command) -> Reply:
    """Answers `result R1-2 NAME`."""
    tournament, (key, _, winner) = _tournament(command), command.rest.partition(" ")
    fitting = [each for each in tournament.brackets if any(bout.key.lower() == key.lower() for bout in each.bouts)]
    fitting = [each for each in fitting if any(fold(entry.name).startswith(fold(winner)) for entry in each.entries)]
    if len(fitting) != 1 or not winner:
        raise NotFoundError(f"Say {command.prefix}result BOUT WINNER, for a bout that only one bracket has.")
    running.record(command.fights, command.organiser(), tournament.id, fitting[0].id, key, winner)
    return Reply.aloud(f"The result of {key.upper()} is recorded.")


def seat(command: Command) -> Reply:
    """Answers `seat NAME NICK`: an entrant of this channel's tournament, or else a fighter in one of its fights."""
    by, (name, _, nick) = command.organiser(), command.rest.rpartition(" ")
    if not name:
        raise SetupError(f"Say {command.prefix}seat NAME NICK.")
    person, subjects = command.person(nick), dict[str, list[str]]()
    for entry in (entry for each in _organised_brackets(command) for entry in each.entries):
        subjects.setdefault(entry.name, []).append(entrant_subject(entry.id))
    for stored_fight in command.stored_fights:
        for number, player in enumerate(stored_fight.record.players):
            if stored_fight.status == "live" and not (stored_fight.record.billing or player.account or player.computer):
                subjects.setdefault(player.seats[0], [seat_subject(stored_fight.id, number)])
    if not subjects:
        raise NotFoundError(f"There is no entrant or fighter here for {by.name} to seat.")
    name = find_name(name, list(subjects))
    whispers = [each for subject in subjects[name] for each in command.give(subject, person, f"the seat of {name}")]
    return Reply([Message.of(f"{person.nick} now plays {name}.")], whispers=whispers)


def _restorable(command: Command) -> list[tuple[Hold, Person, str]]:
    """Finds dropped seats here whose nick is back, each with its fighter.

    An account is never restored by another's word.
    """
    names = {
        seat_subject(stored_fight.id, number): f"{player.seats[0]} in {tag(stored_fight.id)}"
        for stored_fight in command.stored_fights
        if stored_fight.status == "live"
        for number, player in enumerate(stored_fight.record.players)
    }
    unfinished = [each for each in _organised_brackets(command) if each.status != "over"]
    names |= {entrant_subject(entry.id): entry.name for each in unfinished for entry in each.entries}
    back = ((hold, command.heard.find(hold.nick)) for hold in command.holds.dropped() if hold.subject in names)
    return [(hold, person, names[hold.subject]) for hold, person in back if person]


def restore(command: Command) -> Reply:
    command.organiser()
    if not (found := _restorable(command)):
        return Reply.aside("No dropped seat has its nick here.")
    listing = listed(f"{person.nick} as {name}" for _, person, name in found)
    if command.rest.lower() != "yes":
        return Reply.aside(f"Dropped: {listing}. If these are the right people, say {command.prefix}restore yes.")
    command.holds.restore((hold, person) for hold, person, _ in found)
    return Reply.aloud(f"Restored: {listing}.")
