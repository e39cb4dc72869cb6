"""Ranges behave as Python's sets do."""

from hypothesis import given
from hypothesis import strategies as st

from tokenry.unicode import complement, contains, difference, intersection, ranges_of, union

ALPHABET = "\0\1abcdef\U0010fffe\U0010ffff"
SETS = st.sets(st.sampled_from(ALPHABET))


@given(SETS, SETS)
def test_algebra_agrees_with_sets(left, right):
    a, b = ranges_of(left), ranges_of(right)
    assert union(a, b) == ranges_of(left | right)
    assert intersection(a, b) == ranges_of(left & right)
    assert difference(a, b) == ranges_of(left - right)
    assert {c for c in ALPHABET if not contains(complement(a), ord(c))} == left
