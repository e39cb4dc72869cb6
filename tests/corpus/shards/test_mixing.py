"""A mix keeps its weights in every prefix, and reads each folder through before it repeats."""

import pickle
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenry
from tokenry import ArgumentError, ArgumentTypeError, mix, open_shards, shard
from tokenry.corpus.shards.schedule import draw, schedule

SIZES = {"a": 120, "b": 60, "c": 20}  # in windows of 2 ids, no two of which are the same
WEIGHTS = {"a": 0.5, "b": 0.2, "c": 0.3}


@pytest.fixture
def folders(gpt2, tmp_path, monkeypatch):
    """Write the folders, in which each document is one window."""
    monkeypatch.chdir(tmp_path)
    for name, size in SIZES.items():
        shard(gpt2, [f"{name} {number}" for number in range(size)], name, eos=False)


@pytest.fixture
def read(folders, gpt2):
    """`read(**options)` gives the text of each window, which starts with its folder's name."""
    return lambda **options: list(map(gpt2.decode, mix(WEIGHTS).windows(2, **options)))


@settings(max_examples=40)
@given(st.lists(st.floats(0.001, 1), min_size=1, max_size=8), st.sampled_from([1, 2, 3, 8]))
def test_every_prefix_keeps_the_shares_on_each_rank_and_on_all(weights, world_size):
    steps = np.arange(1, 301)
    trees = [schedule([*map(Fraction, weights)], rank, world_size) for rank in range(world_size)]
    sources, earlier = np.array([[draw(tree, at) for at in range(300)] for tree in trees]).T
    for source, weight in enumerate(weights):
        counts = (sources == source).cumsum(0)
        errors = counts - steps[:, None] * weight / sum(weights)
        assert abs(errors).max() < 3
        assert abs(errors.sum(1)).max() < 5
        assert np.array_equal(earlier[sources == source], counts[sources == source] - 1)


@pytest.mark.parametrize("seed", [None, 0])
def test_a_folder_is_read_through_before_it_repeats(read, seed):
    texts = read(seed=seed)
    assert Counter(text[0] for text in texts) == {"a": 100, "b": 40, "c": 60}
    assert mix(WEIGHTS).windows(2).repeats == pytest.approx({"a": 100 / 120, "b": 40 / 60, "c": 3})
    assert len(set(texts)) == 100 + 40 + 20
    own = [int(text[2:]) for text in texts if text[0] == "c"]
    epochs = [tuple(own[start : start + 20]) for start in (0, 20, 40)]
    assert [sorted(epoch) for epoch in epochs] == [list(range(20))] * 3
    assert len({*epochs, tuple(range(20))}) == (1 if seed is None else 4)


def test_the_seed_decides_the_order_and_the_count_only_where_it_ends(read):
    assert read(seed=1) == read(seed=1, count=1000)[:200] != read(seed=2)


def test_ranks_get_equally_many_windows_and_share_none(read):
    ranks = [read(seed=1, rank=rank, world_size=4, count=43) for rank in range(4)]
    assert list(map(len, ranks)) == [10] * 4
    assert len({text for texts in ranks for text in texts}) == 40


def test_training_resumes_at_any_index_without_reading_up_to_it(folders):
    windows = mix(WEIGHTS).windows(2, seed=0, count=10**13, position_ids=True)
    later = pickle.loads(pickle.dumps(windows[10**12 :]))
    assert repr(list(later[:9])) == repr([windows[10**12 + step] for step in range(9)])
    assert later[0]["position_ids"].tolist() == [0, 1]


def test_a_mix_of_one_folder_is_that_folder(folders):
    options = {"stride": 2, "seed": 3, "rank": 1, "world_size": 3}
    mixed = mix({"a": np.float32(2), "missing": 0}).windows(5, **options)
    assert np.array_equal(mixed, open_shards("a").windows(5, **options))


@pytest.mark.parametrize(
    ("weights", "error", "words"),
    [
        (["a"], ArgumentTypeError, "dict of folders"),
        ({1: "a"}, ArgumentTypeError, "folder's path"),
        ({"a": "1"}, ArgumentTypeError, "weight of 'a'"),
        *(({"a": 1, "b": bad}, ArgumentError, "weight of 'b'") for bad in (-1, np.nan, np.inf)),
        ({}, ArgumentError, "above 0"),
        ({"a": 1, "./a": 1}, ArgumentError, "one folder"),
        ({"a": 1, "c": 1}, ArgumentError, "'c' has 40 ids, too few for a window of 50"),
    ],
)
def test_an_impossible_mix_is_refused(folders, weights, error, words):
    with pytest.raises(error, match=words):
        mix(weights).windows(50)


def test_folders_of_different_tokenizers_are_refused(folders, real):
    shard(tokenry.load(real("bert")), ["a b"], "bert", eos=False)
    with pytest.raises(ArgumentError, match="'a' and 'bert' were made with different tokenizers"):
        mix({"a": 1, "bert": 1})
    assert len(mix({"a": 1, "bert": 1}, check_tokenizer=False).windows(2)) == 121


@pytest.mark.parametrize("name", ["length", "stride", "seed", "rank", "world_size", "count"])
def test_an_option_that_is_not_a_whole_number_is_named(folders, name):
    with pytest.raises(ArgumentTypeError, match=f"{name} must be a whole number, not 1.0"):
        mix(WEIGHTS).windows(**{"length": 2, name: 1.0})
