"""A batch shares the engine's memory, with NumPy or without."""

import pickle

import numpy as np
import pytest

import tokenry


@pytest.fixture(scope="module")
def gpt2(real):
    return tokenry.load(real("gpt2"))


def test_the_arrays_and_the_memory_views_are_the_same_memory(gpt2):
    batch = gpt2.encode_batch(["Hello world", "", "Hi"])
    ids, bounds = batch.memory()
    assert (ids.tolist(), bounds.tolist()) == ([15496, 995, 17250], [0, 2, 2, 3])
    batch.ids[0] = 7
    assert ids[0] == 7


@pytest.mark.parametrize("offsets", [False, True])
@pytest.mark.parametrize("texts", [[], [""], ["Hello world", "Hi"]])
def test_a_batch_pickles_and_cannot_be_changed(gpt2, texts, offsets):
    batch = gpt2.encode_batch(texts, offsets)
    copy = pickle.loads(pickle.dumps(batch))
    assert copy.tolist() == batch.tolist() == list(map(gpt2.encode, texts))
    assert repr((copy.offsets, copy.words)) == repr((batch.offsets, batch.words))
    with pytest.raises(AttributeError):
        batch.ids = None


def test_a_batch_is_made_from_arrays_of_any_integer_type():
    batch = tokenry.Batch(ids=np.arange(6)[::2], bounds=[0, 0, 1, 3], nulls=[True, False, False])
    for each in batch, pickle.loads(pickle.dumps(batch)):
        assert each.tolist() == [None, [0], [2, 4]]
        assert repr(list(each)) == repr(each[:]) == repr([None, np.int32([0]), np.int32([2, 4])])


@pytest.mark.parametrize("bounds", [[], [-1, 2], [0, 2, 1], [0, 3]])
def test_bounds_outside_the_ids_are_refused(bounds):
    with pytest.raises(tokenry.ArgumentError, match="bounds"):
        tokenry.Batch([1, 2], bounds)


def test_counts_are_those_of_each_text(gpt2):
    texts = ["Hello world", "", "<|endoftext|>"]
    assert gpt2.count_batch(texts) == [2, 0, 7]
    assert gpt2.count_batch(iter(texts), allow_special=True) == [2, 0, 1]
    assert gpt2.count_batch([]) == []
    with pytest.raises(tokenry.ArgumentTypeError, match="put a single text in a list"):
        gpt2.count_batch("Hello")
