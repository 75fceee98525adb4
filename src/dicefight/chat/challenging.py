"""A challenge in chat. It becomes a fight once everyone has said who they fight as."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dicefight.chat.holds import seat_subject
from dicefight.chat.messages import Button, Message, Person, Reply
from dicefight.chat.parley import Parley, tag
from dicefight.core.errors import SetupError
from dicefight.core.latecomers import read_entrants
from dicefight.core.names import REFEREE
from dicefight.core.rulebook import Rulebook
from dicefight.core.setup import read_sheet
from dicefight.core.sheets import Form, Whole, filled
from dicefight.core.story import line
from dicefight.core.words import compared, fold, listed
from dicefight.rulebooks import KEYS, bracket_rulebook, rulebook
from dicefight.service import challenges, characters, line_ups, seats, tokens
from dicefight.service.errors import ConflictError, NotFoundError
from dicefight.service.line_ups import LineUp
from dicefight.service.record import Arrangement, Ticket
from dicefight.store.chat import CHALLENGES, HOLDS, Challenge, Hold

USAGE = "challenge NICK… [with ALLY…] [RULEBOOK] [hits=5] [dice=table] [clock=SECONDS] [referee=NICK] [as CHARACTER]"
_RULEBOOK_WORDS = {word for key in KEYS for word in (key, key.rpartition("-")[2])}
_COMPUTER = "computer"
_DAY = 86_400


class _Ways(Form):
    dice: str = ""
    clock: Whole = 0
    referee: str = ""
    house_rules: str = ""


def _subject(made: Challenge, part: int | str = "") -> str:
    """Of the hold on one part. With no part, it is how the subjects of them all start."""
    return f"challenge:{made.id}/{part}"


def _fighter(parley: Parley, book: Rulebook[Any], text: str) -> dict[str, Any]:
    """`text` is a stored character, a name, a ready-made's label, or `name, label`. With none, it is their nick."""
    nick = re.sub("[:|]", " ", parley.heard.who.nick)
    for own in characters.of_account(parley.community, parley.account.id) if parley.account else ():
        if own.folded == compared(text or nick):
            return {"character": own.id, "name": characters.sheet_of(own, book)["name"]}
    name, _, model = text.rpartition(",")
    if fold(model) not in map(fold, book.ready_made):
        name, model = text, ""
    [sheet] = read_entrants(book, model.strip() or "someone")
    sheet["name"] = name.strip() or nick
    read_sheet(book, sheet, 1)
    return sheet


def challenge(parley: Parley) -> Reply:
    words, _, character = f" {parley.rest} ".partition(" as ")
    pairs = dict(word.split("=", 1) for word in words.split() if "=" in word)
    named = [name for word in words.split() if "=" not in word for name in word.split(",") if name]
    keys = [word for word in named if word.lower() in _RULEBOOK_WORDS and not parley.heard.find(word)]
    book, named = bracket_rulebook(keys[0] if keys else KEYS[0]), [word for word in named if word not in keys]
    ways = filled(_Ways, {key: pairs.pop(key) for key in _Ways.model_fields if key in pairs}, "")
    options = filled(
        book.options, line_ups.with_house_rules(parley.community, book, ways.house_rules, pairs)[0], "options"
    )
    people = list(_people(parley, book, named, ways))
    people[0][1]["fighter"] = _fighter(parley, book, character.strip())
    terms = {
        "rules": book.key,
        "options": options.changed(),
        "ways": ways.written(),
        "parts": [part for _, part in people],
    }
    made = Challenge(tokens.new_id(), parley.holds.network, parley.channel, terms, parley.community.clock())
    with parley.community.database.writing() as connection:
        for old in CHALLENGES.remove(
            connection, CHALLENGES.c.created_at < made.created_at - _DAY, network=made.network
        ):
            parley.holds.take_away(_subject(old))
        CHALLENGES.add(connection, made)
        for number, (person, _) in enumerate(people):
            if person:
                parley.holds.give(_subject(made, number), person)
        if all("fighter" in part for _, part in people):
            return _begin(parley, made)
    asked = [person for person, part in people if person and "fighter" not in part]
    house = "".join(f", {key} {value}" for key, value in (pairs | ways.changed()).items())
    text = f"{tag(made.id)} {parley.heard.who.nick} calls for a fight: {book.title}{house}."
    advice = f"Say {parley.prefix}accept, {parley.prefix}accept as CHARACTER, or {parley.prefix}decline."
    buttons = [Button(verb.capitalize(), f"{verb} #{made.id}") for verb in ("accept", "decline")]
    return Reply([Message([line(text), line(advice)], asked, buttons=buttons)])


