"""Jutsu, sheets and charts, as a server's forum has them."""

import random

import pytest

from dicefight.core.errors import SetupError
from dicefight.files.grids.reading import Upload
from dicefight.files.rule_tables import TABLES
from dicefight.files.sheet_lists import read_sheets
from dicefight.rulebooks import rulebook
from dicefight.rulebooks.shinobi.jutsu import Jutsu
from tests.paper import play, status, story


def table(text, kind="jutsu", fixes=None, name=""):
    return TABLES[kind].read(Upload(text.encode(), name), fixes)


def jutsu_in(text):
    reading = table(text)
    assert not reading.problems
    return [row.values for row in reading.rows]


def posted(effect, cost="2"):
    return f"Name) Art\nType) Ninjutsu\nCP Cost) {cost}\nPvP Effect) {effect}"


def does(effect, cost="2"):
    [values] = jutsu_in(posted(effect, cost))
    return {key: value for key, value in values.items() if key not in ("name", "type") and (key, value) != ("cp", 2)}


def clause(**keys):
    return {"clauses": [keys]}


BUFF, BLOCK = {"use": "buff"}, {"use": "defence", "stat": "wis"}
BRACKETS = """[b](D Rank)[/b]

[b]Name)[/b] Raiton: Wasp Wire
[b]Type)[/b] Ninjutsu
[b]CP Cost)[/b] 4 CP
[b]RP Description)[/b] It blocks the light, and seems to do 9d9 damage.
[b]PvP Effect)[/b] 1d8 DMG - 1 DR Pierce

name) Heron Screen
TYPE) ninjutsu
Rank) c-rank
cp cost) 5
PVP effect) WIS Block VS Ranged
Special Note) Useless against A rank and above.

Thanks for reading!
"""
TITLES = """Otter Sweep
Jutsu Type: Taijutsu
Rank: C
Chakra Cost: 3
RP Description: Low and quick.
PVP Effect: Rank Damage. The target cannot attack on their next turn, and blocks at a -1 penalty.
Teaching/Learning: Open

Lantern Step | Chouchin
Jutsu Type: Supplementary
Chakra Cost: 1 Chakra
PVP Effect: +2 DEX for 3 rounds
"""
CLAN = """Marsh Clan (50 Tokens)
They have lived among the reeds for an age.

[Reed Bones]
They bend
Universal: Clan jutsu are rolled with CON
Gennin: +5 Total HP, +1 to CON Rolls
Jonin: +15 Total HP

[War Drum]
Genin: Steady Beat - 2 CP) User and allies gain +1 ATK Rolls for 1d4 Rounds (Free Action)
Chunin: 4 CP) User and allies gain +2 ATK Rolls for 1d6 Rounds

[Mud Skin]
Genin: 1 CP - Free Action DEF) Take 1/2 damage*
(* - Declared before the roll)
"""
TOOLS = """Thorn Dart:
DF: DEX / STR to Attack. Max. 9. Maximum 3 Thrown, - 2 Penalty per Needle
Special: On a roll of 18 - 20 [Stun: Neural] for 1 Round or until hit
Lvl 01 - 15 = 1d4 Dmg
Lvl 16 - 30 = 1d8 Dmg

Pepper Egg (Max. 2):
DF: Hit Target(s) (AoE: DEX / STR) take - 2 Atk / Def for 1d4 Rounds. Can be used as a hide action

[Iron Moth - Maximum 4 Owned]
A winged weight.
Thrown Damage: 1d6 each, no stat bonus, stacking -1
Genin: Maximum 1 Thrown
Jounin: Maximum 3 Thrown
"""


