"""Neverwinter Nights sheets as people post them. The posts are model-written."""

import pytest

from dicefight.files.grids.reading import Upload
from dicefight.files.sheet_lists import read_sheets
from dicefight.rulebooks.nwn import NWN
from dicefight.rulebooks.nwn.sheet import NwnSheet

CALCULATED = """Name: Tam Reed
Fighter(2), Weapon Master(1), Half-Elf

STR: 14 (18)
DEX: 13

Saving Throws (Fortitude/Will/Reflex): 7/0/3
Saving Throw bonuses: Traps: +1, Spells: +2
Discipline 6(10)
UMD 1(0)

01: Fighter(1): Knockdown, Weapon Focus: Scimitar
02: Fighter(2): STR+1, (STR=15)
03: Weapon Master(1): {Ki Damage}
"""
EXPORTED = """=== Oda ===
Race: Gnome  Alignment: Neutral Good

=== Classes ===
Wizard: 5
Rogue: 1

Feats:
Spell Focus: Evocation
Extend Spell
Deity: none

Spells:
Level 1: Magic Missile x2, Sleep
Level 3: Haste (extended)
Skills:
  Move Silently: 4
  Spellcraft: 9
"""


def read(text, house_rules=()):
    return read_sheets([Upload(text.encode())], NWN, house_rules)


def sheets(text):
    reading = read(text)
    assert not reading.problems
    return [NwnSheet.model_validate(row.values).changed() for row in reading.rows]


def test_a_calculators_build():
    assert sheets(CALCULATED) == [
        {
            "name": "Tam Reed",
            "classes": {"fighter": 2, "weapon master": 1},
            "race": "half elf",
            "str": 18,
            "dex": 13,
            "fortitude": 7,
            "will": 0,
            "reflex": 3,
            "skills": {"discipline": 10, "use magic device": 0},
            "feats": ["knockdown", "weapon focus: scimitar", "ki damage"],
        }
    ]


def test_lists_with_one_item_to_a_line():
    assert sheets(EXPORTED) == [
        {
            "name": "Oda",
            "race": "gnome",
            "alignment": "neutral good",
            "classes": {"wizard": 5, "rogue": 1},
            "feats": ["spell focus: evocation", "extend spell"],
            "spells": ["magic missile", "magic missile", "sleep", "haste (extended)"],
            "skills": {"move silently": 4},
            "spellcraft": 9,
        }
    ]
    assert read(EXPORTED).notes == ["Ignored: the label “Deity”."]


def test_each_build_of_a_thread_keeps_its_own_classes_and_feats():
    first, second = sheets(f"{CALCULATED}\nName: Oda\nClasses: Rogue(3), Gnome\nFeats: Sap\n")
    assert first == sheets(CALCULATED)[0]
    assert second == {"name": "Oda", "classes": {"rogue": 3}, "race": "gnome", "feats": ["sap"]}


@pytest.mark.parametrize(
    "line", ["Fort/Ref/Will: +5/−1/+2", "Saves (W/F/R): 2 / 5 / -1", "Saves: Fort 5, Ref -1, Will 2"]
)
def test_saves_in_one_line(line):
    assert sheets(f"Name: Ana\n{line}") == [{"name": "Ana", "fortitude": 5, "reflex": -1, "will": 2}]


@pytest.mark.parametrize(
    ("lines", "filled"),
    [
        ("Weapon: Great Sword +1", {"two_handed": True}),
        ("Weapon: heavy flail.", {"two_handed": True}),
        ("Weapon: flail", {}),
        ("Weapon: spear\nTwo handed: no", {}),
        ("Ranged weapon: Darts of ice", {"range": 20, "ranged_two_handed": False}),
        ("Ranged weapon: sling\nRange: 80", {"range": 80, "ranged_two_handed": False}),
    ],
)
def test_a_known_weapon_sets_what_the_post_leaves_out(lines, filled):
    [sheet] = sheets(f"Name: Ana\n{lines}")
    assert {key: value for key, value in sheet.items() if key != "name" and "weapon" not in key} == filled


@pytest.mark.parametrize(
    ("lines", "sheet"),
    [
        ("Holy Avenger - Paladin(6), Sorc(4), Elf", {"classes": {"paladin": 6, "sorcerer": 4}, "race": "elf"}),
        ("Level 12 Wizard", {"classes": {"wizard": 12}}),
        ("Class: Barbarian\nLevel: 14", {"classes": {"barbarian": 14}}),
        ("Off-hand: Large Shield", {"shield": True}),
        ("Weapon: Mace +3 and Tower Shield", {"weapon": "Mace +3", "shield": True}),
        ("Weapon: Shortbow", {"ranged_weapon": "Shortbow", "range": 60}),
        ("Starting stats: Str 14, Dex 12\nFinal stats: Str 18, Dex 12", {"str": 18, "dex": 12}),
        ("Concentration: 15 ranks (16)\nWill: 12 (14 vs fear)", {"concentration": 16, "will": 12}),
    ],
)
def test_other_ways_of_posting(lines, sheet):
    assert sheets(f"Name: Ana\n{lines}") == [{"name": "Ana", **sheet}]


def test_a_score_with_two_values_is_refused_and_not_dropped():
    assert "“20 (26 w/ gear)”" in read("Name: Ana\nStats: Str 10, Dex 20 (26 w/ gear)").problems[0]


def test_unknown_spells_are_all_named_unless_house_rules_have_them():
    post = "Name: Ana\nSpells: grave chill, haste, bone spear"
    [problem] = read(post).problems
    assert "“grave chill” and “bone spear” are not in the catalogue" in problem
    spells = [{"name": name, "circle": 2, "range": "close"} for name in ("Grave Chill", "Bone Spear")]
    assert not read(post, [{"lethal": False}, {"spells": spells}]).problems


def test_skills_in_prose_are_left_out_with_a_warning():
    [row] = read("Name: Ana\nSTR: 12\nSkills: cooking and singing").good
    assert row.warnings[0].startswith("“Skills” was left out")
