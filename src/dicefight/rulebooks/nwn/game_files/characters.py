"""A sheet from a player's `.bic` file or a creature's `.utc`."""

import re
from pathlib import PurePath
from typing import Any

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.rules.sheet_sources import GameSheet
from dicefight.core.text.words import counted, fold, quoted, tidy
from dicefight.rulebooks.nwn.checks import ABILITIES, SKILLS
from dicefight.rulebooks.nwn.game_files import equipment
from dicefight.rulebooks.nwn.game_files.gff import GffFile, Struct
from dicefight.rulebooks.nwn.game_files.ids import LAST_STOCK_FEAT, SIZES, CharacterClass, Feat, Race, ids, numbers
from dicefight.rulebooks.nwn.game_files.spell_lists import spells
from dicefight.rulebooks.nwn.game_files.totals import Totals

SUFFIXES = (".bic", ".utc")
_SIGNATURE = re.compile(rb"([A-Z]{3}) V3\.2")
# Neverwinter Nights 2 has the same signature, and other numbers for nearly everything.
_ONLY_IN_THE_SEQUEL = ("Tint_Hair", "Tint_Head", "Tintable", "ModelScale", "Appearance_FHair", "CharBackground")
_POLISH = 5


def recognises(data: bytes, file_name: str) -> bool:
    return bool(_SIGNATURE.match(data)) or PurePath(file_name).suffix.lower() in SUFFIXES


def read_character(data: bytes, file_name: str) -> GameSheet:
    character, notes = _opened(data), list[str]()
    items = character.structs("Equip_ItemList")
    values: dict[str, Any] = {"name": _name(character, file_name, notes)}
    race = _race(character, notes)
    totals = Totals(character, race, _levels(character, notes), _feats(character, notes), equipment.worn(items))
    size = _size(character, race, notes)
    values |= {
        "race": race.name,
        "classes": totals.classes,
        **{str(ability): score for ability, score in totals.scores.items()},
        **totals.rolled(),
        "alignment": _alignment(character),
        "size": size,
        "feats": [feat.name for feat in totals.feats],
        "spell_resistance": totals.spell_resistance,
        "immunities": totals.immunities,
        **equipment.hands(items, size, notes),
        **spells(character, notes),
    }
    skills = character.structs("SkillList")
    if further := [number for number in range(len(SKILLS), len(skills)) if skills[number].number("Rank")]:
        notes.append(f"Skills that are not the game's own are left out: {numbers(further)}.")
    equipment.note_potions(character, notes)
    return GameSheet(values, [_about_worn_items(items, totals.worn), *notes], monster=data.startswith(b"UTC"))


def _opened(data: bytes) -> Struct:
    if not data:
        raise SetupError("The file is empty.")
    if not any(signature.startswith(data[:8]) for signature in (b"BIC V3.2", b"UTC V3.2")):
        if other := _SIGNATURE.match(data):
            raise SetupError(f"This is the game's .{other[1].decode().lower()} file. A character is a .bic or a .utc.")
        raise SetupError("This is not a Neverwinter Nights character file, whatever its name says.")
    character = GffFile(data).root
    if any(label in character for label in _ONLY_IN_THE_SEQUEL) or character.stated("Subrace") is not None:
        raise SetupError("This file is from Neverwinter Nights 2. Only the first game's files can be read.")
    if any(character.stated(ability.title()) is None for ability in ABILITIES):
        raise SetupError("The file is damaged, or holds no character: it does not have all six ability scores.")
    return character


def _text(data: bytes, encoding: str = "cp1252") -> str:
    """Decodes a name, without colour codes, whose three bytes need not be text, and without what a name cannot hold."""
    plain = re.sub(rb"(?s)<c...>|</c>", b"", data).decode(encoding, "replace")
    return tidy(re.sub(r"[:|\x00-\x1f\x7f]", " ", plain))


def _name(character: Struct, file_name: str, notes: list[str]) -> str:
    parts = [next(iter(character.translations(label).items()), (0, b"")) for label in ("FirstName", "LastName")]
    written = b" ".join(text for _, text in parts)
    name = _text(written, "cp1250" if parts[0][0] == _POLISH else "cp1252")
    if not fold(name):
        others = (_text(character.text("Tag")), _text(character.text("TemplateResRef")), PurePath(file_name).stem)
        name = next(filter(fold, others), "Creature")
        notes.append(f"The file leaves the name to the game's own texts, so it is called {quoted(name)} here.")
    elif not name.isascii() and parts[0][0] != _POLISH:
        polish, russian = (quoted(_text(written, encoding)) for encoding in ("cp1250", "cp1251"))
        notes.append(f"The name was read as Western European. In Polish it is {polish}, and in Russian {russian}.")
    if len(name) > limits.NAME_LENGTH:
        notes.append(f"The name was cut to {limits.NAME_LENGTH} characters.")
    return name[: limits.NAME_LENGTH]


def _race(character: Struct, notes: list[str]) -> Race:
    if not (race := ids().races.get(number := character.number("Race"))):
        notes.append(f"Race number {number} is not the game's own, so the scores lack whatever it adds.")
    if subrace := _text(character.text("Subrace")):
        notes.append(f"The subrace {quoted(subrace)} counts only as far as the server has written it into the file.")
    return race or Race("")


def _levels(character: Struct, notes: list[str]) -> list[tuple[CharacterClass, int]]:
    levels = [(each.number("Class"), each.number("ClassLevel")) for each in character.structs("ClassList")]
    if unknown := [number for number, _ in levels if number not in ids().classes]:
        notes.append(f"Classes that are not the game's own count as “other”, with no spells known: {numbers(unknown)}.")
    return [(ids().classes.get(number, CharacterClass("other")), max(0, level)) for number, level in levels]


def _feats(character: Struct, notes: list[str]) -> list[Feat]:
    held = dict.fromkeys(each.number("Feat") for each in character.structs("FeatList"))
    if unknown := [number for number in held if number > LAST_STOCK_FEAT]:
        notes.append(f"Feats that are not the game's own are left out: {numbers(unknown)}.")
    if idle := len(held.keys() - ids().feats.keys()) - len(unknown):
        notes.append(f"Left out, since they change no roll here: {counted(idle, 'other feat')}.")
    return [ids().feats[number] for number in held if number in ids().feats]


def _size(character: Struct, race: Race, notes: list[str]) -> str:
    if size := dict(enumerate(SIZES, 1)).get(character.number("CreatureSize")) or race.size:
        return size
    notes.append("The file gives no size, so it is medium.")
    return "medium"


def _alignment(character: Struct) -> str:
    def side(label: str, low: str, high: str) -> str:
        value = character.stated(label)
        return "neutral" if value is None or 30 < value < 70 else low if value <= 30 else high

    pair = f"{side('LawfulChaotic', 'chaotic', 'lawful')} {side('GoodEvil', 'evil', 'good')}"
    return pair.replace("neutral neutral", "true neutral")


def _about_worn_items(items: list[Struct], worn: equipment.Worn) -> str:
    if named := sum("EquippedRes" in item for item in items):
        return f"The file names {counted(named, 'worn item')}, and does not say what they add, so nothing was added."
    if worn.described:
        return f"Worn items added {worn.described}. The saves are the game's own totals, which include the items."
    return "Worn items added nothing to the scores or skills."
