"""Reading each format, writing and checking shards, and reading them for training."""

import csv
import gzip
import json
from collections import deque
from pathlib import Path

from benchmarks.jobs import WARM_UP, shard
from benchmarks.libraries import LIBRARIES
from benchmarks.measure import files_of
from benchmarks.width import Job

WINDOW = 1024  # ids


def write(name, documents):
    """A file in the format that its name says. In plain text a document is made one line."""
    records = [{"id": number, "text": text} for number, text in enumerate(documents)]
    if name.endswith("parquet"):
        from pyarrow import Table, parquet

        return parquet.write_table(Table.from_pylist(records), name)
    with (gzip.open if name.endswith("gz") else open)(name, "wt", encoding="utf-8") as file:
        if name.endswith("csv"):
            csv.writer(file).writerows([records[0].keys(), *map(dict.values, records)])
        elif name.endswith("txt"):
            file.write("\n".join(text.replace("\n", " ") for text in documents))
        elif name.endswith("json"):
            json.dump(records, file, ensure_ascii=False)
        else:
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def reading(name, read):
    def entry(documents):
        write(name, [WARM_UP])
        deque(read(name), 0)
        write(name, documents)
        return lambda: deque(read(name), 0)

    return entry


def reader(name, peer, read, **options):
    def ours(name):
        from tokenry.corpus import Corpus, Reading

        return (item.texts for item in Corpus(Path(name), Reading(**options)).read())

    title = " ".join(["read", *name.split(".")[1:], *options])
    return Job(title, reading(name, ours), {peer: reading(name, read)}, megabytes=3)


def lines(name):
    with open(name, encoding="utf-8") as file:
        yield from (line.rstrip("\n") for line in file if not line.isspace())


def json_lines(name):
    from msgspec.json import decode

    with (gzip.open if name.endswith("gz") else open)(name, "rb") as file:
        yield from (decode(line)["text"] for line in file)


def array(name):
    from msgspec.json import decode

    return [record["text"] for record in decode(Path(name).read_bytes())]


def table(name):
    csv.field_size_limit(1 << 30)
    with open(name, encoding="utf-8", newline="") as file:
        yield from (row[1] for row in csv.reader(file))


def column(name):
    from pyarrow import parquet

    return parquet.read_table(name, columns=["text"])["text"].to_pylist()


def sharding(library, tokenizer):
    def entry(documents):
        loaded = LIBRARIES[library](files_of(tokenizer)).tokenizer
        write("warm.jsonl", [WARM_UP])
        shard.SHARDERS[library](loaded, "warm.jsonl", "warm")[0]()
        write("in.jsonl", documents)
        return shard.SHARDERS[library](loaded, "in.jsonl", "out")[0]

    return entry


def sharded(make):
    """An entry that runs what `make(tokenry)` returns, with the documents' shards in "out"."""

    def entry(documents):
        import tokenry

        sharding("tokenry", "gpt2")(documents)()
        return make(tokenry)

    return entry


def mapped(name):
    import numpy

    return numpy.load(f"out/train-000000-0000{name}.npy", mmap_mode="r")


def rows_by_hand(_):
    def work():
        ids, bounds = mapped(""), mapped(".bounds")
        deque((ids[bounds[row] : bounds[row + 1]] for row in range(len(bounds) - 1)), 0)

    return work


def windows_by_hand(_):
    from numpy.random import permutation

    def work():
        ids = mapped("")
        starts = permutation(len(ids) // WINDOW) * WINDOW
        deque((ids[start : start + WINDOW].astype("int64") for start in starts), 0)

    return work


def rows(tokenry):
    def work(open_shards=tokenry.open_shards):
        shards = open_shards("out")
        deque(map(shards.__getitem__, range(len(shards))), 0)

    return work


def windows(tokenry):
    open_shards = tokenry.open_shards
    return lambda: deque(open_shards("out").windows(WINDOW, seed=0), 0)


def verify(tokenry):
    verify_shards = tokenry.verify_shards
    return lambda: verify_shards("out")


JOBS = [
    reader("in.txt", "open", lines, lines=True),
    reader("in.jsonl", "msgspec", json_lines),
    reader("in.jsonl.gz", "msgspec", json_lines),
    reader("in.json", "msgspec", array),
    reader("in.csv", "csv", table),
    reader("in.parquet", "pyarrow", column),
    *(
        Job(
            f"shard {name}",
            sharding("tokenry", name),
            {"gigatoken": sharding("gigatoken", name)},
            megabytes=3,
            cores=2,
        )
        for name in ("gpt2", "o200k")
    ),
    Job("open_shards rows", sharded(rows), {"numpy": sharded(rows_by_hand)}, megabytes=3),
    Job("open_shards windows", sharded(windows), {"numpy": sharded(windows_by_hand)}, megabytes=3),
    Job("verify_shards", sharded(verify), {}, megabytes=3),
]
