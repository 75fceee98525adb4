"""A fight as odds, hints and the computer get it: with no seed, and no die that has not been rolled."""

from dataclasses import replace

from dicefight.core.dice.faces import Dice
from dicefight.core.engine.match import Match
from dicefight.core.engine.position import Position
from dicefight.core.rules.setup import Setup


def blind(setup: Setup, position: Position | None = None) -> Match:
    """Makes a match with no seed.

    With no position, it is the beginning. A request that is open is as if it had not been made.
    """
    match = Match(setup, Dice())
    if position is None:
        match.begin()
    elif not match.resume(position := replace(position, held=(), proposal=None)):
        match.restart(replace(position, answers=()), position.entry)  # the turn was played under earlier rules
    return match
