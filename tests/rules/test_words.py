from hypothesis import given
from hypothesis import strategies as st

from variorum.rules.counting import count_words, pieces


@given(st.text("abZ1 \n\r\t.,'’:-é北あאก😀\u0301\u00a0\u3000", max_size=30))
def test_the_words_counted_are_those_that_a_diff_sees(text):
    assert count_words(text) == sum(piece[0].isalnum() for piece in pieces(text))
