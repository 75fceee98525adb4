"""The words of effect lines: their one spelling, and patterns for the numbers, stats and traits in them."""

import re

from dicefight.core.rules.sheets import plain_number
from dicefight.core.text.words import unaccented

_JAPANESE_ELEMENTS = {
    "katon": "fire", "suiton": "water", "fuuton": "wind", "futon": "wind", "doton": "earth", "raiton": "lightning",
    "hyouton": "ice", "hyoton": "ice", "mokuton": "wood", "shoton": "crystal", "ranton": "storm", "jiton": "magnet",
    "futton": "boil", "bakuton": "explosion", "shakuton": "scorch",
}  # fmt: skip
_OTHER_ELEMENTS = ("light", "dark", "shadow", "sound", "sand", "lava", "metal", "steel", "yin", "yang")
ELEMENTS = _JAPANESE_ELEMENTS | {each: each for each in (*_JAPANESE_ELEMENTS.values(), *_OTHER_ELEMENTS)}
JUTSU_RANKS = "edcbas"

_SPELLINGS = {
    "dr": "damage (?:reduction|resistance)",
    "dmg": "damages?",
    "atk": "attacks?|atks|att|attacking|accuracy",
    "def": "defen[cs]es?|defensive|defs|defend(?:ing)?",
    "cp": "chakra points?|chakra|cps",
    "hp": "hit ?points?|health points?|health",
    "vs": "versus|against",
    "round": "rounds|rnds?",
    "turn": "turns",
    "jutsu": "jutsus|techniques?|techs?",
    "aoe": "area of effect|area",
    "max": "maximum(?: of)?|max of",
    "cannot": "can ?not|can't|cant|may not|(?:is |are )?unable to",
    "does not": "doesn'?t|won'?t|will not|do not|don't",
    "target": "targets|opponents?|enemy|enemies|foes?|victims?",
    "per": "for (?:each|every)",
    "cooldown": "cool[- ]?down|cd",
    "regen": "regeneration",
    "pierce": "pierces|piercing|ignores?|ignoring|bypass(?:es)?|penetration",
    "kenjutsu": "bukijutsu",
    "elementless": "non[- ]?elemental",
    "fight": "battle|combat|spar",
    **{each[:3]: each for each in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")},
    **{str(number): word for number, word in enumerate(("one", "two", "three", "four", "five", "six"), 1)},
}
_SPELT = re.compile(r"\b(?:" + "|".join(f"({each})" for each in _SPELLINGS.values()) + r")\b")
_STANDARD = list(_SPELLINGS)

COUNT = r"\d{1,3}"
NUMBER = r"\d{1,4}(?:(?:/\d{1,4}){2,3})?"  # perhaps in steps by rank
DICE = r"\d{0,3}d\d{1,4}(?:[-+](?:\d{0,3}d)?\d{1,4}){0,2}"
_ONE_AMOUNT = rf"(?:{DICE}|\d{{1,4}})"
AMOUNT = rf"{_ONE_AMOUNT}(?:(?:/{_ONE_AMOUNT}){{2,3}})?"
STAT = "(?:str|dex|con|int|wis|cha)"
ELEMENT = f"(?:{'|'.join(sorted(ELEMENTS, key=len, reverse=True))})"
_AND = "(?:/| and | or | )"
STATS = rf"{STAT}(?:{_AND}{STAT}){{0,5}}"

_RANKED = r"(?:[edcbas][- ]rank(?:ed)?|rank [edcbas])"
_ONWARDS = r"(?: jutsu)?(?: (?:and|or) (?:above|higher|up|greater|below|lower|under)|\+)?"
_OTHER_TRAITS = {
    **{each: each for each in ("ninjutsu", "genjutsu", "taijutsu", "kenjutsu", "melee", "ranged", "medical", "clan")},
    **{each: each for each in ("elemental", "elementless", "unblockable")},
    **{f"{each}{ending}": each for each in ("block", "dodge", "counter", "tool", "bow") for ending in ("", "s")},
    "nin": "ninjutsu",
    "gen": "genjutsu",
    "tai": "taijutsu",
    "ken": "kenjutsu",
    "aoe": "area",
    "thrown": "thrown",
    "projectile": "ranged",
    "projectiles": "ranged",
    "blocking": "block",
    "dodging": "dodge",
}
_TRAIT = (
    rf"(?:{_RANKED}{_ONWARDS}|thrown (?:tools?|weapons?)|{ELEMENT}(?: release| style| element)?(?: ninjutsu)?"
    rf"|{'|'.join(sorted(_OTHER_TRAITS, key=len, reverse=True))})(?![a-z])(?: based)?(?: jutsu| atk)?"
)
TRAITS = rf"(?:jutsu (?:of )?)?{_TRAIT}(?:(?:/| and | or ){_TRAIT}){{0,5}}"


def standard(clause: str) -> str:
    """Writes a clause in small letters, with single spaces, no brackets, and one spelling for each word."""
    text = unaccented(plain_number(clause)).lower().replace("’", "'").replace("×", "x").replace("&", " and ")
    text = re.sub(r"\(s\)|'s\b|(?<=s)'", "", text)
    text = " ".join(re.sub(r"[][(){}*:\"“”!_~,]|\.(?!\d)", " ", text).split())
    text = _SPELT.sub(lambda found: _STANDARD[(found.lastindex or 1) - 1], text)
    text = re.sub(r" ?/ ?", "/", text)
    text = re.sub(r"(?<=\d)(?=(?:cp|hp|dr|dmg)\b)|(?<=[a-z]{2})(?=[-+]\d)", " ", text)
    text = re.sub(r"(?<=\d) (?=-\d{1,3}(?: cp|$))", "", text)  # a range
    text = re.sub(r"(?<=\d)/[-+](?=\d)", "/", text)
    return re.sub(r"(d\d{1,4}) (?=[-+]\d{1,4}(?:d\d{1,4})?(?: dmg| hp| round| turn| \w+ dmg|$))", r"\1", text)


def stats_in(text: str) -> list[str]:
    return re.findall(rf"\b{STAT}\b", text)


def traits_in(text: str) -> list[str]:
    """The traits that a match of TRAITS names."""
    return list(dict.fromkeys(trait for each in re.findall(rf"\b{_TRAIT}", text) for trait in _traits(each)))


def _traits(words: str) -> list[str]:
    if ranked := re.match(r"rank (\w)|(\w)[- ]rank", words):
        at = JUTSU_RANKS.index(ranked[1] or ranked[2])
        start = 0 if re.search("below|lower|under", words) else at
        end = len(JUTSU_RANKS) if re.search(r"above|higher|up|greater|\+", words) else at + 1
        return [f"rank {each}" for each in JUTSU_RANKS[start:end]]
    first = words.split()[0]
    return [ELEMENTS.get(first) or _OTHER_TRAITS[first]]
