"""A sign-up thread or spreadsheet, checked against D24 to D26."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from dicefight.brackets.entries import Claim, Quota, lacking, over_quota, same
from dicefight.core import limits
from dicefight.core.engine.log import digest
from dicefight.core.rules.sheets import Form, Name, Text
from dicefight.core.text.words import did_you_mean, fold, listed, quoted
from dicefight.files.grids.headings import Headings
from dicefight.files.grids.reading import Reading, Row, Upload, read_table
from dicefight.rulebooks import CONTESTS, rulebook, short_name

KEYS = ("player", "character", "race", "weapon", "bracket", "availability")
_HEADINGS = Headings(
    {
        "player": "player name, your name, ooc, ooc name, name ooc, player ooc, played by, mun, submitted by",
        "character": "name, character name, name of character, char, char name, ic, ic name, name ic, fighter, entrant",
        "race": "species, race species, character race",
        "weapon": "weapon type, type of weapon, weapon of choice, weapon choice, character weapon",
        "bracket": "category, division, bracket category",
        "availability": "available, avail, times available, available times, availability times, free, can play",
    },
    lists=("entries", "entrants", "roster", "accepted"),
    weaker={
        "player": "username, user, nick, nickname, handle, forum name, forum handle, discord, discord name, "
        "discord handle, discord username, irc nick, account, owner, writer, person",
        "bracket": "event, contest, tournament",
        "availability": "times, schedule, when",
    },
)
_BRACKETS = {short_name(book): book.bracket_words for book in map(rulebook, CONTESTS)}
Fills = Mapping[str, Mapping[str, str]]  # for blanks, by the row's `fill_key`; under "" for every row


class _Entry(Form):
    player: Text = ""
    character: Name = ""
    race: Text = ""
    weapon: Text = ""
    bracket: Text = ""
    availability: Text = ""


def contest_of(bracket: str) -> str:
    """Gives `mounted` for `Joust` or `Mounted combat`. Nothing, if it is none of the four or could be two."""
    words = re.findall(r"\w+", fold(bracket))
    fitting = [contest for contest, spellings in _BRACKETS.items() if any(each in words for each in spellings)]
    return fitting[0] if len(fitting) == 1 else ""


def _in_each_bracket(row: Row) -> Iterator[Row]:
    """Yields a row for each bracket that it names. A form's tick boxes put several in one cell."""
    named = re.split(r"[,;/&+]| and ", row.values["bracket"])
    for bracket in named if len(named) <= limits.BRACKETS and all(map(contest_of, named)) else [row.values["bracket"]]:
        (copy := deepcopy(row)).values["bracket"] = bracket.strip()
        yield copy


def _fill_key(row: Row) -> str:
    """Names a sign-up by whose it is, so that what is filled in for it follows it when other posts come or go."""
    keys = ("player", "character", "bracket") if row.values["character"] else KEYS
    return digest("\n".join(same(row.values[key]) for key in keys))[:12]


def read_entries(upload: Upload, fills: Fills | None = None) -> Reading:
    """Reads sign-ups. Every row has each of the keys, as text. No rule has been applied yet."""
    reading, rows = read_table(upload, _HEADINGS), list[Row]()
    for row in reading.rows:
        row.values = {key: ", ".join(map(str, v)) if isinstance(v, list) else v for key, v in row.values.items()}
        entry = row.checked(_Entry)
        row.values = entry.written() if entry else {key: str(row.values.get(key, ""))[:500] for key in KEYS}
        rows += _in_each_bracket(row)
    for row in rows:
        row.fill_key = _fill_key(row)
        for given in (fills or {}).get(row.fill_key, {}), (fills or {}).get("", {}):
            row.values |= {key: text.strip() for key, text in given.items() if row.values.get(key) == ""}
    return Reading(rows, reading.notes)


def check_roster(upload: Upload, fills: Fills | None = None) -> Reading:
    """Checks sign-ups as a tournament of the four contests would take it."""
    reading, standing = read_entries(upload, fills), dict[str, list[Claim]]()
    for row in reading.good:
        entry = row.values
        if missing := lacking(entry):
            row.refuse(missing)
        if entry["bracket"] and not contest_of(entry["bracket"]):
            advice = did_you_mean(entry["bracket"], _BRACKETS)
            row.refuse(f"bracket is {quoted(entry['bracket'])}: it must be {listed(_BRACKETS, 'or')}.{advice}")
        if not row.problems:
            entry["bracket"] = contest_of(entry["bracket"])
            claim, own = Claim(entry["player"], entry["character"], entry["bracket"]), same(entry["player"])
            if refusal := over_quota(claim, standing.setdefault(own, []), Quota()):
                row.refuse(refusal)
            else:
                standing[own].append(claim)
    return reading


def verdict(reading: Reading) -> dict[str, Any]:
    refused = [
        {**row.values, "row": row.number, "reason": " ".join(row.problems)} for row in reading.rows if row.problems
    ]
    return {"accepted": [row.values for row in reading.good], "refused": refused, "notes": reading.notes}
