"""Reading shards for training."""

import json
import pickle
from itertools import chain

import numpy as np
import psutil
import pytest

from tests.fixtures.systems import IS_WINDOWS
from tokenry import ArgumentError, FormatError, open_shards, shard, verify_shards
from tokenry.corpus.shards.shuffling import Shuffle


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


def test_a_slice_reads_nothing_until_it_is_used(shards, tmp_path):
    windows = shards.windows(8, stride=1, seed=0)
    later = pickle.loads(pickle.dumps(windows[10:][::-2]))
    assert len(later) == len(range(len(windows))[10:][::-2])
    assert np.array_equal(later[:2], [windows[-1], windows[-3]])
    for path in tmp_path.glob("*.npy"):
        path.unlink()
    unread = open_shards(tmp_path)
    assert (len(unread[3:]), len(unread.windows(8, stride=1)[10:])) == (17, len(windows) - 10)


def test_documents_that_are_held_keep_no_file_open(gpt2, tmp_path):
    shard(gpt2, ["Hello" + " world" * 200] * 100, tmp_path, eos=False, shard_mb=0.001)
    count_open = getattr(psutil.Process(), "num_handles" if IS_WINDOWS else "num_fds")
    before = count_open()
    held = list(open_shards(tmp_path))
    assert count_open() <= before
    assert len(list(tmp_path.glob("*.bounds.npy"))) == 100
    assert {tuple(ids) for ids in held} == {(15496, *[995] * 200)}
    with pytest.raises(ValueError, match="WRITEABLE"):
        held[0].flags.writeable = True


def test_shards_that_were_replaced_are_not_mixed_with_the_old(gpt2, tmp_path):
    shard(gpt2, ["Hello"], tmp_path, eos=False)
    shards = open_shards(tmp_path)
    shard(gpt2, [" world"], tmp_path, eos=False, force=True)
    with pytest.raises(FormatError, match="replaced"):
        shards[0]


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
    order = Shuffle(count, -5)
    assert sorted(order[index] for index in range(count)) == list(range(count))


def test_shuffling_leaves_no_order():
    order = np.array(list(map(Shuffle(5000, 0).__getitem__, range(5000))))
    assert abs(np.corrcoef(order, np.arange(5000))[0, 1]) < 0.05
    assert abs(np.corrcoef(order[1:], order[:-1])[0, 1]) < 0.05


def test_a_rank_alone_is_told_of_world_size(shards):
    with pytest.raises(ArgumentError, match="not 1, since world_size is 1"):
        shards.windows(8, rank=1)


@pytest.mark.parametrize("options", [{"length": 0}, {"length": 8, "rank": 2, "world_size": 2}])
def test_impossible_windows_are_refused(shards, options):
    with pytest.raises(ArgumentError):
        shards.windows(**options)


def test_a_shard_cut_short_is_named(shards, tmp_path):
    (tmp_path / "train-000000-0000.npy").write_bytes(b"x")
    with pytest.raises(FormatError, match=r"train-000000-0000\.npy"):
        shards[0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda first, _: first["ids"].update(name="../train-000000-0000.npy"), "not the name"),
        (lambda first, _: first.update(ids=first["index"]), "twice"),
        (lambda first, _: first.update(tokens=-1), "tokens"),
        (lambda first, _: first.update(tokens=first["tokens"] - 1), "counts for train"),
        (lambda _, manifest: manifest["shards"].pop(), "counts for train"),
        (lambda _, manifest: manifest["options"].update(dtype="int32"), "do not fit"),
        (lambda _, manifest: manifest["options"].update(format="megatron"), "do not fit"),
    ],
)
def test_a_manifest_that_disagrees_with_its_files_is_refused(shards, tmp_path, change, words):
    manifest = json.loads((path := tmp_path / "manifest.json").read_text())
    change(manifest["shards"][0], manifest)
    path.write_text(json.dumps(manifest))
    for function in open_shards, verify_shards:
        with pytest.raises(FormatError, match=f"manifest.json' is damaged.*{words}"):
            function(tmp_path)


def test_a_deeply_nested_manifest_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text("[" * 100_000)
    with pytest.raises(FormatError, match="damaged"):
        open_shards(tmp_path)


@pytest.mark.parametrize("bounds", [[1, 2, 3], [0, -1, 3], [0, 4, 3]])
def test_an_index_that_leads_outside_its_ids_is_named(gpt2, tmp_path, bounds):
    shard(gpt2, ["Hello world", "Hello"], tmp_path, eos=False)
    np.save(tmp_path / "train-000000-0000.bounds.npy", np.array(bounds, "<i8"))
    with pytest.raises(FormatError, match=r"bounds\.npy' is damaged"):
        open_shards(tmp_path)[0]


@pytest.mark.parametrize("format", ["npy", "megatron"])
@pytest.mark.parametrize("length", [1, 7, 500])
def test_positions_start_again_at_each_document(gpt2, reference, texts, tmp_path, format, length):
    documents = [text[: at % 5 * 40] for at, text in enumerate(texts)]  # some are empty
    shard(gpt2, documents, tmp_path, eos=False, format=format, shard_mb=0.001)
    rows = reference(documents)
    ids, positions = list(chain(*rows)), [at for row in rows for at in range(len(row))]
    windows = open_shards(tmp_path).windows(length, stride=3, position_ids=True)
    assert len(windows) > 100
    for number, window in enumerate(windows):
        span = slice(3 * number, 3 * number + length)
        assert window["input_ids"].tolist() == ids[span]
        assert window["position_ids"].tolist() == list(map(min, positions[span], range(length)))
