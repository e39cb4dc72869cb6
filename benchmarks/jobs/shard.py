"""Tokenize a JSON Lines file into files of ids. benchmarks/sharding.py makes the table."""

import os
from pathlib import Path

from benchmarks.jobs import timed, warmed
from benchmarks.worker import megabytes

CELLS = []
CHECKED = 50  # documents, from the start


def tokenry(tokenizer, path, out):
    from tokenry import open_shards, shard

    def work():
        # Any token will do to end the documents.
        shard(tokenizer, Path(path), out, eos=tokenizer.id_to_token(0))

    return work, lambda: [row[:-1].tolist() for row in open_shards(out)[:CHECKED]]


def gigatoken(tokenizer, path, out):
    import awkward
    import numpy
    from gigatoken import JsonlFileSource

    def work():
        rows = tokenizer.encode_files(JsonlFileSource([path]))
        os.mkdir(out)
        numpy.save(f"{out}/ids.npy", awkward.flatten(rows).to_numpy())
        numpy.save(f"{out}/lengths.npy", awkward.num(rows).to_numpy())

    def first_rows():
        ends = numpy.load(f"{out}/lengths.npy")[:CHECKED].cumsum()
        return [row.tolist() for row in numpy.split(numpy.load(f"{out}/ids.npy"), ends)[:-1]]

    return work, first_rows


def tokenizers(tokenizer, path, out):
    """Under `datasets.map`, which writes the ids to Arrow files."""
    from datasets import Dataset

    def encode(batch):
        rows = tokenizer.encode_batch_fast(batch["text"], add_special_tokens=False)
        return {"ids": [row.ids for row in rows]}

    def work():
        dataset = Dataset.from_json(path, cache_dir=out)
        dataset.map(encode, batched=True, remove_columns="text", cache_file_name=f"{out}/ids.arrow")

    return work, lambda: Dataset.from_file(f"{out}/ids.arrow")[:CHECKED]["ids"]


SHARDERS = {"tokenry": tokenry, "gigatoken": gigatoken, "tokenizers": tokenizers}


def run(load, request):
    """The seconds, the process's peak MB while it worked, and the first documents' ids."""
    name, path, out = request
    work, first_rows = SHARDERS[name](warmed(load).tokenizer, path, out)
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak of warming up
    seconds, _ = timed(work)
    return seconds, megabytes("VmHWM"), first_rows()