def test_labels_that_end_in_a_bracket():
    wire, screen = jutsu_in(BRACKETS)
    assert wire == {
        "name": "Raiton: Wasp Wire",
        "type": "ninjutsu",
        "cp": 4,
        "element": "lightning",
        "rank": "D",
        "damage": "1d8",
        **clause(grants={"pierce": 1}),
    }
    assert (screen["rank"], screen["use"]) == ("C", "defence")
    assert screen["only_against"] == ["ranged", "not rank a", "not rank s"]
    assert table(BRACKETS).notes == ["Ignored: “Thanks for reading!” on line 16."]


def test_a_bare_title_names_the_jutsu():
    sweep, step = jutsu_in(TITLES)
    on_them = {"on": "target", "lasts": "1"}
    assert sweep == {
        "name": "Otter Sweep",
        "type": "taijutsu",
        "cp": 3,
        "rank": "C",
        "clauses": [
            {"bars": True, "using": ["attack"], **on_them},
            {"grants": {"def": -1}, "using": ["block"], **on_them},
        ],
    }
    assert step == {"name": "Lantern Step", "type": "ninjutsu", "cp": 1, **BUFF, **clause(grants={"dex": 2}, lasts="3")}


def test_clan_abilities_step_by_rank():
    bones, drum, skin = jutsu_in(CLAN)
    assert (bones["name"], bones["use"], bones["tags"]) == ("Reed Bones", "passive", ["clan"])
    assert bones["clauses"] == [
        {"stat": "con", "using": ["clan"]},
        {"grants": {"hp": 5}, "rank": "genin"},
        {"grants": {"con": 1}, "rank": "genin"},
        {"grants": {"hp": 15}, "rank": "jounin"},
    ]
    assert (drum["use"], drum["cp"], drum["free"]) == ("buff", 2, True)
    assert drum["clauses"] == [
        {"grants": {"atk": 1}, "on": "team", "lasts": "1d4", "rank": "genin"},
        {"grants": {"cost": 2}, "on": "this use", "rank": "chuunin"},
        {"grants": {"atk": 2}, "on": "team", "lasts": "1d6", "rank": "chuunin"},
    ]
    assert (skin["use"], skin["clauses"]) == ("defence", [{"grants": {"soak_percent": 50}, "rank": "genin"}])
    assert not any("note" in each for each in (bones, drum, skin))


def test_a_creation_form_and_its_blank_copy():
    blank = "JUTSU NAME:\nTYPE:\nRANK:\nCOST:\nDESCRIPTION:\nPvP:\n\n"
    form = "JUTSU NAME: Gull Cut\nTYPE: Bukijutsu (Wind)\nRANK: B\nCOST: 7 Cp\nDESCRIPTION: Keen.\nPvP: 2d4 + 1 Dmg\n"
    reading = table(f"{blank}{form}\n[quote]\n{form}[/quote]")
    assert [row.values for row in reading.rows] == [
        {"name": "Gull Cut", "type": "kenjutsu", "cp": 7, "element": "wind", "damage": "2d4+1", "rank": "B"}
    ]
    assert reading.notes == ["Ignored: the blank form on line 1 and the repeat on line 16."]


def test_tools_have_a_stock():
    tool = {"type": "taijutsu", "no_base": True, "tags": ["tool", "thrown"]}
    assert jutsu_in(TOOLS) == [
        {
            "name": "Thorn Dart",
            **tool,
            "stock": 9,
            "times": 3,
            "repeat_penalty": 2,
            "stun": "neural",
            "stun_from": 18,
            "clauses": [{"damage": "1d4", "level": 1}, {"damage": "1d8", "level": 16}],
        },
        {
            "name": "Pepper Egg",
            **tool,
            "stock": 2,
            "area": True,
            "also": "hide",
            **clause(grants={"atk": -2, "def": -2}, on="target", lasts="1d4"),
        },
        {
            "name": "Iron Moth",
            **tool,
            "stock": 4,
            "damage": "1d6",
            "no_bonus": True,
            "repeat_penalty": 1,
            "separate": True,
            **clause(grants={"times": 2}, on="this use", rank="jounin"),
        },
    ]


