"""Posts made of `Label: value` lines, in BBCode, Markdown or plain text."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile

from dicefight.core import limits
from dicefight.core.errors import SetupError
from dicefight.core.text.words import fold, quoted
from dicefight.files.grids.forum_noise import is_chatter, is_profile_label, is_subject_label
from dicefight.files.grids.found import Found, RawRow
from dicefight.files.grids.headings import LONGEST, Headings, KeyOf

_TAGS = "b|i|u|s|colou?r|size|font|center|left|right|align|indent|url|quote|code|spoiler|list|li|hr|h[1-6]|table|t[rdh]"
_MARKUP = re.compile(
    rf"\[/?(?:{_TAGS})(?:[= ][^\]\[\n]{{0,200}})?\]|</?(?:b|i|strong|em|br ?/?)>|\*\*|\x1b\[[0-9;]{{0,20}}m",
    re.IGNORECASE,
)
_LEAD = re.compile(r"[\s>#]*+((?:[-*•+]\s|\[\*\]|[0-9]{1,3}[.)]\s))?")
_LABELLED = re.compile(rf"([^:：]{{1,{LONGEST}}})[:：](?!//|(?<=\d:)\d\d)(.*)")  # noqa: RUF001
_LOOSELY = re.compile(r"([^\W\d][\w' ]{0,30}?)(?:\s{1,9}[-–—=]\s|=|\t|\s(?=[-+−]?\d))(.*)")
_NEXT_LABEL = re.compile(r"(?:[|,;/\t]|\s\s|(?<=[\d)])\s)\s{0,9}([^\W\d][\w ]{0,24}?)(?::|\s(?=[-+−]?\d))")
_PROMPT = re.compile(r"(\(.*\)|\[.*\]|<.*>|[_.…? ]*)")  # what a blank form has in place of a value
_LONGEST_PROFILE = 40  # labelled lines
_LONGEST_UNKNOWN = 4  # words in a label. Any more are chatter


@dataclass(slots=True)
class _Field:
    line: int
    label: str
    key: str
    parts: list[str]
    quote: int  # the line on which the quotation that it stands in begins, or none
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
    if (found := _LABELLED.fullmatch(line)) and (len(found[1].split()) <= _LONGEST_UNKNOWN or key_of(found[1])):
        opening = found[1][: len(found[1]) - len(found[1].lstrip("*_`"))]  # as in *Name:* Ana
        return found[1].strip("*_` "), found[2].removeprefix(opening)
    return None


def _along_the_line(label: str, value: str, key_of: KeyOf) -> Iterator[tuple[str, str]]:
    """Splits a line that has several labels, such as `STR: 10 | DEX: 18`."""
    start = 0
    for found in _NEXT_LABEL.finditer(value):
        numbers = found[0].endswith(":") or value[start : found.start()].strip()[:1] in tuple("0123456789+-−")
        if numbers and key_of(found[1]):
            yield label, value[start : found.start()].strip(" |,;/")
            label, start = found[1], found.end()
    yield label, value[start:]


def _grouped(label: str, value: str, key_of: KeyOf) -> list[tuple[str, str]]:
    """Splits a group under one label, such as `Saves: Fort +11, Ref +2`."""
    items = (
        []
        if key_of(label)
        else [_LOOSELY.fullmatch(each.strip()) for each in re.split(r"[,;|/](?![^()]{0,60}\))", value)]
    )
    pairs = [(each[1], each[2]) for each in items if each]
    return pairs if len(pairs) == len(items) and any(key_of(word) for word, _ in pairs) else []


def _lines(text: str) -> Iterator[tuple[int, str, int]]:
    """Yields each line with its number, and that of the line on which the quotation around it begins."""
    depth = began = 0
    for number, line in enumerate(text.replace("\xa0", " ").split("\n"), 1):
        depth += line.lower().count("[quote")
        began = (began or number) if depth or line.lstrip().startswith(">") else 0
        yield number, line, began
        if closed := line.lower().count("[/quote]"):
            depth = max(0, depth - closed)
            began = began if depth else 0


def _without_quotations(fields: Iterable[_Field], left_out: list[str]) -> Iterator[_Field]:
    """Leaves out quotations that only repeat what was said before. Some write their own post in one."""
    said: set[tuple[str, str]] = set()
    gap = 0
    for quote, run in groupby(fields, key=lambda each: each.quote):
        block = list(run)
        values = {(each.key, fold(" ".join(each.parts))) for each in block if each.key}
        if quote and values and values <= said:
            left_out.append(f"the quotation on line {quote}")
            gap += block[0].gap + 1
        else:
            block[0].gap, gap = block[0].gap + gap, 0
            said.update(values)
            yield from block


def _fields(text: str, headings: Headings, left_out: list[str]) -> Iterator[_Field]:
    last, gap, listing, key_of = None, 0, False, headings.key
    lines = list(_lines(text))
    rewritten = headings.rewrite_post([_MARKUP.sub("", raw) for _, raw, _ in lines])
    for (number, raw, quote), line in zip(lines, rewritten, strict=True):
        if line is None:
            continue
        lead = _LEAD.match(line)
        assert lead
        plural = listing and last and last.key in headings.plural
        is_item = lead[1] or (plural and line[:1].isspace())
        line = line[lead.end() :].strip()
        labelled = _label(line, key_of)
        is_open = last and (not any(last.parts[-1:]) or last.parts[-1][-1] == ",")
        goes_on = not gap and (is_open or plural or (listing and is_item))
        if labelled and (key_of(labelled[0]) or not (goes_on and is_item and listing)):
            for label, value in _grouped(*labelled, key_of) or _along_the_line(*labelled, key_of):
                yield (last := _Field(number, label, key_of(label), [unmarked(value)], quote, gap))
                gap, listing = 0, not (lead[1] or last.parts[0])
        elif last and goes_on and not is_item and is_chatter(line, after_a_value=any(last.parts)):
            left_out.append(f"{quoted(line)} on line {number}")
            gap += 1
        elif last and goes_on and any(map(str.isalnum, line)):
            last.parts.append(unmarked(line))
        elif line or not raw.strip() or re.search("quote|hr|spoiler", raw, re.IGNORECASE):
            gap += 1


def _without_profiles(fields: list[_Field], left_out: list[str]) -> list[_Field]:
    """Leaves out the profiles beside posts, which may have a character's name and more under the same labels."""
    dropped: set[int] = set()
    for start, field in enumerate(fields):
        if start not in dropped and not field.key and is_profile_label(field.label):
            profile = range(start, _end_of_profile(fields, start))
            dropped.update(profile)
            if any(fields[at].key for at in profile):
                left_out.append(f"the profile on line {field.line}")
    return [field for at, field in enumerate(fields) if at not in dropped]


