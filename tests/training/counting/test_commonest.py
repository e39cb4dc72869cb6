from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from tokenry.training.counting.commonest import commonest
from tokenry.training.counting.counts import PieceCounts


@given(st.dictionaries(st.text(min_size=1, max_size=2), st.integers(1, 3)), st.integers(0, 5))
def test_blocks_give_what_one_sort_does(counts, size):
    expected = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:size]
    with patch("tokenry.training.counting.commonest.BLOCK", 2):
        assert [*commonest(PieceCounts(counts.items()), size).items()] == expected