def test_rows_of_bought_abilities():
    wit, edge = jutsu_in("Sly Wit | CHA used in place of INT | 4 AP\nEdge | +0/1/1D4/1D6 Kenjutsu Damage | 8 AP")
    assert wit == {"name": "Sly Wit", "type": "ninjutsu", "use": "passive", **clause(stat="cha", instead_of="int")}
    assert [each["damage"] for each in edge["clauses"]] == ["0", "1", "1d4", "1d6"]


@pytest.mark.parametrize(
    ("effect", "values"),
    [
        ("3 DMG", {"damage": "3"}),
        ("Deals 2d6 Fire Dmg to all enemies", {"damage": "2d6", "element": "fire", "area": True}),
        ("1d4 dmg (Pierce 3 DR)", {"damage": "1d4", **clause(grants={"pierce": 3})}),
        ("1d4 DMG and 2 CP Damage", {"damage": "1d4", **clause(grants={"cp_damage": 2})}),
        ("1d6 DMG. May spend 3x Chakra to increase DMG to 3d6", {"damage": "1d6", "times": 3}),
        ("3 ATK Rolls, 1d4 DMG per hit", {"damage": "1d4", "strikes": 3}),
        ("Unblockable, 1d4 DMG", {"damage": "1d4", "answers": ["not block"]}),
        ("1d4 DMG, the target cannot dodge", {"damage": "1d4", "answers": ["not dodge"]}),
        (
            "INT vs Dodge - Mental Stun for 2 rounds",
            {"stat": "int", "answers": ["dodge"], "stun": "mental", "stun_rounds": 2},
        ),
        ("1 DMG + 1d4 burn damage for 2 rounds", {"damage": "1", **clause(ongoing="1d4", on="target", lasts="2")}),
        ("- 3 to Spot Rolls for 1d4 + 1 Rounds", clause(grants={"spot": -3}, on="target", lasts="1d4+1")),
        (
            "Seals elemental jutsu for 2 rounds, resisted by CON/CHA",
            clause(bars=True, using=["elemental"], on="target", lasts="2", resisted_by=["con", "cha"]),
        ),
        ("WIS Block, +2 to WIS Roll vs Fire Jutsu", BLOCK | clause(grants={"def": 2}, against=["fire"])),
        (
            "WIS Block. If it blocks a melee attack, the attacker has -2 DEF till the start of their next turn",
            BLOCK | clause(grants={"def": -2}, on="target", lasts="next turn", against=["melee"]),
        ),
        ("DEX Dodge", {"use": "defence", "stat": "dex", "tags": ["dodge"]}),
        ("3 DR for 2 rounds, 4 round cooldown", BUFF | {"cooldown": 4, **clause(grants={"dr": 3}, lasts="2")}),
        ("+2 HP/CP Regen. 1 CP per round", BUFF | {"upkeep": 1, **clause(grants={"hp_regen": 2, "cp_regen": 2})}),
        ("+1 STR. Lasts 4 rounds", BUFF | clause(grants={"str": 1}, lasts="4")),
        ("-1 Water Jutsu CP Costs", BUFF | clause(grants={"cost": -1}, using=["water"])),
        ("Free Action) +2 to ATK Roll", BUFF | {"free": True, **clause(grants={"atk": 2}, lasts="one roll")}),
        (
            "May block unblockable jutsu at a -3 penalty",
            BUFF | clause(grants={"def": -3}, allows=True, using=["block"], against=["unblockable"]),
        ),
        ("Heals an ally for 2d4 HP, once per battle", {"use": "heal", "damage": "2d4", "on_ally": True, "stock": 1}),
    ],
)
def test_stock_phrases(effect, values):
    assert does(effect) == values
    assert does(effect.upper().replace(" ", "  ")) == values


