"""A column gives the ids of its texts, however it stores them, and a null stays null."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

import tokenry
from tokenry import ArgumentError, ArgumentTypeError

# A string_view holds up to 12 bytes itself.
TEXTS = [None, "Hello world", "", "twelve bytes", None, "thirteen byte", "Déjà vu 天气 😊\0", None]
STRINGS = [pa.string(), pa.large_string(), pa.string_view()]
INDICES = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


@pytest.fixture(scope="module")
def check(real, bert):
    """`check(column, texts)` compares a column's ids and counts with the reference's."""
    reference = tokenizers.Tokenizer.from_file(str(real("bert")))

    def check(column, texts):
        expected = [None if text is None else reference.encode(text).ids for text in texts]
        batch = bert.encode_batch(column, allow_special=True)
        assert batch.tolist() == expected
        assert len(batch.ids) == sum(len(ids) for ids in expected if ids)
        counts = bert.count_batch(column, allow_special=True)
        assert counts == [ids and len(ids) for ids in expected]

    return check


@given(
    texts=st.lists(st.sampled_from(TEXTS), max_size=40),
    kind=st.sampled_from(STRINGS),
    index=st.sampled_from([None, *INDICES]),
    cuts=st.lists(st.integers(0, 40), min_size=2, max_size=5).map(sorted),
)
def test_every_layout_sliced_and_chunked(check, texts, kind, index, cuts):
    column = pa.array(texts, kind)
    if index:  # some nulls are in the indices, and some in the dictionary, which is sliced
        indices = [None if not t and at % 3 == 0 else TEXTS.index(t) for at, t in enumerate(texts)]
        column = pa.DictionaryArray.from_arrays(
            pa.array(indices, index), pa.array(["unused", *TEXTS], kind)[1:]
        )
        texts = [None if at is None else TEXTS[at] for at in indices]
    check(column[cuts[0] :], texts[cuts[0] :])
    chunks = [column[start:end] for start, end in pairwise(cuts)]
    check(pa.chunked_array(chunks, column.type), texts[cuts[0] : cuts[-1]])


@pytest.mark.parametrize(("index", "size"), [("uint8", 256), ("uint16", 33_000)])
def test_an_unsigned_index_is_not_read_as_negative(check, index, size):
    column = pa.DictionaryArray.from_arrays(pa.array([size - 1], index), [*map(str, range(size))])
    check(column, [str(size - 1)])


@pytest.mark.parametrize("kind", [pl.String, pl.Categorical, pl.Enum(filter(None, TEXTS))])
def test_polars_columns(check, kind):
    texts = [text for text in TEXTS if text != ""]
    column = pl.Series(texts, dtype=kind)
    check(pl.concat([column, column], rechunk=False)[3:], (texts * 2)[3:])


@pytest.mark.parametrize(
    "kind", ["string[pyarrow]", pd.ArrowDtype(pa.string()), "string[python]", "category", object]
)
@pytest.mark.parametrize("texts", [TEXTS, ["Hello", "world"], [None], []])
def test_pandas_columns(check, kind, texts):
    column = pd.Series(texts, range(len(texts), 0, -1), kind)
    for form in column, pd.Index(column), column.array:
        check(form, texts)


def test_a_pandas_column_of_objects_takes_what_a_list_does(bert):
    texts = ["lone \ud800", b"bytes"]
    rows = bert.encode_batch(pd.Series([*texts, np.nan], dtype=object)).tolist()
    assert rows == [*map(bert.encode, texts), None]
    with pytest.raises(ArgumentTypeError, match=r"texts\[2\].*not int"):
        bert.encode_batch(pd.Series(["a", None, 3]))


@pytest.mark.parametrize("texts", [[], [None, None]])
def test_a_column_with_no_type(check, texts):
    check(pa.array(texts), texts)
    check(pl.Series(texts), texts)


def test_real_text_on_threads_with_offsets(bert, corpus):
    texts = corpus("multilingual")
    texts += [" ".join(texts * 3)]  # which is long enough to be divided
    batch = bert.encode_batch(pl.Series([None, *texts]), offsets=True, threads=2)
    expected = bert.encode_batch(texts, offsets=True)
    assert batch.bounds.tolist() == [0, *expected.bounds]
    for name in "ids", "offsets", "words":
        assert np.array_equal(getattr(batch, name), getattr(expected, name))
    assert bert.count_batch(pl.Series(texts), threads=2) == list(map(len, expected))


@pytest.mark.parametrize("kind", [pa.binary(), pa.large_binary(), pa.binary_view()])
def test_a_binary_column_keeps_bytes_that_are_not_utf8(real, kind):
    gpt2 = tokenry.load(real("gpt2"))
    first, second = gpt2.encode_batch(pa.array([b"caf\xe9", None], kind))
    assert (gpt2.decode_bytes(first), second) == (b"caf\xe9", None)


def test_a_column_needs_nothing_but_the_interface(check):
    class Column:
        def __arrow_c_stream__(self, requested_schema=None):
            return pa.chunked_array([TEXTS]).__arrow_c_stream__()

    check(Column(), TEXTS)


def test_polars_needs_no_pyarrow(real):
    program = f"""
import sys
sys.modules["pyarrow"] = None
import polars, tokenry
batch = tokenry.load({str(real("gpt2"))!r}).encode_batch(polars.Series(["Hello world", None]))
column = polars.Series(batch)
print(column.to_list())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "[[15496, 995], None]\n", "")


def test_a_column_is_released_after_the_call(bert):
    before = pa.total_allocated_bytes()
    bert.encode_batch(pa.array(TEXTS))
    bert.count_batch(pa.chunked_array([TEXTS, TEXTS]))
    assert pa.total_allocated_bytes() == before


@pytest.mark.parametrize(
    ("column", "words"),
    [
        (pa.array([1]), "strings, not of numbers"),
        (pa.array([1]).dictionary_encode(), "strings, not of numbers"),
        (pl.Series([["a"]]), "strings, not of lists"),
        (pd.Series([True], dtype="bool[pyarrow]"), "strings, not of booleans"),
        (pa.array([{"text": "a"}]), "pass one of their fields"),
        (pa.array([b"a"], pa.binary(1)), "Arrow's type 'w:1'"),
        (pd.Series([1.5]), "str or bytes, not float"),
        *(
            (table({"a": ["b"]}), "such as data")
            for table in (pa.table, pl.DataFrame, pd.DataFrame)
        ),
    ],
)
def test_a_column_of_another_type_is_refused(bert, column, words):
    for call in bert.encode_batch, bert.count_batch:
        with pytest.raises(ArgumentTypeError, match=words):
            call(column)


def test_a_row_outside_its_data_is_refused(bert):
    def from_buffers(kind, rows, numbers):
        buffers = [None, pa.py_buffer(np.array(numbers, "int32")), pa.py_buffer(b"abcd" * 4)]
        return pa.Array.from_buffers(kind, rows, buffers)

    for column in [
        pa.DictionaryArray.from_arrays([0, 1], ["a"], safe=False),
        from_buffers(pa.string(), 3, [0, 1, 99, 4]),
        from_buffers(pa.string_view(), 2, [0, 0, 0, 0, 13, 0, 0, 4]),
        from_buffers(pa.string_view(), 2, [0, 0, 0, 0, 13, 0, 1, 0]),
    ]:
        with pytest.raises(ArgumentError, match="damaged: row 1"):
            bert.encode_batch(column)
