"""Posts made of `Label: value` lines, in BBCode, Markdown or plain text."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.files.tables.found import Found, Record
from dicefight.files.tables.headings import LONGEST, KeyOf

_TAGS = "b|i|u|s|colou?r|size|font|center|left|right|align|indent|url|quote|code|spoiler|list|li|hr|h[1-6]|table|t[rdh]"
_MARKUP = re.compile(
    rf"\[/?(?:{_TAGS})(?:[= ][^\]\[\n]{{0,200}})?\]|</?(?:b|i|strong|em|br ?/?)>|\*\*|\x1b\[[0-9;]{{0,20}}m",
    re.IGNORECASE,
)
_LEAD = re.compile(r"[\s>#]*+((?:[-*•+]\s|\[\*\]|[0-9]{1,3}[.)]\s))?")
_LABELLED = re.compile(rf"([^:：]{{1,{LONGEST}}})[:：](?!//|(?<=\d:)\d\d)(.*)")  # noqa: RUF001
_LOOSELY = re.compile(r"([^\W\d][\w' ]{0,30}?)(?:\s{1,9}[-–—=]\s|=|\t|\s(?=[-+−]?\d))(.*)")
_NEXT_LABEL = re.compile(r"(?:[|,;/\t]|\s\s|(?<=[\d)])\s)\s{0,9}([^\W\d][\w ]{0,24}?)(?::|\s(?=[-+−]?\d))")


@dataclass(slots=True)
class _Field:
    line: int
    label: str
    key: str
    parts: list[str]
    gap: int  # lines of anything else before it, which is where one post may end and the next begin


def unmarked(text: str) -> str:
    text = re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), _MARKUP.sub("", text)).strip()
    for mark in ("*", "`", "__"):
        if len(text) > 2 * len(mark) and text.startswith(mark) and text.endswith(mark):
            text = text[len(mark) : -len(mark)]
    return re.sub(r"\\([*_`|#\[\]])", r"\1", text)


def _label(line: str, key_of: KeyOf) -> tuple[str, str] | None:
    if (found := _LOOSELY.fullmatch(line)) and key_of(found[1]):
        return found[1], found[2]
    if found := _LABELLED.fullmatch(line):
        opening = found[1][: len(found[1]) - len(found[1].lstrip("*_`"))]  # as in *Name:* Ana
        return found[1].strip("*_` "), found[2].removeprefix(opening)
    return None


def _along_the_line(label: str, value: str, key_of: KeyOf) -> Iterator[tuple[str, str]]:
    """`STR: 10 | DEX: 18` is two."""
    start = 0
    for found in _NEXT_LABEL.finditer(value):
        numbers = found[0].endswith(":") or value[start : found.start()].strip()[:1] in tuple("0123456789+-−")
        if numbers and key_of(found[1]):
            yield label, value[start : found.start()].strip(" |,;/")
            label, start = found[1], found.end()
    yield label, value[start:]


def _fields(text: str, key_of: KeyOf) -> Iterator[_Field]:
    last, gap, listing = None, 0, False
    for number, raw in enumerate(text.replace("\xa0", " ").split("\n"), 1):
        lead = _LEAD.match(line := _MARKUP.sub("", raw))
        assert lead
        line = line[lead.end() :].strip()
        labelled = _label(line, key_of)
        goes_on = last and not gap and (not any(last.parts[-1:]) or last.parts[-1][-1] == "," or (listing and lead[1]))
        if labelled and (key_of(labelled[0]) or not (goes_on and lead[1] and listing)):
            for label, value in _along_the_line(*labelled, key_of):
                yield (last := _Field(number, label, key_of(label), [unmarked(value)], gap))
                gap, listing = 0, not (lead[1] or last.parts[0])
        elif last and goes_on and any(map(str.isalnum, line)):
            last.parts.append(unmarked(line))
        elif line or not raw.strip() or re.search("quote|hr|spoiler", raw, re.IGNORECASE):
            gap += 1


def _posts(fields: list[_Field]) -> Iterator[list[_Field]]:
    """A label that comes again belongs to the next post, which began at the widest gap since."""
    post: list[_Field] = []
    seen: dict[str, int] = {}
    for field in fields:
        post.append(field)
        if field.key in seen:
            start = max(range(len(post) - 1, seen[field.key], -1), key=lambda at: post[at].gap)
            if post[start].gap or field.key == next(iter(seen)):
                yield post[:start]
                post = post[start:]
                seen = {each.key: at for at, each in enumerate(post) if each.key}
        if field.key:
            seen[field.key] = len(post) - 1
    yield post


def forum_posts(text: str, key_of: KeyOf) -> Found:
    fields = list(_fields(text, key_of))
    found = Found(known=len({each.key for each in fields} - {""}))
    for post in _posts(fields) if found.known else ():
        if len(found.records) > limits.ROWS:
            raise SetupError(f"A thread has at most {limits.ROWS:,} posts.")
        line = next((each.line for each in post if each.key), 0)
        cells: list[tuple[str, object]] = [(each.label, "\n".join(filter(None, each.parts))) for each in post]
        found.records.append(Record(line, f"line {line}", cells))
    return found
