"""Tournaments in chat, and what an organiser can do about seats."""

from dicefight.chat.messages import Message, Reply, whispered_code
from dicefight.chat.parley import Parley, shareable, tag
from dicefight.core.errors import DicefightError, SetupError
from dicefight.core.names import find_name
from dicefight.core.sheets import filled
from dicefight.core.words import fold, listed
from dicefight.service.chat.holds import Person, entrant_subject, seat_subject
from dicefight.service.errors import ConflictError, NotFoundError
from dicefight.service.tournaments import entering, organising, running
from dicefight.service.tournaments.overview import BracketShown, Overview, overview
from dicefight.service.tournaments.plans import Entry
from dicefight.store.chat import Hold

ENTER = "enter NAME, RACE, WEAPON, BRACKET, AVAILABILITY"
_MOST_SHOWN = 12


def _event(parley: Parley) -> Overview:
    if not (feeds := parley.tournament_feeds):
        raise NotFoundError(f"No tournament is held here. Its organiser brings one in with {parley.prefix}watch NAME.")
    return overview(parley.community, feeds[0].subject, parley.account)


def _organised_brackets(parley: Parley) -> list[BracketShown]:
    """Those of this channel's tournament, if it has one and the speaker organises it."""
    if parley.tournament_feeds and (event := _event(parley)).you_organise:
        return event.brackets
    return []


def watch(parley: Parley) -> Reply:
    """A tournament by its name or link, or a fight from the site by its link."""
    subject = parley.rest.rpartition("/")[2]
    if "/f/" in parley.rest:
        bout = parley.fights.visible(subject, None)
        if parley.feeds.is_followed(bout.id):
            raise ConflictError("That fight is told in a channel already.")
        parley.feeds.follow(bout.id, parley.channel, bout.record.last_entry)
        return Reply()
    with organising.reading(parley.community, organising.find(parley.community, subject)) as held:
        held.require(parley.organiser())
    parley.feeds.follow(held.tournament.id, parley.channel)
    return Reply.aloud(f"{held.plan.name} is held here. To sign up: {parley.prefix}{ENTER}")


def enter(parley: Parley) -> Reply:
    event, who = _event(parley), parley.heard.who
    parts = [each.strip() for each in parley.rest.split(";" if ";" in parley.rest else ",", 4)]
    if len(parts) < 5:
        raise SetupError(f"Say {parley.prefix}{ENTER}. If a name holds a comma, put ; between them all.")
    given = dict(zip(("name", "race", "weapon", "bracket", "availability"), parts, strict=True))
    entry = filled(Entry, given | {"player": "" if parley.account else who.nick, "ready_made": given["race"]}, "")
    entrant, code = parley.holds.sign_up(who, event.id, entry)
    whispers = whispered_code(who, code, f"{entrant.name}'s entry")
    said = f"{entrant.name} is entered" + (", for the organiser to approve." if entrant.status == "pending" else ".")
    return Reply([Message.of(said)], whispers=whispers)


def own_entries(parley: Parley) -> Reply:
    """`withdraw` and `check-in`."""
    event = _event(parley)
    brackets = {each.id: each.plan.name for each in event.brackets}
    own = [each for each in parley.holds.entrants(parley.heard.who) if each.tournament_id == event.id and each.stands]
    own = [each for each in own if fold(parley.rest) in ("", fold(each.name), fold(brackets[each.bracket_id]))]
    if not own or (len(own) > 1 and parley.verb == "withdraw"):
        raise NotFoundError(
            "Name one of your entries, by its character or its bracket." if own else "You have no such entry."
        )
    for each in own:
        if parley.verb == "withdraw":
            entering.withdraw(parley.fights, each)
        else:
            entering.check_in(parley.community, each)
    names = listed(dict.fromkeys(each.name for each in own))
    return Reply.aloud(f"{names}: {'withdrawn' if parley.verb == 'withdraw' else 'checked in'}.")


def bracket(parley: Parley) -> Reply:
    event = _event(parley)
    shown = [_summary(each) for each in event.brackets if fold(parley.rest) in ("", fold(each.plan.name))]
    return Reply.aloud(f"{event.plan.name}.", *shown, *filter(None, [shareable(parley.community, f"/t/{event.id}")]))


def _summary(bracket: BracketShown) -> str:
    if bracket.status == "over":
        return f"{bracket.plan.name}: the champion is {bracket.champion or 'nobody'}."
    items = [f"{each.key} {each.billed} ({each.outcome})" for each in bracket.bouts if each.status in ("ready", "live")]
    items = items or [each.name for each in bracket.entries if each.status in ("pending", "approved")] or ["no entries"]
    more = f", and {len(items) - _MOST_SHOWN} more" if len(items) > _MOST_SHOWN else ""
    return f"{bracket.plan.name} ({bracket.status}): {'; '.join(items[:_MOST_SHOWN])}{more}."


