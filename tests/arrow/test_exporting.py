"""A batch is an Arrow column that shares its memory."""

import gc
import weakref

import datasets
import numpy as np
import polars as pl
import pyarrow as pa
import pytest

from tokenry import ArgumentError, Batch

HELLO, EMPTY = [101, 7592, 2088, 102], [101, 102]


@pytest.mark.parametrize(
    ("texts", "rows"),
    [
        (["Hello world", "Hello world"], [HELLO, HELLO]),
        ([None, "Hello world", ""] * 7, [None, HELLO, EMPTY] * 7),
        ([None], [None]),
        ([], []),
    ],
)
def test_pyarrow_and_polars_take_the_rows(bert, texts, rows):
    batch = bert.encode_batch(pa.array(texts, pa.string()))
    column, series = pa.array(batch), pl.Series(batch)
    column.validate(full=True)
    assert (column.type, series.dtype) == (pa.large_list(pa.int32()), pl.List(pl.Int32))
    assert column.to_pylist() == series.to_list() == rows
    assert column.null_count == series.null_count() == rows.count(None)


def test_nothing_is_copied(bert):
    batch = bert.encode_batch(pa.array(["Hello world", None]))
    for column in pa.array(batch), pl.Series(batch).to_arrow():
        assert column.values.buffers()[1].address == batch.ids.ctypes.data
        assert column.buffers()[1].address == batch.bounds.ctypes.data


@pytest.mark.parametrize("take", [pa.array, pl.Series, Batch.__arrow_c_array__])
def test_the_ids_live_as_long_as_the_column_and_no_longer(take):
    batch = Batch(np.arange(3), [0, 3])
    ids = weakref.ref(batch._ids)
    column = take(batch)
    del batch
    gc.collect()
    assert ids() is not None
    del column
    assert ids() is None


@pytest.mark.parametrize(
    "kind", [pa.list_(pa.int32()), pa.list_(pa.uint16()), pa.large_list(pa.int64())]
)
def test_other_lists_of_integers_can_be_asked_for(bert, kind):
    column = pa.array(bert.encode_batch(pa.array([None, "Hello world"])), kind)
    assert (column.type, column.to_pylist()) == (kind, [None, HELLO])


def test_a_type_too_narrow_for_an_id_is_refused():
    with pytest.raises(ArgumentError, match="cannot hold 65536"):
        pa.array(Batch([65536], [0, 1]), pa.list_(pa.uint16()))


def test_a_dataset_maps_through_columns(bert):
    dataset = datasets.Dataset.from_dict({"text": ["Hello world", None]}).with_format("arrow")
    mapped = dataset.map(lambda t: pa.table({"ids": bert.encode_batch(t["text"])}), batched=True)
    assert mapped[:]["ids"].to_pylist() == [HELLO, None]
