import html
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dicefight.core.story.spans import Span, line, name
from dicefight.core.text.words import tidy
from dicefight.files.posts import STYLES

AWKWARD = st.text("_*[]<>&`#\\~|()!-+=1. b/", min_size=1, max_size=12).map(tidy).filter(bool)


def without_tags(page):
    return html.unescape(re.sub(r"</?(p|b|i|strong|em)>", "", page)).strip()


SEEN = {
    "text": str,
    "html": without_tags,
    "markdown": lambda text: without_tags(MarkdownIt().enable("strikethrough").render(text)),
    "bbcode": lambda text: re.sub(r"\[/?[a-z]+\]", "", text).replace("\u200b", ""),
}


@pytest.mark.parametrize("style", STYLES)
@given(AWKWARD, AWKWARD)
@example("_Ash_", "[b]Ash")
@example("[b]Ash", "<i>_Ash_")
@example("1. Ash", "# Ash")
def test_what_users_wrote_is_shown_literally(style, who, emote):
    for told in (line(name(who), " — ", Span("emote", emote)), line(f"{who}: HP 3"), line(f"{who} wins.", tone="end")):
        assert SEEN[style](STYLES[style].format_line(told)) == told.plain
