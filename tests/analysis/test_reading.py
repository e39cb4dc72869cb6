"""Passages are bounded, and depend on the text alone."""

from hypothesis import given
from hypothesis import strategies as st

from tokenry.analysis.reading import passages


@given(st.lists(st.text("ab \n。", max_size=40), max_size=8), st.integers(2, 15))
def test_passages_fit_their_size_wherever_the_parts_end(parts, size):
    found = [text for text, _ in passages(parts, size)]
    assert "".join(found) == "".join(parts)
    assert max(map(len, found)) <= size
    assert found == [text for text, _ in passages(["".join(parts)], size)]
