"""Finding each jutsu's lines in a thread, in any of the ways that servers lay them out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from dicefight.core import limits
from dicefight.core.rules.write_ups import Thread, WriteUp, Written
from dicefight.core.text.words import fold, quoted, tidy
from dicefight.rulebooks.shinobi.posts.labels import DESCRIPTION, EFFECT, HOLD_EFFECTS, PROSE, STEP, role_of
from dicefight.rulebooks.shinobi.posts.sentences import read_effect

_LEAD = re.compile(r"(?:[>#~•·►_=*]{1,9} ?|-{1,9}(?! ?\d) ?|\[\*\] ?|\d{1,3}[.)] (?=\D)){0,3}")
_LABELLED = re.compile(r"([^:：=|]{1,40}?)[*_ ]{0,3}(?:[:：=]|(?<!\(s)\))[*_]{0,2} ?(.*)")  # noqa: RUF001
_DASHED = re.compile(r"([^:：=|]{1,40}?) [-–—] (.*)")  # noqa: RUF001
_LEVELS = re.compile(r"((?:lvl|lv|level)s?\.? ?\d{1,3}(?: ?[-–] ?\d{1,3}| ?\+)?) ?[-–:=)] ?(.*)", re.IGNORECASE)
_BARE_VALUE = re.compile(r"([^\W\d][\w ]{1,20}?) (\d.{0,40})")
_NEXT_LABEL = re.compile(r"(?: ?[|,;/] ?| )((?:(?:jutsu|cp|chakra|pvp) )?[a-z_]{2,14})[:)] ", re.IGNORECASE)
_RANK_HEADING = re.compile(
    r"\W{0,9}(?:([edcbas])[- ]{1,3}ranks?(?:ed)?|rank ([edcbas]))(?: jutsus?)?\W{0,9}", re.IGNORECASE
)
_PROMPT = re.compile(r"(\(.*\)|\[.*\]|<.*>|[_.…? ]*)")  # what a blank form has in place of a value
_CHATTER = re.compile(r"(?:thanks|thank you|cheers|last edited|back to top|approved|edit|bump)\b", re.IGNORECASE)
_POINTS = re.compile(r"\d{1,3} ?(?:ap|tokens?)", re.IGNORECASE)
_CARRY_ON = (*HOLD_EFFECTS, PROSE, DESCRIPTION, "note")
_REPEATABLE = (*HOLD_EFFECTS, PROSE, "")
_MOST_LINES = 60  # of one jutsu, and of one effect
_MOST_TITLE_WORDS = 9


@dataclass(frozen=True)
class _Line:
    number: int
    text: str  # empty for a blank line
    label: str = ""
    value: str = ""

    @property
    def role(self) -> str:
        return role_of(self.label) if self.label else ""


def _line(number: int, raw: str) -> _Line:
    text = tidy(raw)
    lead = _LEAD.match(text)
    text = text[lead.end() if lead else 0 :].rstrip("~=_ ")
    if not any(map(str.isalnum, text)):
        return _Line(number, "")
    ways = [found for way in (_LEVELS, _LABELLED, _DASHED, _BARE_VALUE) if (found := way.fullmatch(text))]
    known = next((found for found in ways if role_of(found[1]) and found[1][0] not in "[("), None)
    if known and (known.re is not _BARE_VALUE or role_of(known[1]) in ("cp", "damage")):
        return _Line(number, text, known[1], known[2].strip())
    other = _LABELLED.fullmatch(text)
    if other and len(other[1].split()) <= 4 and not re.search(r"[(\[]", other[1]):
        return _Line(number, text, other[1], other[2].strip())
    return _Line(number, text)


def _along(line: _Line) -> list[Written]:
    """Splits a line with several labels, such as `Rank: D | Cost: 3` or `Genin: +1 STR Jounin: +2 STR`."""
    written, label, start = [], line.label, 0
    for found in _NEXT_LABEL.finditer(line.value[:2_000]):
        role = role_of(found[1])
        if role and (role == STEP if role_of(label) in _CARRY_ON else found.start() > start):
            written.append(Written(line.number, label, line.value[start : found.start()]))
            label, start = found[1], found.end()
    if not written:
        return [Written(line.number, label, line.value, line.text)]
    written.append(Written(line.number, label, line.value[start:]))
    return [replace(each, original=f"{each.label}: {each.text}") for each in written]


def _could_be_a_title(line: _Line) -> bool:
    words = line.text.replace("|", " ").split()
    is_a_sentence = line.text.endswith((".", ",", "?")) or (line.text.endswith("!") and len(words) > 3)
    is_other = line.role or _RANK_HEADING.fullmatch(line.text) or _POINTS.fullmatch(line.text.strip("()[] "))
    return bool(words) and len(words) <= _MOST_TITLE_WORDS and not (is_a_sentence or is_other)


def _is_an_effect(line: _Line) -> bool:
    said = read_effect(line.text)
    return all(each.understood for each in said) and any(each.keys or each.clauses for each in said)


class _Scan:
    """Goes down a thread once. A line with no label waits until the next label shows what it belongs to."""

    def __init__(self, sheet_key: Callable[[str], str] | None) -> None:
        self.thread = Thread()
        self._sheet_key = sheet_key
        self._open: WriteUp | None = None
        self._waiting: list[_Line] = []
        self._heading: Written | None = None

    def take(self, line: _Line) -> None:
        cells = [each.strip() for each in line.text.strip("| ").split("|")]
        if heading := _RANK_HEADING.fullmatch(line.text):
            self.close()
            self._heading = Written(line.number, "Rank", heading[1] or heading[2], line.text)
        elif len(cells) == 3 and _POINTS.fullmatch(cells[2]):
            self.close()
            labelled = zip(("Name", "Effect", "Cost"), cells, strict=True)
            self._open = WriteUp([Written(line.number, *each, each[1]) for each in labelled], [line.number])
            self.close()
        elif self._is_a_sheets(line):
            self.close(is_a_sheet=self._sheet_key is not None and self._sheet_key(line.label) == "hp")
        elif line.role:
            self._labelled(line)
        else:
            self._waiting.append(line)

    def _is_a_sheets(self, line: _Line) -> bool:
        return bool(self._sheet_key and line.label and not line.role and self._sheet_key(line.label))

    def _labelled(self, line: _Line) -> None:
        lines = self._open.lines if self._open else []
        roles = [role_of(each.label) for each in lines]
        again = any(fold(each.label) == fold(line.label) for each in lines)
        again = again or (line.role in roles and line.role not in _REPEATABLE)
        title = None if line.role == "name" else self._title(line.role, again or not lines, roles)
        follows_another = self._sheet_key or ("type" in roles and any(not each.text for each in self._waiting))
        if (
            title
            or not lines
            or (line.role == "name" and follows_another)
            or (again and (line.role not in _REPEATABLE or "name" not in roles))
        ):
            self._begin(title)
        else:
            self._settle_waiting()
        assert self._open
        self._open.lines += _along(line)
        self._open.taken.append(line.number)
        if len(self._open.lines) > _MOST_LINES:
            self.close()

    def _title(self, role: str, must_be_new: bool, roles: Sequence[str]) -> _Line | None:
        """The waiting line that names a new jutsu, if one does."""
        near = self._waiting[-12:]
        titles = [each for each in near if _could_be_a_title(each)]
        marked = [each for each in titles if each.text[0] + each.text[-1] == "[]" or each.text[-1] == ":"]
        opening = [each for before, each in pairwise(near) if each in titles and not before.text]
        just_above = [each for each in titles[-1:] if each is near[-1] and role not in HOLD_EFFECTS]
        if must_be_new:
            return next(iter(just_above or marked[-1:] or opening[-1:] or titles[-1:]), None)
        # The open lines could take this one too, so only a title that stands apart, after their end, counts.
        has_ended = self._sheet_key or "name" not in roles or not {*HOLD_EFFECTS, "damage"}.isdisjoint(roles)
        apart = [each for each in marked or opening if not _is_an_effect(each)]
        return (just_above or apart)[-1] if apart and has_ended else None

    def _begin(self, title: _Line | None) -> None:
        at = self._waiting.index(title) if title else len(self._waiting)
        self._waiting, below = self._waiting[:at], self._waiting[at + 1 :]
        self.close()
        self._open = WriteUp()
        if title:
            self._open.lines.append(Written(title.number, "Name", title.text, title.text))
            self._open.lines += [Written(each.number, "RP", each.text, each.text) for each in below if each.text]
            self._open.taken += [each.number for each in (title, *below)]

    def _settle_waiting(self, closing: bool = False) -> None:
        """Joins waiting lines to the line that they carry on, or keeps them as lines of their own."""
        apart = False
        for line in self._waiting:
            apart = apart or not line.text or bool(_CHATTER.match(line.text))
            is_after_it = closing and apart and not line.text.startswith("(*")  # as a footnote does
            if line.text and self._open and self._open.lines and (not is_after_it or _is_an_effect(line)):
                self._add(self._open, line, apart)
            elif line.text and not self._sheet_key:
                self.thread.left_out.append(f"{quoted(line.text)} on line {line.number}")
        self._waiting = []

    def _add(self, write_up: WriteUp, line: _Line, apart: bool) -> None:
        last = write_up.lines[-1]
        write_up.taken.append(line.number)
        role = role_of(last.label)
        goes_on = not last.text or (role in _CARRY_ON and (not apart or role in HOLD_EFFECTS))
        is_its_own = line.label and role not in HOLD_EFFECTS and last.text
        if goes_on and not is_its_own and last.text.count("\n") < _MOST_LINES:
            joined = f"{last.text}\n{line.text}".strip()
            write_up.lines[-1] = replace(last, text=joined, original=f"{last.original}\n{line.text}")
        elif len(write_up.lines) <= _MOST_LINES:
            label = line.label or ("Effect" if _is_an_effect(line) else "RP")
            write_up.lines.append(Written(line.number, label, line.value if line.label else line.text, line.text))
        else:
            self.thread.left_out.append(f"line {line.number}")

    def close(self, is_a_sheet: bool = False) -> None:
        self._settle_waiting(closing=True)
        write_up, self._open = self._open, None
        if not write_up or not write_up.lines or is_a_sheet:
            return
        roles = {role_of(each.label) for each in write_up.lines}
        first = write_up.lines[0]
        if self._sheet_key and not ({"type", EFFECT, STEP} & roles or {"name", "cp", "damage"} <= roles):
            return
        if len(write_up.lines) > 2 and all(_PROMPT.fullmatch(each.text.split("\n")[0]) for each in write_up.lines[:-1]):
            self.thread.left_out.append(f"the blank form on line {first.number}")
        elif roles <= {"name", "rank", PROSE, DESCRIPTION, ""}:
            self.thread.left_out.append(f"{quoted(first.original)} on line {first.number}, which has no type or effect")
        else:
            write_up.lines += [self._heading] if self._heading and "type" in roles and "rank" not in roles else []
            self.thread.write_ups.append(write_up)


def find(lines: Sequence[str], sheet_key: Callable[[str], str] | None = None) -> Thread:
    """Finds the jutsu in a thread. With `sheet_key` they are among sheets, whose own lines are left alone."""
    scan = _Scan(sheet_key)
    for number, raw in enumerate(lines, 1):
        if len(scan.thread.write_ups) <= limits.ROWS:
            scan.take(_line(number, raw))
    scan.close()
    return scan.thread
