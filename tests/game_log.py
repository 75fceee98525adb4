"""A short fight, as Neverwinter Nights logs it."""

PARTY = [
    {"name": "Ana", "str": 16, "wis": 14, "shield": True, "casting": "wis", "spells": ["hold person"], "con": 14},
    {"name": "Bo", "str": 12, "dex": 14, "con": 14},
]


def logged(*lines):
    return "".join(f"[CHAT WINDOW TEXT] [Tue Feb  4 22:11:{at:02}] {line}\r\n" for at, line in enumerate(lines))


DUEL = logged(
    "Experience Points Gained:  5",
    "Ana Stormwind: <c\xfe  >Dexterity Check, Roll 1d20: 15 = Total: 15</c>",
    "Passer By: Roll 1d20: 20 = Total: 20",
    "Bo: Dexterity Check, Roll 1d20: 3 + Modifier: 2 = Total: 5",
    "Ana Stormwind: *lunges at him with her blade*",
    "Ana Stormwind: Strength Check, Roll 1d20: 14 + Modifier: 3 = Total: 17",
    "Bo: // one moment",
    "Bo: *ducks*",
    "Bo: Dexterity Check, Roll 1d20: 9 + Modifier: 2 = Total: 11",
    "Bo: *drinks a potion and swings wide*",
    "Bo: Strength Check, Roll 1d20: 6 + Modifier: 3 = Total: 9",
    "Ana Stormwind: Strength Check, Roll 1d20: 10 + Modifier: 3 = Total: 13",
    "Ana Stormwind: *raises a hand and casts Hold Person*",
    "Bo: Will Save, Roll 1d20: 19 = Total: 19",
)
