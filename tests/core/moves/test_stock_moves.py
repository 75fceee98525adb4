import pytest

from dicefight.core import limits
from dicefight.core.moves.stock_moves import stock_emote
from dicefight.core.text.words import count_words


@pytest.mark.parametrize("words", [1, 3, 8, limits.EMOTE_WORDS])
def test_a_stock_emote_is_whole_sentences_that_vary_and_fit(words):
    emotes = {stock_emote(words, variety) for variety in range(5)}
    assert len(emotes) == 5
    assert all(each.endswith(".") and count_words(each) >= words and len(each) < limits.EMOTE_LENGTH for each in emotes)
