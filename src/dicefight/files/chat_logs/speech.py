"""Telling what a player's line acts out from what it says aloud, and from what is out of character."""

import re

_ASIDE = re.compile(r"(?i)(?:(?<!:)//|\\\\|^ooc\b:?)(.*)|\(\((.*?)(?:\)\)|$)|[(\[]ooc\b:?([^)\]]*)[)\]]?")
_ACTED = re.compile(r"\*([^*]+)\*?|::(.+?)::|([(\[][^()\[\]]{1,80}[)\]])")
_QUOTED = re.compile(r'["“][^"“”]*["”]?')
_NOT_DONE = re.compile(r"(?i)\b(not|never|nearly|almost|instead of|fail(s|ed)|fizzle[sd])\b|n['’]t\b")
_LONGEST_LABEL = 4  # words


def in_character(text: str) -> tuple[str, str]:
    """The line without its asides, and those of them that are short enough to name a move, as `// knockdown` does."""
    asides = ["".join(each).strip() for each in _ASIDE.findall(text)]
    labels = [f"[{each}]" for each in asides if 0 < len(each.split()) <= _LONGEST_LABEL and "?" not in each]
    return _ASIDE.sub("", text).strip(), " ".join(labels)


def is_marked(text: str) -> bool:
    return "*" in text or "::" in text


def action_in(text: str, by_marks: bool) -> str:
    """What is done. Where players mark their emotes, all else is speech. What is not done, or fails, is left out."""
    unquoted = _QUOTED.sub(" ", text)
    acted = ". ".join("".join(each) for each in _ACTED.findall(unquoted)) if by_marks else unquoted
    clauses = re.split(r"([,;.!?]|\bbut\b)", acted)
    return "".join(each for each in clauses if not _NOT_DONE.search(each)).strip()