def approve(parley: Parley) -> Reply:
    entering.approve_all(parley.community, parley.organiser(), _event(parley).id)
    return Reply.aloud("All the entries are approved.")


def start(parley: Parley) -> Reply:
    running.start(parley.fights, parley.organiser(), _event(parley).id, parley.rest)
    return bracket(parley)


def order(parley: Parley) -> Reply:
    """D27: for the bout that is named, or for every one whose fighters have stepped out."""
    event, by, begun = _event(parley), parley.organiser(), 0
    ready = [(each, bout) for each in event.brackets for bout in each.bouts if bout.status == "ready" and bout.fight]
    ready = [
        (each, bout)
        for each, bout in ready
        if (bout.fight or "").startswith(parley.tag) and parley.rest.lower() in ("", bout.key.lower())
    ]
    refusal: DicefightError = NotFoundError("No such bout is ready to be fought.")
    for each, bout in ready:
        try:
            begun += bool(running.give_the_order(parley.fights, by, event.id, each.id, bout.key))
        except ConflictError as error:
            refusal = error
    if not begun:
        raise refusal
    return Reply()


def result(parley: Parley) -> Reply:
    """`result R1-2 NAME`."""
    event, (key, _, winner) = _event(parley), parley.rest.partition(" ")
    fitting = [each for each in event.brackets if any(bout.key.lower() == key.lower() for bout in each.bouts)]
    fitting = [each for each in fitting if any(fold(entry.name).startswith(fold(winner)) for entry in each.entries)]
    if len(fitting) != 1 or not winner:
        raise NotFoundError(f"Say {parley.prefix}result BOUT WINNER, for a bout that only one bracket has.")
    running.record(parley.fights, parley.organiser(), event.id, fitting[0].id, key, winner)
    return Reply.aloud(f"The result of {key.upper()} is recorded.")


def seat(parley: Parley) -> Reply:
    """`seat NAME NICK`: an entrant of this channel's tournament, or else a fighter in one of its fights."""
    by, (name, _, nick) = parley.organiser(), parley.rest.rpartition(" ")
    if not name:
        raise SetupError(f"Say {parley.prefix}seat NAME NICK.")
    person, subjects = parley.person(nick), dict[str, list[str]]()
    for entry in (entry for each in _organised_brackets(parley) for entry in each.entries):
        subjects.setdefault(entry.name, []).append(entrant_subject(entry.id))
    for bout in parley.bouts:
        for number, player in enumerate(bout.record.players):
            if bout.status == "live" and not (bout.record.billing or player.account or player.computer):
                subjects.setdefault(player.seats[0], [seat_subject(bout.id, number)])
    if not subjects:
        raise NotFoundError(f"There is no entrant or fighter here for {by.name} to seat.")
    name = find_name(name, list(subjects))
    whispers = [each for subject in subjects[name] for each in parley.give(subject, person, f"the seat of {name}")]
    return Reply([Message.of(f"{person.nick} now plays {name}.")], whispers=whispers)


def _restorable(parley: Parley) -> list[tuple[Hold, Person, str]]:
    """Dropped seats here whose nick is back, each with its fighter. An account is never restored by another's word."""
    names = {
        seat_subject(bout.id, number): f"{player.seats[0]} in {tag(bout.id)}"
        for bout in parley.bouts
        if bout.status == "live"
        for number, player in enumerate(bout.record.players)
    }
    unfinished = [each for each in _organised_brackets(parley) if each.status != "over"]
    names |= {entrant_subject(entry.id): entry.name for each in unfinished for entry in each.entries}
    back = ((hold, parley.heard.find(hold.nick)) for hold in parley.holds.dropped() if hold.subject in names)
    return [(hold, person, names[hold.subject]) for hold, person in back if person]


def restore(parley: Parley) -> Reply:
    parley.organiser()
    if not (found := _restorable(parley)):
        return Reply.aside("No dropped seat has its nick here.")
    listing = listed(f"{person.nick} as {name}" for _, person, name in found)
    if parley.rest.lower() != "yes":
        return Reply.aside(f"Dropped: {listing}. If these are the right people, say {parley.prefix}restore yes.")
    parley.holds.restore((hold, person) for hold, person, _ in found)
    return Reply.aloud(f"Restored: {listing}.")
