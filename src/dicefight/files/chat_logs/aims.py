"""Whom a move in a chat log may have been aimed at."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from dicefight.core.engine.match import Match
from dicefight.core.moves.offers import Choice, Number, Offer
from dicefight.files.chat_logs import costs
from dicefight.files.chat_logs.emotes import aimed_at, fighters_named
from dicefight.files.chat_logs.lines import LogLine


@dataclass(frozen=True)
class Aim:
    targets: tuple[str, ...]
    cost: int = 0
    guess: bool = False


def aims(match: Match, seat: str, offer: Offer, choice: Choice, emote: str, lines: Sequence[LogLine]) -> Iterator[Aim]:
    able, fight = [each.label for each in choice.open], match.fight

    def is_friend(name: str) -> bool:
        return bool(fight.named(name).side == fight.named(seat).side)

    # A name on the side that such a move is not for, as in "leaps past Ana", may be only a mention.
    usual = [each.name for each in fight.fighters if is_friend(each.name) == is_friend(choice.default or able[0])]
    everyone = [each.name for each in fight.fighters]
    named = fighters_named(emote, everyone, seat)
    if any(isinstance(each, Number) for each in offer.arguments):  # a step may be towards anyone
        meant = named
    else:
        direct = aimed_at(emote, offer.title.removeprefix(offer.verb), everyone) if offer.title != offer.verb else []
        meant = [each for each in named if each in direct or (each in usual and (choice.most > 1 or not direct))]
    mentioned = [each for each in named if each in able]
    if choice.most > 1:
        areas: dict[tuple[str, ...], Aim] = {}
        for group, saving in product((mentioned, meant), _savers(seat, lines)):
            if targets := tuple(each for each in able if each in (*group, *saving.targets)):
                cost = saving.cost + (not set(mentioned) <= set(targets))
                areas.setdefault(targets, Aim(targets, cost, saving.guess or not set(meant) <= set(able)))
        yield from areas.values()
        for target in () if meant else able:
            yield Aim((target,), guess=target != choice.default)
        return
    if not named and re.search(r"(?i)\b(on|at|upon|over) (her|him|them)\b", emote):
        meant = [each for each in usual if each != seat]
    likely = meant or [*mentioned, *([choice.default] if choice.default else usual)]
    for target in able:
        yield Aim(
            (target,), 0 if target in likely else costs.OTHER_TARGET_NAMED, guess=bool(meant) and target not in meant
        )


def _savers(caster: str, lines: Sequence[LogLine]) -> Iterator[Aim]:
    """Yields those who make the next run of saves.

    An emote within the run may begin another move, above all an outsider's.
    """
    run, speakers = Aim(()), set[str]()
    yield run
    for line in lines:
        if line.is_save and line.seat not in run.targets:
            savers = (*run.targets, line.seat)
            cost = costs.OUT_OF_ORDER if speakers - {line.seat} else 0
            run = Aim(savers, cost, run.guess or bool(speakers - {caster, *savers}))
        elif run.targets and line.is_emote:
            speakers.add(line.seat)
            yield run
        elif run.targets and not line.is_save:
            break
    yield run
