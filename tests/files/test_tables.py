import io
import zipfile
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicefight.core.errors import SetupError
from dicefight.files.grids.reading import Upload
from dicefight.files.rosters import KEYS, check_roster, read_entries
from dicefight.files.rule_tables import TABLES
from dicefight.files.sheet_lists import read_sheets
from dicefight.files.spreadsheets import csv_text
from dicefight.rulebooks import rulebook
from tests.files.savers import saved, xlsx

NAMES = ["Zoë", "No", "007", "Bran, the Bold", 'Kay "Red" Vale', "O’Hara", "Éowyn; of Öst", "Null", "1e3", "Anne-Marie"]
ROSTER = [
    ["Player", "OOC name"],
    ["Character", "Character name"],
    ["Race"],
    ["Weapon"],
    ["Bracket", "Category"],
    ["Availability"],
]
SHEET = [
    ["Name", "Character"],
    ["STR", "Strength"],
    ["Dex", "Dexterity score"],
    ["Will", "Will save"],
    ["Shield"],
    ["Feats"],
]


def read(text, rules="nwn"):
    return read_sheets([Upload(text if isinstance(text, bytes) else text.encode())], rulebook(rules))


@settings(max_examples=200)
@given(st.data())
def test_a_roster_reads_the_same_however_it_is_saved(data):
    rows = data.draw(st.lists(st.lists(st.sampled_from(NAMES), min_size=6, max_size=6), min_size=1, max_size=4))
    reading = read_entries(data.draw(saved(ROSTER, rows)))
    assert reading.problems == []
    assert [[row.values[key] for key in KEYS] for row in reading.rows] == rows


@settings(max_examples=200)
@given(st.data())
def test_sheets_read_the_same_however_they_are_saved(data):
    def pick(*ways):
        return data.draw(st.sampled_from(ways))

    sheets, rows = [], []
    for name in data.draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True)):
        strength, dexterity, will, shield = pick(8, 11, 18), pick(9, 14), pick(-1, 0, 4), pick(True, False)
        feats = pick(["knockdown"], ["disarm", "knockdown"])
        sheets.append({"name": name, "str": strength, "dex": dexterity, "will": will, "shield": shield, "feats": feats})
        scores = [pick(f"{n}", f"{n}.0", f"{n} ({(n - 10) // 2:+})") for n in (strength, dexterity)]
        ticked = pick("yes", "x", "TRUE") if shield else pick("no", "N")
        rows.append(
            [
                name,
                *scores,
                pick(f"{will}", f"{will:+}", f"{will}".replace("-", "–")),
                ticked,
                pick(", ", ";", " / ").join(feats),
            ]
        )
    reading = read_sheets([data.draw(saved(SHEET, rows))], rulebook("nwn"))
    assert reading.problems == []
    assert [{key: row.values[key] for key in sheets[0]} for row in reading.rows] == sheets


@given(st.lists(st.sampled_from([*NAMES, "=1+1", "-x", "@home", "+7"]), min_size=6, max_size=6))
def test_what_we_export_we_import(row):
    [read_back] = read_entries(Upload(csv_text([KEYS, row]).encode())).rows
    assert list(read_back.values.values()) == row


