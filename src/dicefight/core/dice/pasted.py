"""Rolls made elsewhere: the lines of Neverwinter Nights' dice bags, and of dice bots in IRC and Discord."""

import re
from dataclasses import dataclass

from dicefight.core.dice.faces import Claim
from dicefight.core.errors import UnreadableMoveError
from dicefight.core.text.words import counted, tidy

_LONGEST = 2_000
_COLOURS = re.compile(r"<c[^\n]{3}>|<c[^<>\n]{0,12}>|</c>|\x03\d{0,2}(?:,\d{1,2})?|[\x02\x0f\x16\x1d\x1f]")
_STAMP = re.compile(r"(?:\[CHAT WINDOW TEXT\] ?)?(\[[^\]]{0,20}\d\d:\d\d[^\]]{0,12}\]|\d\d?:\d\d(?::\d\d)?(?= ))? ?")
_SPEAKER = re.compile(r"(?:\[[^\]]{1,40}\] )?(?:([^:<\[]{1,80}): ?|<[~&@%+ ]?([^>]{1,40})> ?|\* (\S{1,40}) )?")
_CHANNEL = re.compile(r"(?:\[(Talk|Whisper|Shout|Party|Tell|DM|ServerVault|Server)\] ?)?", re.IGNORECASE)

_ANY_DIE = re.compile(r"(?i)(?<![a-z])d\d")
_DICE = r"(?P<count>\d{0,3})d(?P<sides>\d{1,4})"
_FACES = r"(?P<faces>\d{1,4}(?: ?[+,] ?\d{1,4})*+)"
_ADDED = r"(?P<modifier>(?: ?[-+] ?\d{1,4}){0,9})"
_TOTAL = r"(?P<total>-?\d{1,6})"
_WHO = r"(?P<who>[^:<\[]{1,60}?)"


