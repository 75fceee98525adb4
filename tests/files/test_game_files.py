"""Neverwinter Nights' own character files."""

from contextlib import suppress
from struct import pack, unpack_from

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.rules.setup import Setup
from dicefight.files.grids.reading import Upload
from dicefight.files.sheet_lists import read_sheets
from dicefight.rulebooks import all_rulebooks
from dicefight.rulebooks.nwn import NWN
from dicefight.rulebooks.nwn.game_files.ids import ids
from dicefight.rulebooks.nwn.magic.spells import find_spell
from dicefight.rulebooks.nwn.sheet import NwnSheet
from tests import game_files as game
from tests.game_files import CHEST, LEFT_HAND, RIGHT_HAND, Localised, bic, feats, item, level, utc


def read(upload):
    [row] = read_sheets([upload], NWN).rows
    assert not row.problems
    return row.values, " ".join(row.notes)


def some(values, *keys):
    return [values.get(key) for key in keys]


def test_scores_are_as_the_game_shows_them():
    worn = [item(CHEST, 16, (0, 0, 8), (0, 1, 2)), item(0x4, 26, (0, 0, 8), (27, 5, 1))]
    classes = [level(game.SORCERER, 1), level(game.DISCIPLE, 7)]
    values, notes = read(bic(Race=game.DWARF, Str=15, ClassList=classes, Equip_ItemList=worn))
    assert some(values, "str", "dex", "con", "cha") == [15 + 4 + 12, 12, 10 + 2 + 2, 10 - 2 - 1]
    assert some(values, "race", "classes") == ["dwarf", {"sorcerer": 1, "red dragon disciple": 7}]
    assert "Worn items added STR +12, DEX +2, CHA −1." in notes


def test_a_players_saves_are_stored_and_a_creatures_are_added_up():
    classes, held = [level(game.PALADIN, 15), level(game.ROGUE, 9)], feats(14, 217, 382)
    fields = {"Con": 14, "Cha": 16, "ClassList": classes, "FeatList": held, "willbonus": -1}
    assert some(read(bic(**fields, WillSaveThrow=-2))[0], "fortitude", "reflex", "will") == [2, 0, -2]
    everywhere = 2 + 3 + 1  # epic levels, divine grace and luck of heroes
    assert some(read(utc(**fields))[0], "fortitude", "reflex", "will") == [
        9 + 1 + 2 + 2 + everywhere,
        5 + 4 + everywhere,
        5 + 1 - 1 + everywhere,
    ]


def test_skills_and_initiative_take_in_abilities_feats_and_items():
    ranks = [{"Rank": {1: 6, 17: 4, 30: 9}.get(number, 0)} for number in range(31)]
    fields = {"SkillList": ranks, "FeatList": feats(173, 377), "Equip_ItemList": [item(CHEST, 16, (52, 17, 5))]}
    values, notes = read(bic(Con=14, Dex=12, Wis=8, **fields))
    assert some(values, "concentration", "initiative", "skills", "spellcraft") == [11, 5, {"spot": 8}, None]
    assert "Skills that are not the game's own are left out: number 30." in notes


@pytest.mark.parametrize(
    ("order", "morals", "alignment"), [(70, 30, "lawful evil"), (69, 31, "true neutral"), (30, 70, "chaotic good")]
)
def test_alignment(order, morals, alignment):
    assert read(bic(LawfulChaotic=order, GoodEvil=morals))[0]["alignment"] == alignment


def blueprint(slot, name):
    return {"id": slot, "EquippedRes": name}


@pytest.mark.parametrize(
    ("file", "held"),
    [
        (bic(Equip_ItemList=[item(RIGHT_HAND, 1), item(LEFT_HAND, 57)]), {"weapon": "longsword", "shield": True}),
        (bic(Equip_ItemList=[item(RIGHT_HAND, 1)], CreatureSize=2), {"weapon": "longsword", "two_handed": True}),
        (bic(Equip_ItemList=[item(RIGHT_HAND, 51), item(LEFT_HAND, 22)]), {"weapon": "rapier", "offhand": "dagger"}),
        (
            bic(Equip_ItemList=[item(RIGHT_HAND, 61)]),
            {"ranged_weapon": "sling", "range": 50, "ranged_two_handed": False},
        ),
        (utc(Equip_ItemList=[blueprint(RIGHT_HAND, b"nw_wswmgs002")]), {"weapon": "greatsword", "two_handed": True}),
        (
            utc(Equip_ItemList=[blueprint(RIGHT_HAND, b"my_wswgs001"), blueprint(LEFT_HAND, b"NW_ASHTO001")]),
            {"shield": True},
        ),
    ],
)
def test_what_is_in_each_hand(file, held):
    changed = NwnSheet.model_validate(read(file)[0]).changed()
    keys = ("weapon", "two_handed", "offhand", "shield", "ranged_weapon", "range", "ranged_two_handed")
    assert {key: changed[key] for key in keys if key in changed} == held


def test_a_wizard_has_what_is_ready_and_a_sorcerer_what_is_known():
    book = [{"Spell": game.MAGIC_MISSILE}]
    memorised = [
        {"Spell": game.FIREBALL, "Ready": 1},
        {"Spell": game.FIREBALL, "Ready": 0, "SpellFlags": 1},
        {"Spell": game.HASTE, "SpellFlags": 1, "SpellMetaMagic": 2},
    ]
    values, notes = read(bic(ClassList=[level(game.WIZARD, 7, KnownList1=book, MemorizedList4=memorised)]))
    assert some(values, "spells", "known_spells") == [["fireball", "extended haste"], []]
    assert "not ready to cast: fireball." in notes
    values, _ = read(bic(Cha=12, ClassList=[level(game.SORCERER, 1, KnownList1=book)], FeatList=feats(876)))
    ana = Setup.checked(NWN, [values, {"name": "Bo"}]).begin().named("Ana")
    assert (ana.spells, ana.known, ana.slots) == (["hellball"], ["magic missile"], [5, 4])


