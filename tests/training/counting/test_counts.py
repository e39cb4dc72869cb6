"""Counts are those of the plain pipeline, however the work is divided."""

import json
import pickle
from collections import Counter as Expected

import pytest
import tokenizers
from distributed import LocalCluster

import tokenry
from tokenry import train
from tokenry.corpus import Reading
from tokenry.corpus.workers import Workers
from tokenry.training import Progress, Summary
from tokenry.training.counting import sources as counts
from tokenry.training.counting.counter import Counter
from tokenry.training.counting.counts import PieceCounts


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(counts, "BATCH", 20_000)


@pytest.fixture
def records(english, tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(json.dumps({"body": text}) + "\n" for text in english))
    return path


@pytest.mark.parametrize("name", ["bert", "t5", "xlmr"])
def test_pieces_are_the_references_in_order_of_first_sight(real, udhr, name):
    reference = tokenizers.Tokenizer.from_file(str(real(name)))
    texts = [text[:1000] for text in udhr] + ["", " ", "x" * 9000]
    expected = Expected(
        piece
        for text in texts
        for piece, _ in reference.pre_tokenizer.pre_tokenize_str(
            reference.normalizer.normalize_str(text)
        )
    )
    assert [*Counter(tokenry.load(real(name)).spec).count(texts).items()] == [*expected.items()]


@pytest.mark.parametrize("split", ["default", "sentencepiece", "none"])
@pytest.mark.parametrize("form", ["file", "string"])
def test_a_long_text_counts_as_one_document(english, tmp_path, monkeypatch, form, split):
    monkeypatch.setattr(counts, "BATCH", 20_000)
    for module in "items", "jobs":
        monkeypatch.setattr(f"tokenry.corpus.{module}.LONG_RECORD", 100_000)
    text = "\r\n".join(english * 9)
    source = [text] if form == "string" else tmp_path / "long.txt"
    (tmp_path / "long.txt").write_text(text, encoding="utf-8-sig", newline="")
    counter = Counter(train(["a"], split=split, merges=0).spec)
    with Workers(2) as workers:
        pieces = counts.count(source, Reading(), counter, workers, 1 << 30, Summary())
    assert [*pieces.items()] == [*counter.split(PieceCounts([(text, 1)])).items()]


@pytest.mark.filterwarnings("ignore:to stay under")
@pytest.mark.parametrize("max_memory", ["1GB", "300kB"])
@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "word", "superbpe"])
def test_any_number_of_workers_writes_the_same_file(records, small_batches, algorithm, max_memory):
    def trained(workers):
        options = {"field": "body", "workers": workers, "max_memory": max_memory}
        path = records.with_name(f"{workers}.json")
        return train(records, algorithm, 500, **options).save(path).read_bytes()

    assert trained(1) == trained(3)


def test_a_cluster_learns_the_same(records, small_batches):
    options = {"vocab_size": 900, "field": "body", "ties": "first-seen"}
    with LocalCluster(n_workers=2, processes=False, dashboard_address=None) as cluster:
        remote = train(records, scheduler=cluster.scheduler_address, **options)
    assert remote.spec == train(records, **options).spec


def test_a_counter_and_its_counts_can_be_sent_to_another_process():
    counter = pickle.loads(pickle.dumps(Counter(train(["a"], merges=0).spec)))
    pieces = pickle.loads(pickle.dumps(counter.count(["to be or not to be"])))
    pieces.update(PieceCounts([(" be", 2**40)]))
    assert dict(pieces.items()) == {"to": 1, " be": 2**40 + 2, " or": 1, " not": 1, " to": 1}


def test_past_the_cap_the_rarest_pieces_go_and_are_reported():
    class Watcher(Progress):
        def counted(self, summary):
            self.summary = summary

    table = {f"w{number:03}": number for number in range(1, 101)}
    room = 40 * (counts.PIECE_COST + 4 * counts.BYTE_COST)
    with pytest.warns(UserWarning, match="9,940 of 20,200 bytes"):
        tokenizer = train(table, "word", max_memory=room, progress=(watcher := Watcher()))
    assert {*tokenizer.vocab} == {"<unk>", *[*table][70:]}
    assert watcher.summary == Summary(size=20_200, dropped=9_940, distinct=30)


def test_pieces_that_are_kept_come_from_the_whole_source():
    kept = counts.Counts(max_memory=1 << 20)
    kept.add(PieceCounts((f"{number:05}", 1) for number in range(50_000)))
    tenths = Expected(int(text) // 5000 for text, _ in kept.pieces.items())
    assert len(tenths) == 10 and max(tenths.values()) < 1.5 * min(tenths.values())


def test_a_skipped_record_is_reported(records):
    records.write_text('{"text": "ab"}\n{broken\n')
    with pytest.warns(UserWarning, match="line 2"):
        assert train(records, merges=1, skip_bad=True).merges == [("a", "b")]
