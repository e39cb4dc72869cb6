"""Dividing a file among workers changes neither its documents nor their line numbers."""

import gzip
import itertools
import json
import threading
from itertools import chain, groupby

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

import tokenry
from tokenry.corpus import Corpus, Reading
from tokenry.corpus.counting import count
from tokenry.corpus.totals import by_file
from tokenry.corpus.workers import Workers

FRAGMENTS = [b"\n", b"\n", b"\r\n", b"--", b"\n--\n", b" ", b"a", "中😀".encode(), b"word" * 9]


def read_task(task):
    texts = []
    for job, found in task.map(lambda job: list(job.texts()), find_cut=len, job_size=20):
        texts += found if job.opens else [texts.pop() + found[0]]
    return texts, task.file_totals


def in_portions(path, size, **options):
    """The documents, and the lines that were skipped."""
    with Workers(3) as workers:
        results = list(workers.map(read_task, Corpus(path, Reading(**options)).portions(size)))
    (totals,) = by_file(chain.from_iterable(file_totals for _, file_totals in results))
    return [text for texts, _ in results for text in texts], [bad.line for bad in totals.skipped]


def divided(text, lines=False, separator=None):
    """The definition, a line at a time."""
    if not lines and separator is None:
        return [text]
    rows = text.split("\n")
    groups = [[row] for row in rows]
    if not lines:
        runs = groupby(rows, lambda row: row.rstrip() == separator)
        groups = [list(run) for is_separator, run in runs if not is_separator]
    filled = [(group, [n for n, row in enumerate(group) if row.strip()]) for group in groups]
    return ["\n".join(group[at[0] : at[-1] + 1]).removesuffix("\r") for group, at in filled if at]


@settings(max_examples=400, suppress_health_check=list(HealthCheck))
@given(
    data=st.lists(st.sampled_from(FRAGMENTS), max_size=30).map(b"".join),
    options=st.sampled_from([{}, {"lines": True}, {"separator": "--"}, {"separator": ""}]),
    block=st.integers(3, 40),
    size=st.integers(3, 200),
)
def test_plain_text_is_the_same_in_any_portions(tmp_path, block_size, data, options, block, size):
    block_size(block)
    (path := tmp_path / "a.txt").write_bytes(data)
    assert in_portions(path, size, **options)[0] == divided(data.decode(), **options)


@pytest.mark.parametrize("size", [7, 50, 333, 10_000])
@pytest.mark.parametrize(
    ("name", "record", "options"),
    [
        ("a.jsonl", b'{"text": "%s"}\r\n\n', {}),
        ("a.json", b'{"text": "%s"}\n\n', {}),
        ("a.txt", b"%s\n\n", {"lines": True}),
        ("a.txt", b"%s\n--\n", {"separator": "--"}),
    ],
)
def test_bad_records_keep_their_lines(tmp_path, block_size, name, record, options, size):
    block_size(32)
    values = [b"\xff" if n in (41, 90) else b"word " * (n % 13) + b"%d" % n for n in range(100)]
    (path := tmp_path / name).write_bytes(b"".join(record % value for value in values))
    good = [value.decode() for value in values if value != b"\xff"]
    assert len(Corpus(path, Reading(**options)).portions(size)) == -(-path.stat().st_size // size)
    assert in_portions(path, size, skip_bad=True, **options) == (good, [83, 181])
    with pytest.raises(tokenry.FormatError, match="line 83:"):
        in_portions(path, size, **options)


@pytest.mark.parametrize("size", [100, 5000, 10**6])
def test_parquet_is_divided_at_row_groups(tmp_path, texts, size):
    path = tmp_path / "a.parquet"
    parquet.write_table(pa.table({"text": [*texts[:20], None]}), path, row_group_size=3)
    assert in_portions(path, size, skip_bad=True) == (texts[:20], [21])


@pytest.mark.parametrize("threads", [1, 3])
def test_counts_are_the_references(gpt2, reference, texts, jsonl, tmp_path, block_size, threads):
    block_size(100_000)
    whole = "\n".join(texts)
    (tmp_path / "long.txt.gz").write_bytes(gzip.compress(whole.encode()))
    corpus, sizes = Corpus([jsonl, tmp_path / "long.txt.gz"]), []
    with Workers(threads, progress=sizes.append) as workers:
        file_totals = [(t.documents, t.characters, t.tokens) for t in count(gpt2, corpus, workers)]
    assert file_totals == [
        (len(texts), sum(map(len, texts)), sum(map(len, reference(texts)))),
        (1, len(whole), len(reference([whole])[0])),
    ]
    assert sum(sizes) == corpus.size


def test_text_that_cannot_be_spelled_is_located(real, tmp_path):
    lines = [json.dumps({"text": text}) for text in ["fine"] * 50 + ["a\x04b"]]
    (path := tmp_path / "a.jsonl").write_text("\n".join(lines))
    with pytest.raises(tokenry.EncodeError, match=r"a.jsonl.*line 51.*U\+0004"):
        tokenry.shard(tokenry.load(real("smollm")), path, tmp_path / "o", eos=False, shard_mb=0.001)


def test_any_reading_notices_a_file_that_is_replaced(tmp_path, block_size):
    block_size(100)
    (path := tmp_path / "a.jsonl").write_text('"old"\n' * 100)
    items = Corpus(path).read()
    next(items)
    path.write_text('"new"\n' * 50 + "{")
    with pytest.raises(tokenry.FileError, match="was changed"):
        list(items)


def test_one_file_keeps_every_worker_busy(jsonl):
    barrier = threading.Barrier(3, timeout=20)
    portions = Corpus(jsonl).portions(jsonl.stat().st_size // 3 + 1)
    with Workers(3) as workers:
        assert sorted(workers.map(lambda task: barrier.wait(), portions)) == [0, 1, 2]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.parquet"])
def test_a_file_that_is_not_divided_keeps_every_thread_busy(tmp_path, block_size, name):
    block_size(100)
    records = [{"text": "word " * 30}] * 12
    data = "".join(json.dumps(record) + "\n" for record in records).encode()
    (path := tmp_path / name).write_bytes(gzip.compress(data) if "gz" in name else data)
    if "parquet" in name:
        parquet.write_table(pa.Table.from_pylist(records), path)
    barrier, arrivals = threading.Barrier(3, timeout=20), itertools.count()

    def meet(job):
        return barrier.wait() if next(arrivals) < 3 else None

    def run(task):
        return {place for _, place in task.map(meet, len, job_size=100)}

    with Workers(3) as workers:
        assert list(workers.map(run, Corpus(path).portions())) == [{0, 1, 2, None}]
