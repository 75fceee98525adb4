"""A tournament for elsewhere: a post, a spreadsheet, a calendar."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Literal

from dicefight.core.story.spans import Line, line, name
from dicefight.files.posts import STYLES
from dicefight.files.spreadsheets import csv_text
from dicefight.service.tournaments.overview import BracketShown, Overview

Export = Literal["bbcode", "markdown", "text", "csv", "roster"]


def export(tournament: Overview, style: Export) -> str:
    if style == "csv":
        head = ("bracket", "bout", "round", "title", "fighter", "opponent", "status", "winner")
        rows = [
            (
                bracket.plan.name,
                bout.key,
                bout.round,
                bout.title,
                bout.fighters[0],
                ", ".join(bout.fighters[1:]),
                bout.status,
                bout.winner,
            )
            for bracket in tournament.brackets
            for bout in bracket.bouts
        ]
        return csv_text([head, *rows])
    if style == "roster":
        entries = [
            (each.player, each.name, each.race, each.weapon, bracket.plan.name, each.availability)
            for bracket in tournament.brackets
            for each in bracket.entries
            if each.status in ("pending", "approved")
        ]
        return csv_text([("player", "character", "race", "weapon", "bracket", "availability"), *entries])
    return STYLES[style].post(
        tournament.plan.name, (each for bracket in tournament.brackets for each in _lines(bracket))
    )


def _lines(bracket: BracketShown) -> Iterator[Line]:
    yield line(f"{bracket.plan.name} ({bracket.format}). {bracket.seeding}".strip(), tone="heading")
    if bracket.status == "sign-up":
        yield from (line(name(each.name), f", played by {each.player} ({each.status})") for each in bracket.entries)
    for title, bouts in groupby(bracket.bouts, lambda each: each.title):
        yield line(title, tone="heading")
        yield from (line(f"{each.key}: {each.billed} — {each.outcome}") for each in bouts)
    if bracket.standings:
        yield line("Standings", tone="heading")
    for each in bracket.standings:
        yield line(f"#{each.rank} ", name(each.name), f": {each.won} won, {each.drawn} drawn, {each.lost} lost")
    if bracket.champion:
        yield line(f"Champion: {bracket.champion}", tone="end")


def calendar(tournament: Overview, link: Callable[[str], str], now: float, entrant_id: str = "") -> str:
    """Times are in UTC, which each reader's calendar shows in their own zone."""
    from icalendar import Calendar, Event  # slow to import

    feed = Calendar(version="2.0", prodid="dicefight")
    feed.add("x-wr-calname", tournament.plan.name)
    for bracket in tournament.brackets:
        for bout in bracket.bouts:
            if (
                bout.at
                and (not entrant_id or entrant_id in bout.entrants)
                and bout.status not in ("walkover", "absent")
            ):
                booked = Event()
                booked.add("uid", f"{bracket.id}-{bout.key}@dicefight")
                booked.add("summary", f"{bout.billed}: {tournament.plan.name}, {bout.title}")
                booked.add("dtstamp", datetime.fromtimestamp(now, UTC))
                booked.add("sequence", tournament.revision)
                booked.add("dtstart", datetime.fromtimestamp(bout.at, UTC))
                booked.add("duration", timedelta(minutes=tournament.plan.bout_minutes))
                booked.add("url", link(f"/f/{bout.fight}"))
                feed.add_component(booked)
    text: str = feed.to_ical().decode()
    return text
