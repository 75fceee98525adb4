"""Rolls made elsewhere: the lines of Neverwinter Nights' DMFI dice bag, and of Atheme's GameServ."""

import re
from dataclasses import dataclass

from dicefight.core.dice import Claim
from dicefight.core.errors import UnreadableMoveError
from dicefight.core.words import counted, tidy

_LONGEST = 2_000
_COLOURS = re.compile(r"<c[^\n]{3}>|<c[^<>\n]{0,12}>|</c>|\x03\d{0,2}(?:,\d{1,2})?|[\x02\x0f\x16\x1d\x1f]")
_STAMP = re.compile(r"(?:\[CHAT WINDOW TEXT\] ?)?(\[[^\]]{0,20}\d\d:\d\d[^\]]{0,12}\]|\d\d?:\d\d(?::\d\d)?(?= ))? ?")
_SPEAKER = re.compile(r"(?:\[[^\]]{1,40}\] )?(?:([^:<\[]{1,80}): ?|<[~&@%+ ]?([^>]{1,40})> ?|\* (\S{1,40}) )?")
_CHANNEL = re.compile(r"^\[(?:Talk|Whisper|Shout|Party|DM)\] ?")
_BAG = re.compile(
    r"(?:(?P<kind>[^\d,:]{1,40}), ?)?Roll (?P<count>\d{1,3})d(?P<sides>\d{1,4}): ?(?P<faces>\d{1,4}(?: ?\+ ?\d{1,4})*+)"
    r"(?: ?\+ ?Modifier: ?(?P<modifier>[-+]?\d{1,4}))? ?= ?Total: ?(?P<total>-?\d{1,6})\.?",
    re.IGNORECASE | re.ASCII,
)
_GAMESERV = re.compile(
    r"(?P<who>\S{1,40}) rolled (?P<count>\d{1,3})d(?P<sides>\d{1,4})\S{0,6}: (?P<faces>(?:\d{1,4} )++)"
    r"<Total: (?:\d{1,6}\((?P<modifier>[-+*/]\d{1,4})\) = )?(?P<total>-?\d{1,6})>",
    re.ASCII,
)


@dataclass(frozen=True)
class Spoken:
    """A line of a chat log."""

    stamp: str
    who: str
    text: str

    @classmethod
    def of(cls, line: str) -> "Spoken":
        line = tidy(uncoloured(line)).replace("−", "-")
        stamp = _STAMP.match(line)
        assert stamp
        line = line[stamp.end() :]
        speaker = _SPEAKER.match("" if _BAG.fullmatch(line) or _GAMESERV.fullmatch(line) else line)
        assert speaker
        who = next(filter(None, speaker.groups()), "")
        return cls(stamp[1] or "", who.strip(), _CHANNEL.sub("", line[speaker.end() :]))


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
    if "total:" not in text[:_LONGEST].lower() or len(text) > _LONGEST:
        return None
    for line in (text, re.sub(r"(?i)^\s*roll\s+", "", text)):
        spoken = Spoken.of(line)
        if found := _BAG.fullmatch(spoken.text) or _GAMESERV.fullmatch(spoken.text):
            part = found.groupdict("")
            kind = re.sub(r"(?i)^roll ", "", part.get("kind", "")).strip()
            faces = tuple(map(int, re.findall(r"\d+", part["faces"])))
            who = part.get("who") or re.sub(r"(?i)^roll ", "", spoken.who)
            count, sides, total = (int(part[key]) for key in ("count", "sides", "total"))
            return Pasted(who, count, sides, faces, part["modifier"], total, kind, found.re is _BAG)
    return None


def cleaned(move: str) -> str:
    """A pasted roll loses its colour tags, which may hold any character. Any other move stays as it is."""
    if "<" not in move and move.isprintable():
        return move
    return plain if pasted_roll((plain := uncoloured(move)).partition("|")[0]) else move
