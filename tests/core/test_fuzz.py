"""Whatever comes in, our own parsers give a value or our own error. `make bench` checks that their time is linear."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicefight.core.errors import DicefightError
from tests.parsers import PARSERS, PIECES

TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4) | st.integers().map(str), max_size=25).map("".join)


def refusal(parser, text):
    try:
        PARSERS[parser](text)
    except DicefightError as error:
        return str(error)
    return None


@pytest.mark.parametrize("parser", PARSERS)
@settings(max_examples=300)
@given(TEXTS)
def test_a_value_or_an_error_in_words(parser, text):
    why = refusal(parser, text)
    assert why is None or (why[-1] in ".?" and len(why) < 3_000)


@pytest.mark.parametrize("parser", PARSERS)
def test_long_runs_of_any_piece(parser):
    for piece in PIECES:
        assert len(refusal(parser, piece * (5_000 // len(piece))) or "") < 3_000
