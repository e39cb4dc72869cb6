"""A batch shares the engine's memory, with NumPy or without."""

import pickle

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