def test_costs_that_are_chosen_at_use():
    assert does("1 or 2 ATK Rolls, 1d4 DMG each", "2 Per Dart") == {"damage": "1d4", "times": 2, "separate": True}
    assert does("1d4 DMG per CP spent", "1-3") == {"cp": 1, "times": 3, "damage": "1d4"}
    shell = does("2 Destroyable DR per CP Spent. May be used as a defence", "1 - 4")
    assert shell == {"cp": 1, "times": 4, "also": "defence", **BUFF, **clause(grants={"shield": 2})}
    thrown = {"using": ["thrown"], "lasts": "one roll"}
    assert does("Tools are thrown with INT", "1 CP per tool") == BUFF | {
        "free": True,
        "clauses": [{"stat": "int", **thrown}, {"grants": {"cost": 1}, **thrown}],
    }


@pytest.mark.parametrize(
    ("unknown", "note"),
    [
        ("2 DR Pierce on Tuesdays", None),
        ("user takes 2 damage", None),
        ("the target may dodge", None),
        ("2d8 DMG", None),
        ("blocks the target's sight", None),
        ("spend 2x Chakra to increase DMG to 1d12", None),
        ("Physical Stun for 1d4 rounds", None),
        ("if the target is wet, +2 damage", "if the target is wet; +2 damage"),
        ("+2 damage, when it rains", "+2 damage; when it rains"),
    ],
)
def test_what_is_not_wholly_understood_is_marked_and_kept_as_the_note(unknown, note):
    assert does(f"1d6 DMG. {unknown}") == {"damage": "1d6", "note": note or unknown}
    [row] = table(posted(f"1d6 DMG. {unknown}")).rows
    assert "; ".join(row.write_ups[0].lines[-1].unread) == (note or unknown)
    assert "not understood" in row.warnings[0]


@pytest.mark.parametrize(
    "effect",
    [
        "WIS Block with a flourish",
        "Blocks whatever flies",
        "When struck at night, WIS Block",
        "1 DMG. WIS block, oddly",
    ],
)
def test_a_block_is_never_an_attack(effect):
    assert does(effect)["use"] == "defence"
    assert jutsu_in(f'Name,Type,Cost,Effect\nArt,Ninjutsu,2,"{effect}"')[0]["use"] == "defence"


def test_a_correction_is_read_in_place_of_its_own_line_only():
    [line] = [each for each in table(posted("a d6 of hurt")).rows[0].write_ups[0].lines if each.unread]
    fixes = {line.key: "1d6 DMG"}
    fixed = table("\n\n" + posted("a d6 of hurt"), fixes=fixes).rows[0]
    assert (fixed.values["damage"], "note" in fixed.values, fixed.warnings) == ("1d6", False, [])
    assert table(posted("2d4 DMG"), fixes=fixes).rows[0].values["damage"] == "2d4"


def test_a_cost_or_type_that_cannot_be_read_is_refused():
    assert "cp is “varies”" in table(posted("1 DMG", "varies")).problems[0]
    assert "type is “Cookery”" in table("Name: Art\nType: Cookery\nCost: 1").problems[0]


def test_a_spreadsheet_keeps_its_notes_and_has_its_pvp_column_read():
    [plain] = table("Name,Type,CP,Damage,Effect\nArt,Ninjutsu,2,1d4,2 DR Pierce").rows
    assert plain.values == {"name": "Art", "type": "ninjutsu", "cp": 2, "damage": "1d4", "note": "2 DR Pierce"}
    assert "PvP Effect" in plain.warnings[0]
    reading = table("Name\tType\tCost\tPvP Effect\nArt\tNinjutsu (Fire)\t3 Cp\t1d4 DMG")
    assert reading.rows[0].values == {"name": "Art", "type": "ninjutsu", "cp": 3, "element": "fire", "damage": "1d4"}
    assert reading.notes == []


