"""Reading the documents of a file, beside the few lines that one would write for its format."""

import csv
from functools import partial

from msgspec.json import decode

from benchmarks.checks import same_as
from benchmarks.job import Job, sample
from benchmarks.jobs.shards import written
from tokenry.corpus import Corpus


def with_tokenry(path):
    return [text for item in Corpus(path).read() for text in item.texts]


def from_json(path):
    return [record["text"] for record in decode(path.read_bytes())]


def from_json_lines(path):
    with open(path, "rb") as file:
        return [decode(line)["text"] for line in file]


def from_csv(path):
    csv.field_size_limit(1 << 30)
    with open(path, encoding="utf-8", newline="") as file:
        return [row[1] for row in csv.reader(file)][1:]


def job(suffix, peer, read):
    def function(run):
        return sample(run.time(with_tokenry if run.is_ours else read, run.input))

    cells = ["english", "english line"]
    return Job(
        f"read {suffix}", function, same_as(peer), cells, [peer], 3, partial(written, suffix)
    )


JOBS = [
    job("json", "msgspec", from_json),
    job("jsonl", "msgspec", from_json_lines),
    job("csv", "csv", from_csv),
]