def _end_of_profile(fields: list[_Field], start: int) -> int:
    """A profile runs up to the subject line of its post. With none, it is its own paragraph, unless that is a form."""
    following = fields[start : start + _LONGEST_PROFILE]
    if subject := next((at for at, each in enumerate(following) if is_subject_label(each.label)), 0):
        later = fields[start + subject : start + subject + _LONGEST_PROFILE]
        first = next((each for each in later if each.key or is_profile_label(each.label)), None)
        is_one = sum(fold(each.label) == fold(fields[start].label) for each in following[:subject]) == 1
        if first and first.key and is_one:
            return start + subject
    paragraph = list(takewhile(lambda each: each is following[0] or not each.gap, following))
    return start + (len(paragraph) if sum(bool(each.key) for each in paragraph) <= 2 else 1)


def _posts(fields: list[_Field]) -> Iterator[list[_Field]]:
    """Splits the fields into posts.

    A label that comes again belongs to the next post, which began at the widest gap since.
    """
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


def _is_blank(post: list[_Field]) -> bool:
    """Whether a post is an empty form. Words that follow the form's last label are not its value."""
    values = [each.parts for each in post if each.key]
    return len(values) > 2 and all(map(_PROMPT.fullmatch, [*map("".join, values[:-1]), values[-1][0]]))


def forum_posts(text: str, headings: Headings) -> Found:
    found = Found()
    fields = list(_without_quotations(_fields(text, headings, found.left_out), found.left_out))
    fields = _without_profiles(fields, found.left_out)
    found.known = len({each.key for each in fields} - {""})
    for post in _posts(fields) if found.known else ():
        if len(found.records) > limits.ROWS:
            raise SetupError(f"A thread has at most {limits.ROWS:,} posts.")
        line = next((each.line for each in post if each.key), 0)
        if _is_blank(post):
            found.left_out.append(f"the blank form on line {line}")
            continue
        cells: list[tuple[str, object]] = [
            (each.label, "\n".join(filter(None, each.parts)).rstrip(",")) for each in post
        ]
        found.records.append(RawRow(line, f"line {line}", cells, lines={each.label: each.line for each in post}))
    return found