def test_each_sheet_gets_the_jutsu_below_it():
    ana = "Name: Ana\nHidden Village: Reed\nRank: Chunnin\nHealth: 20/31\nChakra: 12/12\n\n"
    bo = "\nName: Bo\nRank: Jouninn\nWeapon: katana\nHP: 9\nChakra Pool: 7\nJutsu List:\n"
    reading = read_sheets([Upload((ana + TITLES + bo + posted("1d4 DMG, hums")).encode())], rulebook("shinobi"))
    assert not reading.problems
    ana, bo = (row.values for row in reading.rows)
    assert (ana["rank"], ana["village"], ana["hp"], ana["cp"]) == ("chuunin", "Reed", 31, 12)
    assert [each["name"] for each in ana["jutsu"]] == ["Otter Sweep", "Lantern Step"]
    assert (bo["rank"], bo["weapon"], bo["cp"]) == ("Jouninn", "katana", 7)
    assert [(each["damage"], each["note"]) for each in bo["jutsu"]] == [("1d4", "hums")]
    assert "nearest usual rank is “jounin”" in reading.rows[1].warnings[0]


CHARTS = {
    "weapons": (
        "| rank | small | small, two | large |\n| --- | --- | --- | --- |\n"
        "| Chunin | 1d6, 0 | +1d6-1 (min 1), -2 | 3d4, -1 |",
        {"name": "chuunin", "small": "1d6, 0", "small_two": "1d6-1 (min 1), -2", "large": "3d4, -1"},
    ),
    "ranks": (
        "Rank\tTaijutsu\tSpar dice\nWarden\t1d12\t2d6",
        {"name": "Warden", "taijutsu": "1d12", "critical": "2d6"},
    ),
    "stat-damage": ("Stat,Bonus\nStrength 8-11,+1d4", {"name": "STR 8", "damage": "1d4"}),
}


@pytest.mark.parametrize("kind", CHARTS)
def test_charts(kind):
    text, values = CHARTS[kind]
    assert [row.values for row in table(text, kind).good] == [values]


def test_shuffled_posts_are_read_or_refused_and_never_crash():
    chance, posts = random.Random(7), [BRACKETS, TITLES, CLAN, TOOLS]
    words = [*" ".join(posts).split(" "), "0", "1/0", "0-5", "999d9999", "(", ")", "|", "\n", "1/2/3", "x0"]
    accepted = 0
    for _ in range(120):
        text = chance.choice(posts).split(" ")
        for _ in range(chance.randint(1, 12)):
            text[chance.randrange(len(text))] = chance.choice(words)
        try:
            reading = table(" ".join(text))
            read_sheets([Upload(("Name: Ana\nRank: Genin\nHP: 9\n\n" + " ".join(text)).encode())], rulebook("shinobi"))
        except SetupError:
            continue
        for row in reading.good:
            accepted += bool(Jutsu.model_validate(row.values))
            unread = [each for line in row.write_ups[0].lines for each in line.unread]
            assert bool(unread) <= ("note" in row.values)
    assert accepted > 150


def test_posted_jutsu_are_fought_with_as_they_were_read():
    jutsu = [each for post in (BRACKETS, CLAN, TOOLS) for each in jutsu_in(post)]
    sheet = {"rank": "genin", "hp": 30, "cp": 20}
    ana = sheet | {"known_jutsu": ["Raiton: Wasp Wire", "Thorn Dart"], "dice": [19, 15, 8, 10]}
    bo = sheet | {"known_jutsu": ["Reed Bones", "Heron Screen"], "dr": 3, "dice": [2, 1, 19]}
    moves = ["Ana: attack | [Wasp Wire]", "Bo: dodge", "Bo: pass", "Ana: attack with Thorn Dart"]
    played = play("shinobi", {"Ana": ana, "Bo": bo}, *moves, "Bo: defend with Heron Screen", jutsu=jutsu)
    assert (status(played, "Bo")["hp"], status(played, "Bo")["cp"], status(played, "Ana")["cp"]) == (29, 15, 16)
    assert "Ana uses Thorn Dart, and has 8 left." in story(played)
