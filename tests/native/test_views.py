"""Views of UTF-8 agree with what Python makes of the same bytes."""

from itertools import product

import pyarrow
from hypothesis import given, settings
from hypothesis import strategies as st

from tokenry.arrow.importing import read_column
from tokenry.native.views import TextViews

# The bytes on both sides of each limit in the definition of UTF-8.
EDGES = bytes.fromhex("00 7f 80 8f 90 9f a0 bf c0 c1 c2 df e0 e1 ec ed ee ef f0 f1 f3 f4 f5 ff")


def touching(texts):
    """Views of texts that lie one after another in memory."""
    return read_column(pyarrow.array(texts, pyarrow.binary()).view(pyarrow.string()))[0]


def decodes(data):
    return data.decode(errors="ignore").encode() == data


def test_each_short_sequence_is_utf8_only_if_python_decodes_it():
    for sequence in map(bytes, product(EDGES, repeat=4)):
        views = TextViews()
        views.append(sequence)
        assert views.is_utf8() == decodes(sequence), sequence


@settings(max_examples=500, derandomize=True)
@given(
    st.lists(
        st.lists(
            st.sampled_from([b"a", b"b" * 16, "é中😀".encode() * 30, b"\xc3", b"\xa9"]), max_size=5
        ).map(b"".join),
        max_size=4,
    )
)
def test_texts_that_touch_are_each_checked_and_counted(texts):
    views = touching(texts)
    assert views.is_utf8() == all(map(decodes, texts))
    assert list(views) == [text.decode(errors="replace") for text in texts]
    assert bytes(views.joined(0xFF)) == b"".join(text + b"\xff" for text in texts)
    if views.is_utf8():
        assert views.characters() == sum(len(text.decode()) for text in texts)


def test_views_outlive_those_that_they_were_taken_from():
    views = TextViews()
    views.add_all(touching([b"one" * 999, b"two"]).selected(b"\0\1"))
    views.add_all(touching([b"three"]))
    assert list(views) == ["two", "three"]