def _format(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


_DMFI = _format(
    rf"(?:(?P<kind>[^\d,:]{{1,40}}), ?)?Roll {_DICE}: ?{_FACES}(?: ?\+ ?Modifier: ?(?P<modifier>[-+]?\d{{1,4}}))?"
    rf" ?= ?Total: ?{_TOTAL}(?: vs\.? DC:? ?\d{{1,4}}[ :*a-z!-]{{0,20}})?\.?"
)
_AMIA = _format(
    rf"\[\?\] (?P<kind>[^\d=:]{{1,40}}?) = {_DICE}: {_FACES} \+ [^\d(]{{1,40}}\( ?(?P<modifier>[-+]?\d{{1,4}}) ?\)"
    rf" = {_TOTAL}(?: \[\?\])?"
)
_GAMESERV = _format(
    rf"(?P<who>\S{{1,40}}) rolled {_DICE}\S{{0,6}}: (?P<faces>(?:\d{{1,4}} )++)"
    rf"<Total: (?:\d{{1,6}}\((?P<modifier>[-+*/]\d{{1,4}})\) = )?{_TOTAL}>"
)
_BIOWARE = _format(rf"{_WHO} rolls {_DICE} \({_FACES}\): TOTAL = {_TOTAL}\.?")
_AVRAE = _format(rf"(?:Result: )?{_DICE} \({_FACES}\){_ADDED} (?:=|Total:) {_TOTAL}")
_DICE_MAIDEN = _format(rf"(?:🎲 )?(?:{_WHO} )?Request: \[?{_DICE}{_ADDED}\]? Roll: \[{_FACES}\] (?:=|Result:) {_TOTAL}")
_BOXCARS = _format(
    rf"{_WHO} rolls {_DICE}(?P<modifier>[-+]\d{{1,4}})? and gets "
    rf"\[(?P<faces>\d{{1,4}}(?:[+,]\d{{1,4}}){{0,99}}?)(?(modifier)(?P=modifier))(?:={_TOTAL})?\]\.?"
)
_FORMATS = (_DMFI, _AMIA, _GAMESERV, _BIOWARE, _AVRAE, _DICE_MAIDEN, _BOXCARS)
READABLE_ROLLS = (
    "Rolls can be read from the DMFI and BioWare dice bags, Amia's roller, GameServ, BoxCars, Avrae and Dice Maiden, "
    "such as “Strength Check, Roll 1d20: 14 + Modifier: 3 = Total: 17” or “1d20 (14) + 3 = 17”."
)
_LIKE_A_ROLL = re.compile(
    r"(?i)(?<![a-z])d\d{1,4}[^=:(\[]{0,30}?(?:[=:(\[]|\b(?:gets|got|for|rolled)\b)[\W_]{0,6}\d"
    r"|\broll(?:s|ed) (?:an? )?\d{1,3}\b(?! ?(?:d\d|f|times|yards|met|paces|steps))"
)


def _in_a_format(text: str) -> re.Match[str] | None:
    plain = re.sub("[*`]", "", text) if "**" in text or "`" in text else text  # Discord's Markdown
    return next(filter(None, (each.fullmatch(plain) for each in _FORMATS)), None) if _ANY_DIE.search(text) else None


@dataclass(frozen=True)
class Spoken:
    """A line of a chat log."""

    stamp: str
    who: str
    text: str
    channel: str = ""  # in lower case, if the line names one
    spaced: bool = False  # there is a space before the colon, as in most of the game's own feedback

    @classmethod
    def of(cls, line: str) -> "Spoken":
        line = tidy(uncoloured(line)).replace("−", "-")
        stamp = _STAMP.match(line)
        assert stamp
        line = line[stamp.end() :]
        speaker = _SPEAKER.match("" if len(line) <= _LONGEST and _in_a_format(line) else line)
        assert speaker
        channel = _CHANNEL.match(line, speaker.end())
        assert channel
        who = next(filter(None, speaker.groups()), "")
        return cls(stamp[1] or "", who.strip(), line[channel.end() :], (channel[1] or "").lower(), who.endswith(" "))


@dataclass(frozen=True)
class Pasted:
    who: str  # empty if the line does not say
    count: int
    sides: int
    faces: tuple[int, ...]
    modifier: str  # with its sign, or empty
    total: int
    kind: str
    from_the_game: bool

    def claim(self) -> Claim | None:
        """Checks the line's own arithmetic. A bare die claims nothing."""
        if self.modifier[:1] in ("*", "/"):
            raise UnreadableMoveError("That roll was multiplied or divided. Roll it again, plain.")
        if len(self.faces) != self.count:
            raise UnreadableMoveError(
                f"That line says {self.count}d{self.sides}, but shows {counted(len(self.faces), 'face')}."
            )
        if (due := sum(self.faces) + int(self.modifier or 0)) != self.total:
            raise UnreadableMoveError(f"That line adds up to {due}, but says {self.total}. Paste it as it was rolled.")
        return Claim(self.kind, int(self.modifier or 0), not self.from_the_game) if self.kind or self.modifier else None


def uncoloured(text: str) -> str:
    return _COLOURS.sub("", text)


def pasted_roll(text: str) -> Pasted | None:
    """The roll in a line, which may have `roll` or a log's stamp and speaker before it."""
    if len(text) > _LONGEST or not _ANY_DIE.search(uncoloured(text)):
        return None
    for line in (text, re.sub(r"(?i)^\s*roll\s+", "", text)):
        spoken = Spoken.of(line)
        if found := _in_a_format(spoken.text):
            return _read(found, spoken.who)
    return None


def _read(found: re.Match[str], speaker: str) -> Pasted:
    part = found.groupdict("")
    who, kind = (re.sub(r"(?i)^roll ", "", each).strip() for each in (part.get("who") or speaker, part.get("kind", "")))
    faces = tuple(map(int, re.findall(r"\d+", part["faces"])))
    modifier = part.get("modifier", "").replace(" ", "")
    if len(terms := re.findall(r"[-+]\d+", modifier)) > 1:
        modifier = f"{sum(map(int, terms)):+}"
    total = int(part["total"]) if part["total"] else sum(faces) + int(modifier or 0)
    return Pasted(
        who, int(part["count"] or 1), int(part["sides"]), faces, modifier, total, kind, found.re in (_DMFI, _AMIA)
    )


def looks_like_a_roll(text: str) -> bool:
    """Whether it seems to give a die's result, in whatever format."""
    return bool(_LIKE_A_ROLL.search(text[:_LONGEST]))


def cleaned(move: str) -> str:
    """Removes the colour tags of a pasted roll, which may hold any character. Any other move stays as it is."""
    if "<" not in move and move.isprintable():
        return move
    return plain if pasted_roll((plain := uncoloured(move)).partition("|")[0]) else move
