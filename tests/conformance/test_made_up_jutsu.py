"""Jutsu with keys and clauses picked at random: whatever is on offer can be played, by a person or the computer."""

from random import Random
from typing import get_args

import pytest

from dicefight.core.dice.faces import Dice, Seed
from dicefight.core.engine.match import Match
from dicefight.core.rules.frozen import thawed
from dicefight.core.rules.setup import Setup
from dicefight.odds.blind import blind
from dicefight.odds.computer import spoken
from dicefight.odds.playouts import computer_for
from dicefight.rulebooks import rulebook
from dicefight.rulebooks.shinobi.clauses import Whom
from dicefight.rulebooks.shinobi.jutsu import StunKind, Use
from dicefight.rulebooks.shinobi.numbers import GRANTABLE, STATS, TYPES
from dicefight.rulebooks.shinobi.ranks import RANKS
from tests.conformance.test_every_rulebook import play
from tests.conformance.walks import Walk

BOOK = rulebook("shinobi")
TRAITS = ["melee", "ranged", "fire", "attack", "block", "dodge", "endure", "guard", "escape", "stop", "hide", "sneak"]
SCOPES = [[f"{no}{trait}"] for trait in (*TRAITS, "chakra") for no in ("", "not ")]
DICE = ["1", "1d4", "1d4-2", "2d6"]
CLAUSE = {
    "grants": [{key: amount} for key in GRANTABLE for amount in (-99, -2, 1, 4)],
    **dict.fromkeys(("damage", "ongoing"), DICE),
    **dict.fromkeys(("stat", "instead_of"), STATS),
    **dict.fromkeys(("keeps_stat_damage", "bars", "allows"), (True,)),
    **dict.fromkeys(("using", "against"), SCOPES),
    "on": get_args(Whom),
    "lasts": [*DICE, "one roll", "next turn"],
    "resisted_by": [["con"]],
    "unless": ["Art 0", "Art 1"],
    "rank": ["genin", "jounin"],
}
JUTSU = {
    **dict.fromkeys(("use", "also"), get_args(Use)),
    **dict.fromkeys(("cp", "stock", "cooldown", "strikes", "times", "repeat_penalty", "rounds", "upkeep"), (1, 2, 3)),
    **dict.fromkeys(("area", "free", "separate", "no_bonus", "on_ally", "while_stunned"), (True,)),
    **dict.fromkeys(("only_against", "answers"), SCOPES),
    "damage": DICE,
    "stun": get_args(StunKind),
    "element": ["fire"],
    "grants": CLAUSE["grants"],
}


def some(random, choices, chance):
    return {key: random.choice(values) for key, values in choices.items() if random.random() < chance}


def made_up(random, name):
    jutsu = [
        {"name": f"Art {number}", "type": random.choice(TYPES), "use": random.choice(get_args(Use))}
        | some(random, JUTSU, 0.25)
        | {"clauses": [some(random, CLAUSE, 0.3) for _ in range(random.randrange(4))]}
        for number in range(6)
    ]
    armed = {"weapon": "katana", "two_weapons": random.random() < 0.5}
    return {"name": name, "rank": random.choice(list(RANKS)), "hp": 40, "cp": 20, "jutsu": jutsu, **armed}


@pytest.mark.parametrize("seed", range(40))
def test_every_offer_is_legal_and_so_is_the_computers_choice(seed):
    random, walk = Random(seed), Walk(BOOK, seed, rare=3)
    sheets = [made_up(random, name) | {"team": team} for name, team in (("Ana", "red"), ("Bo", "red"), ("Cy", ""))]
    options = {"hiding_contest": True, "stat_damage": [{"name": "STR 0", "damage": "1d4"}]}
    walk.setup = Setup.checked(BOOK, sheets, {**BOOK.ready_sets["Weapon chart"].options, **options})
    assert [thawed(BOOK.sheet, each.written()).written() for each in walk.setup.sheets] == [
        each.written() for each in walk.setup.sheets
    ]
    walk.match = Match(walk.setup, Dice(Seed(str(seed))))
    walk.match.begin()
    for pick in walk.picks(50):
        match = blind(walk.setup, walk.match.position)
        for question in match.prompt.questions:
            assert spoken(match, move := computer_for(BOOK)(match.fight, question)), move
        step = play(walk, pick)
        assert all(BOOK.narrator.narrate(event).plain for event in (step.events if step else ()))
        assert all(0 <= each.hp <= each.hp_pool and 0 <= each.cp <= each.cp_pool for each in walk.match.fight.fighters)
