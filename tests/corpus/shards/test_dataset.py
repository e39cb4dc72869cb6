"""Reading shards for training."""

import pickle
from itertools import chain

import numpy as np
import pytest

from tokenry import ArgumentError, FormatError, open_shards, shard
from tokenry.corpus.shards.shuffling import shuffled


@pytest.fixture
def shards(gpt2, texts, tmp_path):
    shard(gpt2, texts[:20], tmp_path, eos=False, shard_mb=0.005)
    return open_shards(tmp_path)


def test_shards_are_a_sequence_of_read_only_views(shards, reference, texts):
    expected = reference(texts[:20])
    assert len(shards) == 20
    assert shards[-1].tolist() == expected[-1]
    assert [row.tolist() for row in pickle.loads(pickle.dumps(shards))[3:9:2]] == expected[3:9:2]
    assert not shards[0].flags.writeable
    with pytest.raises(IndexError):
        shards[20]


@pytest.mark.parametrize(("length", "stride"), [(64, None), (65, 64), (5000, 900), (10**6, None)])
def test_windows_run_across_documents_and_shards(shards, reference, texts, length, stride):
    ids = list(chain.from_iterable(reference(texts[:20])))
    starts = range(0, len(ids) - length + 1, stride or length)
    windows = shards.windows(length, stride=stride)
    assert [window.tolist() for window in windows] == [ids[at : at + length] for at in starts]


def test_ranks_share_the_shuffled_windows_evenly(shards):
    def windows(**options):
        return [tuple(window) for window in shards.windows(64, **options)]

    everything = windows(seed=1)
    assert sorted(everything) == sorted(windows())
    assert windows() != everything != windows(seed=2)
    ranks = [windows(seed=1, rank=rank, world_size=7) for rank in range(7)]
    dealt = list(chain.from_iterable(zip(*ranks, strict=True)))
    assert dealt == everything[: len(everything) // 7 * 7]


@pytest.mark.parametrize("count", [1, 2, 3, 16, 17, 1000])
def test_shuffling_is_a_permutation(count):
    assert sorted(shuffled(index, count, -5) for index in range(count)) == list(range(count))


def test_shuffling_leaves_no_order():
    order = np.array([shuffled(index, 5000, 0) for index in range(5000)])
    assert abs(np.corrcoef(order, np.arange(5000))[0, 1]) < 0.05
    assert abs(np.corrcoef(order[1:], order[:-1])[0, 1]) < 0.05


@pytest.mark.parametrize("options", [{"length": 0}, {"length": 8, "rank": 2, "world_size": 2}])
def test_impossible_windows_are_refused(shards, options):
    with pytest.raises(ArgumentError):
        shards.windows(**options)


def test_a_shard_cut_short_is_named(shards, tmp_path):
    (tmp_path / "train-000000-0000.npy").write_bytes(b"x")
    with pytest.raises(FormatError, match=r"train-000000-0000\.npy"):
        shards[0]
