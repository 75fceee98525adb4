"""A whole rulebook, as small as one can be."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from dicefight.core.engine.initiative import next_in_round, settle_order
from dicefight.core.engine.table import Table
from dicefight.core.moves.offers import Number, Offer
from dicefight.core.rules.rulebook import Powers, Rulebook, Topic
from dicefight.core.rules.sheets import Form, Sheet, Whole
from dicefight.core.rules.state import Fighter, FightState, Frozen
from dicefight.core.story.cards import Card, Gauge
from examples.sumo.events import NARRATOR, Driven

SHOVES = {"push": (10, 1), "heave": (15, 2)}  # the DC, and the steps


class SumoSheet(Sheet):
    weight: Whole = Field(0, ge=0, le=5)


class SumoOptions(Form):
    steps: Whole = Field(3, ge=1, le=9)


@dataclass(slots=True, eq=False, kw_only=True)
class Wrestler(Fighter):
    sheet: Frozen[SumoSheet]
    steps: int

    @property
    def in_fight(self) -> bool:
        return not self.yielded and self.steps > 0


@dataclass(slots=True, eq=False, kw_only=True)
class Ring(FightState[Wrestler]):
    options: Frozen[SumoOptions]
    fighters: list[Wrestler]


def begin(sheets: Sequence[SumoSheet], options: SumoOptions) -> Ring:
    wrestlers = [Wrestler(sheet=each, name=each.name, side=each.name, steps=options.steps) for each in sheets]
    return Ring(options=options, fighters=wrestlers)


def turn(table: Table, ring: Ring) -> None:
    """U1."""
    if settle_order(table, ring, ""):
        return
    wrestler = next_in_round(table, ring)
    [opponent] = ring.opponents(wrestler)
    with table.needing(wrestler, opponent):
        move = table.ask(wrestler, "shove", lambda: [Offer(verb, hint=f"DC {dc}") for verb, (dc, _) in SHOVES.items()])
        dc, steps = SHOVES[move.verb]
        if table.roll(wrestler, f"to {move.verb}", [("weight", wrestler.sheet.weight)], "U1", dc).passed:
            opponent.steps = max(0, opponent.steps - steps)
            table.tell(Driven(opponent.name, opponent.steps))
            review(table, ring, "ring-out")


def review(table: Table, ring: Ring, outcome: str) -> None:
    """U2."""
    if ring.teams_left < 2:
        table.finish(ring, outcome, ring.survivor, "U2")


class SumoPowers(Powers[Ring]):
    def settings(self, fight: Ring) -> list[Number]:
        return [Number("steps", 0, fight.options.steps)]

    def set(self, table: Table, fight: Ring, fighter: Wrestler, key: str, value: str) -> None:
        fighter.steps = int(value)


SUMO = Rulebook(
    key="sumo",
    title="Sumo",
    blurb="Push your opponent out of the ring.",
    page=__name__,
    version=1,
    sheet=SumoSheet,
    options=SumoOptions,
    fighters=range(2, 3),
    verbs=frozenset(SHOVES),
    keywords=frozenset(),
    topics={"shove": Topic("push or heave", plainly="push")},
    state=Ring,
    begin=begin,
    turn=turn,
    review=review,
    powers=SumoPowers(),
    status=lambda ring, wrestler: {"steps": wrestler.steps},
    card=lambda ring, wrestler: Card(gauges=[Gauge("Steps", wrestler.steps, ring.options.steps)]),
    narrator=NARRATOR,
)

RULEBOOKS = (SUMO,)
