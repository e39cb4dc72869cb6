"""Re-cutting keeps the text, and cuts only where its caller says."""

from hypothesis import given
from hypothesis import strategies as st

from tokenry.parts import recut

PARTS = st.lists(st.text("ab \n", max_size=12), max_size=12)


@given(PARTS, st.integers(0, 5))
def test_the_text_is_kept_and_each_part_but_the_last_ends_at_a_cut(parts, context):
    *cut, last = recut(parts, lambda text: text.rfind(" ") + 1, context)
    assert "".join(text for text, _ in [*cut, last]) == "".join(parts)
    assert all(text.endswith(" ") and not is_last for text, is_last in cut)
    assert last[1] and " " not in last[0]


def test_only_the_context_is_searched_again():
    searched = []
    list(recut(["abc", "def", "g"], lambda text: searched.append(text) or 0, context=2))
    assert searched == ["abc", "bcdef", "efg"]
