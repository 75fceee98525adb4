"""What comes along when a thread is copied: the forum's own buttons and profiles, and friendly talk."""

import re

from dicefight.core.text.words import count_words, fold

_BUTTONS = re.compile(
    r"(?:(?:back to top|go down|go up|top|quote|reply|report|likes?|dislikes?|share|edit|logged)\W{0,9})+",
    re.IGNORECASE,
)
_PLEASANTRY = re.compile(
    r"(?:thanks|thank you|thx|cheers|good luck|looking forward|can.t wait|see you|hope|let me know|sent from my"
    r"|last edited|p\.?s)\b",
    re.IGNORECASE,
)
_PROFILE_LABELS = {
    "posts", "post count", "number of posts", "messages", "joined", "join date", "registered", "registration date",
    "member since", "reputation",
}  # fmt: skip


def is_chatter(line: str, after_a_value: bool) -> bool:
    """Whether a line that could go on with the value above it is no part of that value."""
    exclaims = after_a_value and line.endswith(("!", "?")) and count_words(line) > 3
    return bool(exclaims or _BUTTONS.fullmatch(line[:80]) or _PLEASANTRY.match(line))


def is_profile_label(label: str) -> bool:
    return fold(label) in _PROFILE_LABELS


def is_subject_label(label: str) -> bool:
    return fold(label).replace(" ", "") in ("subject", "postsubject")