def test_every_problem_is_named_at_once_by_row_and_column():
    reading = read("Party\nName,Strength,Dex,Eyes\nAna,+3,12,blue\nBo,14,quick,\nCy,14,12,\ncy,9,9,")
    score, word, twice = reading.problems
    assert score.startswith("Row 3, column “Strength” is “+3”")
    assert "modifier" in score
    assert word.startswith("Row 4, column “Dex” is “quick”")
    assert "as in row 5" in twice
    assert [row.values["name"] for row in reading.good] == ["Cy"]
    assert reading.notes == ["Ignored: the column “Eyes”."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Name,Character,Str\nAna,Bo,10", "“Name” and “Character” both mean “name”"),
        ("", "empty"),
        ("Name,Str\n", "nothing under them"),
        ("once upon a time", "No headings"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"\x89PNG\0\0\x81\0\x01" * 9, "not text"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(SetupError, match=cause):
        read(data)


def test_a_fence_a_row_of_totals_and_odd_digits():
    reading = read("```csv\nName,Str\n\x1b[1mAna\x1b[0m,1.6E+01\nBo,\uff11\uff12\nTotal,28\n```")
    assert [(row.values["name"], row.values["str"]) for row in reading.rows] == [("Ana", 16), ("Bo", 12)]
    assert reading.notes == ["Ignored: the “Total” at the end."]


def test_dice_that_became_a_date_are_named():
    [problem] = (
        TABLES["jutsu"]
        .read(Upload(xlsx([["Name", "Type", "Damage"], ["Kick", "taijutsu", date(2026, 2, 6)]])))
        .problems
    )
    assert "column “Damage”" in problem
    assert "date" in problem


def test_a_roster_is_held_to_the_quotas_and_takes_what_is_filled_in():
    rows = ["Kim,Ana,armed", "KIM,Bo,Melee", "Kim,Bo,Joust", "Kim,Cy,mage", ",Di,chess"]
    upload = Upload(
        "\n".join(
            ["Player,Character,Bracket,Race,Weapon,Availability", *(f"{each},elf,axe,any" for each in rows)]
        ).encode()
    )
    assert [row.values["bracket"] for row in check_roster(upload).good] == ["armed", "mounted"]
    assert ["D25" in each for each in check_roster(upload).problems] == [True, True, False, False]
    assert len(check_roster(upload, {check_roster(upload).rows[4].fill_key: {"player": "Lee"}}).problems) == 3


@pytest.mark.parametrize(
    "text",
    [
        "Element,Cannot counter\nFire,water / earth",
        "Counter,Attack,Allowed\nFire,Water,no\nFire,Earth,no\nWind,Lightning,yes\nWater,Fire,yes",
        "Counter vs attack,Water,Earth,Wind\nFire,no,no,yes",
        'no_counter = [["fire", "water"], ["fire", "earth"]]',
    ],
)
def test_counters_as_a_list_a_chart_or_pairs(text):
    kind = TABLES["counters"]
    assert [pair for row in kind.read(Upload(text.encode())).good for pair in kind.items(row)] == [
        ["fire", "water"],
        ["fire", "earth"],
    ]


def test_a_worksheet_with_one_cell_far_away_is_refused_unread():
    with (
        zipfile.ZipFile(io.BytesIO(xlsx([["Name"], ["Ana"]]))) as book,
        zipfile.ZipFile(out := io.BytesIO(), "w") as far,
    ):
        for name in book.namelist():
            far.writestr(name, book.read(name).replace(b'r="A2"', b'r="XFD1048576"'))
    with pytest.raises(SetupError, match="spans more than"):
        read(out.getvalue())


THREAD = """Please use this:
[code]Player:
Name:
Bracket: (armed / mage)
Weapon:[/code]
Thanks!

[quote]Player: Kim
Name: Ana
Weapon: axe[/quote]

[quote="Kim"]Name: Ana
Weapon: axe[/quote]
she is going to lose, and also: are shields allowed?
Player - Lee
Name - Bo
Weapon - club

> Player: Lee
Name: Cy
"""


def test_a_blank_form_quotations_and_chatter_are_not_entries():
    reading = read_entries(Upload(THREAD.encode()))
    assert [(row.values["player"], row.values["character"]) for row in reading.rows] == [
        ("Kim", "Ana"),
        ("Lee", "Bo"),
        ("", "Cy"),
    ]
    assert "the quotation on line 12" in reading.notes[0]
    assert "the blank form on line 2" in reading.notes[0]
    assert "going to lose" not in reading.notes[0]


def test_a_post_may_group_its_saves_and_name_its_shield():
    post = "Name: Ana\nSaves: Fort +11, Ref +2, Will +6\nSkills: Tumble 5, Concentration 9\nShield: Tower shield\n"
    [row] = read(post).good
    assert [row.values[key] for key in ("fortitude", "reflex", "will", "concentration", "shield")] == [
        11,
        2,
        6,
        9,
        True,
    ]
    assert read(f"{post}DEX: quick").problems[0].startswith("Line 5, “DEX” is “quick”")


SIGN_UP = "Player: heron\nName: Ysolde\nRace: Elf\nWeapon: Spear\nBracket: Armed\nAvailability: {}\n"


@pytest.mark.parametrize(
    "thread",
    [
        "Posts : 9\nJoin date : 2013-05-12\n\nCharacter Sheet\nName: Old Mage\nRace: Gnome\n\nSubject: Re: Cup\n{}",
        "{}\nheron\nPosts: 9\nJoined: Sun May 12, 2013\nCharacter Name: Old Mage\n\nTop\n",
        "Subject: Re: Cup\nPosts: 9\n{}\nSubject: Re: Cup\nPosts: 2\n\nCount me out.\n",
    ],
)
def test_the_profile_beside_a_post_is_no_sign_up(thread):
    rows = check_roster(Upload(thread.format(SIGN_UP.format("weekends")).encode())).rows
    assert [(each.values["character"], each.values["race"], each.problems) for each in rows] == [("Ysolde", "Elf", [])]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Mon, Tue,\nThanks for running this!", "Mon, Tue"),
        ("Mon, Tue,\nThis is going to be great!", "Mon, Tue"),
        ("Mon, Tue,\nand most Fridays", "Mon, Tue, and most Fridays"),
        ("\nAny evening at all, really!", "Any evening at all, really!"),
        ("\nTop", ""),
        ("\nBack to top Go down", ""),
    ],
)
def test_chatter_after_a_sign_up_is_no_part_of_it(written, read):
    assert check_roster(Upload(SIGN_UP.format(written).encode())).rows[0].values["availability"] == read
