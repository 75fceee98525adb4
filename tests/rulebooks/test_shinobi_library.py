from typing import get_args

import pytest

from dicefight.core.rules.setup import Setup
from dicefight.rulebooks import rulebook
from dicefight.rulebooks.shinobi.jutsu import Jutsu, StunKind, Use, library
from dicefight.rulebooks.shinobi.numbers import TYPES
from dicefight.rulebooks.shinobi.ranks import RANKS
from tests.paper import play, status, story

JUTSU = list(library().values())
MOVES = {
    "attack": ["Ana: attack with {}", "Bo: dodge"],
    "defence": ["Ana: pass", "Bo: attack with Needle Fan", "Ana: defend with {}"],
    "escape": ["Ana: escape with {}", "Bo: stop harmless"],
}


def test_the_library_covers_every_type_use_stun_and_key():
    assert {each.type for each in JUTSU} == set(TYPES)
    assert {each.use for each in JUTSU} == set(get_args(Use))
    assert {each.stun for each in JUTSU} == {None, *get_args(StunKind)}
    assert {key for each in JUTSU for key in each.model_fields_set} == set(Jutsu.model_fields)
    assert [warning for each in JUTSU for warning in each.warnings()] == []


def test_there_is_a_sound_character_for_each_rank():
    book = rulebook("shinobi")
    setup = Setup.checked(book, list(book.ready_made.values()))
    assert ({sheet.rank for sheet in setup.sheets}, setup.warnings) == (set(RANKS), [])


@pytest.mark.parametrize("jutsu", [each for each in JUTSU if each.use != "passive"], ids=lambda jutsu: jutsu.name)
def test_each_is_paid_for_and_does_something(jutsu):
    sheet = {"rank": "jounin", "hp": 90, "cp": 50, "weapon_damage": "1d6"}
    ana = {**sheet, "dex": 20, "wis": 20, "int": 20, "cha": 20, "known_jutsu": [jutsu.name], "dice": [4] * 9}
    moves = [move.format(jutsu.name) for move in MOVES.get(jutsu.use, ["Ana: use {}"])]
    played = play("shinobi", {"Ana": ana, "Bo": {**sheet, "known_jutsu": ["Needle Fan"], "dice": [1] * 9}}, *moves)
    assert status(played, "Ana")["cp"] == 50 - jutsu.cp
    done = {"attack": "lands on Bo", "defence": "turns it aside", "escape": "Ana escapes", "buff": "Ana is under"}
    assert (done | {"heal": "Ana regains", "hide": "Ana is hidden"})[jutsu.use] in " ".join(story(played))
