"""N31, in every rulebook: what a referee may rule, and what each ruling does."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dicefight.core.dice.notation import NotationError, notation
from dicefight.core.engine.table import Dropped, Table
from dicefight.core.errors import IllegalMoveError
from dicefight.core.moves import latecomers
from dicefight.core.moves.offers import Choice, Move, Number, Offer, Option, Rest, Word, fixed, one_of
from dicefight.core.rules.setup import Setup
from dicefight.core.rules.state import Fighter, FightState

VERBS = frozenset({"set", "add", "lift", "call", "skip", "join", "forfeit", "end"})


def offers(setup: Setup, fight: FightState[Any], mid_turn: bool) -> Iterator[Offer]:
    powers = setup.rulebook.powers
    anyone = fight.pick("fighter", lambda each: f"{each.name} has given up." if each.yielded else "")
    standing = fight.pick("fighter", lambda each: "" if each.in_fight else f"{each.name} is not in the fight.")
    for setting in powers.settings(fight):
        key = fixed("key", setting.name.replace("_", "-"))
        yield Offer("set", (anyone, key, replace(setting, name="value")), "change a status value")
    condition = one_of("condition", powers.conditions(fight))
    none = "" if condition.options else "This rulebook has no conditions."
    yield Offer("add", (anyone, condition, Number("rounds", 1, 10_000, least=0)), "lay a condition", none)
    yield Offer("lift", (anyone, condition), "end a condition", none)
    check = Choice("roll", [Option(each) for each in powers.checks], least=0)
    yield Offer("call", (standing, check, Number("DC", 1, 1000, least=0)), "call for a d20 roll")
    yield Offer("call", (standing, fixed("kind", "dice"), Word("dice", ("2d6", "d100"))), "call for any other roll")
    yield Offer("skip", (), "drop the rest of this turn", "" if mid_turn else "Nobody's turn is under way.")
    full = len(fight.fighters) >= setup.rulebook.fighters[-1]
    sheet = Rest("sheet", latecomers.EXAMPLE)
    yield Offer(
        "join", (sheet,), "let a latecomer in after this turn", ("There is no room for a latecomer." if full else "")
    )
    yield Offer("forfeit", (standing,), "put a fighter out")
    yield Offer("end", (replace(anyone, name="winner", least=0),), "end the fight, and name any winner")
    yield Offer("end", (fixed("draw", "draw"),), "end the fight level")


def shown(setup: Setup, fight: FightState[Any], ruling: Move) -> str:
    """The ruling's words for the log, where a latecomer's whole sheet would be noise."""
    if ruling.verb != "join":
        return ruling.words
    return "join " + ", ".join(sheet["name"] for sheet in latecomers.read_join(setup, fight, ruling.one("sheet")))


def apply(table: Table, setup: Setup, fight: FightState[Any], ruling: Move) -> None:
    match ruling.verb:
        case "skip":
            raise Dropped(table.parts[0])
        case "join":
            fight.latecomers += latecomers.read_join(setup, fight, ruling.one("sheet"))
        case "end":
            winner = fight.named(ruling.one("winner")) if ruling.has("winner") else None
            table.finish(fight, "draw" if ruling.has("draw") else "ruling", winner)
        case _:
            _apply_to(table, setup, fight, fight.named(ruling.one("fighter")), ruling)


def _apply_to(table: Table, setup: Setup, fight: FightState[Any], fighter: Fighter, ruling: Move) -> None:
    powers = setup.rulebook.powers
    match ruling.verb:
        case "set":
            powers.set(table, fight, fighter, ruling.one("key").replace("-", "_"), ruling.one("value"))
        case "add":
            rounds = ruling.number("rounds") if ruling.has("rounds") else None
            powers.add(table, fight, fighter, ruling.one("condition"), rounds)
        case "lift":
            powers.lift(table, fight, fighter, ruling.one("condition"))
        case "forfeit":
            fighter.yielded = fighter.forfeited = True
        case "call":
            with table.needing(fighter):
                _call(table, setup, fighter, ruling)


def _call(table: Table, setup: Setup, fighter: Fighter, ruling: Move) -> None:
    if ruling.has("dice"):
        try:
            dice = notation(ruling.one("dice"))
        except NotationError as error:
            raise IllegalMoveError(str(error)) from None
        table.tally(fighter, "for the referee", dice)
    else:
        dc = ruling.number("DC") if ruling.has("DC") else None
        setup.rulebook.powers.call(table, fighter, ruling.one("roll"), dc)