def _people(
    parley: Parley, book: Rulebook[Any], named: list[str], ways: _Ways
) -> Iterator[tuple[Person | None, dict[str, Any]]]:
    """Each with their part. Naming a `with` makes two teams, and without one it is each for themselves."""
    split = named.index("with") if "with" in named else len(named)
    foes, allies, teams = named[:split], named[split + 1 :], "with" in named
    if not foes or len(foes) + len(allies) + 1 not in book.fighters:
        raise SetupError(
            f"{book.title} takes {book.fighters[0]} to {book.fighters[-1]} fighters. Say {parley.prefix}{USAGE}"
        )
    yield parley.heard.who, {"team": "challengers" if teams else ""}
    seen = [parley.heard.who.identities[-1]]
    for nick, team in [
        *((each, "defenders") for each in foes),
        *((each, "challengers") for each in allies),
        (ways.referee, ""),
    ]:
        if nick.lower() == _COMPUTER and team and not parley.heard.find(nick):
            yield None, {"team": team if teams else "", "fighter": read_entrants(book, "Computer")[0], "computer": True}
        elif nick:
            if (person := parley.person(nick)).identities[-1] in seen:
                raise SetupError(f"{person.nick} can have only one part in a fight.")
            seen.append(person.identities[-1])
            yield person, {"team": team if teams else ""} if team else {"referee": True}


def open_to(parley: Parley) -> list[tuple[Challenge, int]]:
    """The speaker's challenges here, the latest first, each with their part in it."""
    parts = {
        key: int(number)
        for key, _, number in (each.partition("/") for each in parley.holds.of(parley.heard.who, "challenge"))
    }
    with parley.community.database.reading() as connection:
        found = CHALLENGES.all(connection, CHALLENGES.c.id.in_(parts), order=CHALLENGES.c.created_at.desc())
    return [
        (each, parts[each.id])
        for each in found
        if each.id.startswith(parley.tag) and parley.heard.channel in ("", each.channel)
    ]


def accept(parley: Parley) -> Reply:
    with parley.community.database.writing() as connection:
        waiting = [(made, number) for made, number in open_to(parley) if "fighter" not in made.terms["parts"][number]]
        if not waiting:
            raise NotFoundError("No challenge is waiting for your answer.")
        if len(waiting) > 1:
            raise ConflictError(f"Which challenge? Add {listed((tag(made.id) for made, _ in waiting), 'or')}.")
        (made, number), character = waiting[0], re.sub(r"^as\s+", "", parley.rest)
        part = made.terms["parts"][number]
        part["fighter"] = {} if "referee" in part else _fighter(parley, rulebook(made.terms["rules"]), character)
        # Held anew by their best identity, now that it is known.
        parley.holds.give(_subject(made, number), parley.heard.who)
        if all("fighter" in each for each in made.terms["parts"]):
            return _begin(parley, made)
        CHALLENGES.put(connection, made)
    return Reply.aloud(f"{tag(made.id)} {parley.heard.who.nick} accepts.")


def decline(parley: Parley) -> Reply:
    if not (found := open_to(parley)):
        raise NotFoundError("No challenge is waiting for your answer.")
    made, _ = found[0]
    with parley.community.database.writing() as connection:
        CHALLENGES.remove(connection, id=made.id)
        parley.holds.take_away(_subject(made))
    return Reply.aloud(f"{tag(made.id)} {parley.heard.who.nick} declines. There will be no fight.")


def _begin(parley: Parley, made: Challenge) -> Reply:
    fights, ways, parts = parley.fights, _Ways.model_validate(made.terms["ways"]), made.terms["parts"]
    fighting = [each for each in parts if "referee" not in each]
    stored = [each["fighter"].get("character") for each in fighting]
    sheets = [
        ({"character": id_} if id_ else part["fighter"]) | {"team": part["team"]}
        for part, id_ in zip(fighting, stored, strict=True)
    ]
    computed = tuple(each["fighter"]["name"] for each in fighting if "computer" in each)
    arrangement = Arrangement(table_dice=ways.dice == "table", clock=ways.clock, computer_runs=computed)
    line_up = LineUp(rulebook(made.terms["rules"]), sheets, made.terms["options"], ways.house_rules, arrangement)
    bout = line_ups.agreed(fights, line_up, made.channel).bout
    reply, consents = Reply(), [each.key for each in bout.setup.consents]
    with fights.database.writing() as connection:
        # The referee is seated first, so that the fight waits for their word.
        for number, part in reversed(list(enumerate(parts))):
            if hold := HOLDS.get(connection, network=made.network, subject=_subject(made, number)):
                ticket = Ticket(bout.id, bout.record.holder(part["fighter"].get("name", REFEREE)))
                reply.whispers += _seat(parley, hold, ticket, bout.setup.title)
                seats.take(fights, ticket)
                if "referee" not in part:
                    challenges.accept(fights, ticket, consents=consents)
        if ways.referee:
            challenges.give_the_word(fights, Ticket(bout.id, bout.record.holder(REFEREE)))
        CHALLENGES.remove(connection, id=made.id)
        parley.holds.take_away(_subject(made))
        replace(parley, heard=replace(parley.heard, channel=made.channel)).follow(bout.id)
    return reply


def _seat(parley: Parley, hold: Hold, ticket: Ticket, title: str) -> list[tuple[Person, Message]]:
    if hold.dropped:
        raise ConflictError(f"{hold.nick} has left since the challenge was made. Make it again.")
    return parley.holds.give(
        seat_subject(ticket.fight_id, ticket.player), Person(hold.nick, (hold.identity,)), f"your seat in {title}"
    )