def test_immunities_and_spell_resistance_come_from_feats_and_items():
    worn = [item(CHEST, 16, (37, 6, 0), (39, 0, 1))]
    values, _ = read(bic(ClassList=[level(game.MONK, 12)], FeatList=feats(214, 215), Equip_ItemList=worn))
    assert some(values, "immunities", "spell_resistance") == [["poison", "knockdown"], 22]


def test_what_a_server_has_added_is_named():
    classes = [level(game.FIGHTER, 45), level(57, 15, MemorizedList1=[{"Spell": 1234, "Ready": 1}])]
    values, notes = read(
        bic(Race=99, Subrace="Drow", ClassList=classes, FeatList=feats(2003), Equip_ItemList=[item(RIGHT_HAND, 300)])
    )
    assert values["classes"] == {"fighter": 45, "other": 15}
    for unknown in ("Race number 99", "“Drow”", "number 57", "number 1234", "number 2003", "type 300"):
        assert unknown in notes


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        (
            {"FirstName": Localised({0: b"<c\x81>\x00>Ma\xeblle</c>"}), "LastName": Localised({0: b"the | Red:"})},
            "Maëlle the Red",
        ),
        ({"FirstName": Localised({5: "Łucja".encode("cp1250")})}, "Łucja"),
        ({"FirstName": Localised(), "Tag": "NW_OGRE01"}, "NW_OGRE01"),
        ({"FirstName": None, "LastName": None}, "ogre"),
    ],
)
def test_a_name_is_found(fields, name):
    assert read(utc(**fields))[0]["name"] == name


def test_a_name_that_may_be_russian_is_shown_both_ways():
    assert "in Russian “Иван”" in read(bic(FirstName=Localised({0: "Иван".encode("cp1251")})))[1]


def test_all_of_the_games_ids_give_a_sheet_that_can_fight_with_no_false_warning():
    assert all(map(find_spell, ids().spells.values()))
    assert sum(find_spell(name).has_effect for name in set(ids().spells.values())) >= 240
    [row] = read_sheets([utc(ClassList=[level(game.ROGUE, 10)], FeatList=feats(*ids().feats))], NWN).rows
    assert (row.problems, row.warnings) == ([], [])
    for number in ids().items:
        read(bic(Equip_ItemList=[item(RIGHT_HAND, number)]))


def looping():
    """Its list of classes holds the whole character, 60,000 times."""
    data = bic().data
    lists = unpack_from("<I", data, 48)[0]
    return data[:52] + pack("<I", 240_004) + data[56:lists] + pack("<I", 60_000) + bytes(240_000)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (bic().data[:5], "cut short"),
        (bic().data[:-1], "cut short"),
        (bic(Tint_Hair=1).data, "Neverwinter Nights 2"),
        (bic(Subrace=3).data, "Neverwinter Nights 2"),
        (game.gff(b"UTI", {"BaseItem": 1}), r"the game's \.uti file"),
        (game.gff(b"BIC", {"Str": 1}), "holds no character"),
        (b"Name: Ana", "not a Neverwinter Nights character file"),
        (looping(), "more than 100,000 values"),
        (bic().data + bytes(limits.TABLE_BYTES), "larger than 2 MB"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, message):
    with pytest.raises(SetupError, match=message):
        read_sheets([Upload(data, "Ana.BIC")], NWN)


@pytest.mark.parametrize("book", [each for each in all_rulebooks() if each is not NWN], ids=lambda book: book.key)
def test_another_rulebook_says_whose_file_it_is(book):
    with pytest.raises(SetupError, match="character file of Neverwinter Nights"):
        read_sheets([Upload(bic().data)], book)


def test_of_several_files_each_fault_names_its_own():
    table = Upload(b"Name,STR,DEX\nBo,12,1\nCy,strong,1\n", "party.csv")
    reading = read_sheets([bic(), Upload(bic().data[:99], "cut.bic"), table, utc("Ana")], NWN)
    assert [row.values["name"] for row in reading.good] == ["Ana", "Bo"]
    assert [problem.split(":")[0] for problem in reading.problems] == [
        "File “cut.bic”",
        "Row 3 of “party.csv”, column “STR” is “strong”",
        "File “ana.utc”",
    ]
    with pytest.raises(SetupError, match="At most 50 files"):
        read_sheets([bic()] * 51, NWN)


@settings(max_examples=400)
@given(st.sampled_from(game.party_and_monster()), st.data())
def test_a_damaged_file_is_read_or_refused(file, data):
    damaged = bytearray(file.data)
    words = st.sampled_from([0, 1, 4, 12, 15, 255, 2**16, 2**31, 2**32 - 1]).map(lambda each: pack("<I", each))
    for at, patch in data.draw(st.lists(st.tuples(st.integers(2, len(damaged) // 4), words | st.binary(max_size=4)))):
        damaged[4 * at : 4 * at + len(patch)] = patch
    with suppress(SetupError):
        for row in read_sheets([Upload(bytes(damaged), file.name)], NWN).good:
            assert Setup.checked(NWN, [row.values, {"name": "Someone else"}]).names[0] == row.values["name"]
