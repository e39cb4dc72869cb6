"""The table of sharding: JSON Lines to files of ids on two cores, with peak memory."""

import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.jobs.shard import CHECKED, SHARDERS
from benchmarks.measure import OURS, RunError, files_of, in_fresh_process, reference_of
from tests.fixtures import corpora

# A tokenizer, a corpus, and the size up to which it is repeated. Repeated text finds the cache
# warm, so such a row is for Tokenry's memory.
ROWS = [
    ("gpt2", "english", ""),
    ("o200k", "english", ""),
    ("o200k", "multilingual", ""),
    ("o200k", "english", "200MB"),
    ("o200k", "english", "2000MB"),
]
COLUMNS = ["MB/s", "MB at peak", "Tokenry's ratio"]
SLOW, SLOW_PART = "tokenizers", 6  # it runs once, on a part of the input


def rows(words):
    return [row for row in ROWS if words <= {"shard", *row}]


def write(path, documents, least):
    lines = (json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in documents)
    data = "".join(lines).encode()
    with open(path, "wb") as file:
        file.write(data)
        while file.tell() < least:
            file.write(data)
        return file.tell() / 1e6


def run_once(name, tokenizer, documents, least):
    reference = reference_of(tokenizer)
    with TemporaryDirectory() as folder:
        size = write(path := Path(folder, "corpus.jsonl"), documents, least)
        request = name, str(path), f"{folder}/out"
        seconds, peak, ids = in_fresh_process("shard", name, files_of(tokenizer), 2, request)
    if ids != [reference.encode(document) for document in documents[:CHECKED]]:
        raise RunError("its ids are wrong")
    return size / seconds, peak


def measure(tokenizer, corpus, size, options):
    """Each library's median MB/s and peak MB, or why it failed."""
    documents = corpora.documents(corpus, options.megabytes, options.data)
    least = int(size.removesuffix("MB") or 0) * 1e6
    names = [name for name in ([OURS] if size else SHARDERS) if name in options.libraries]
    runs, failures = {name: [] for name in names}, {}
    for _ in range(1 if size else options.runs):
        for name in names:
            if name in failures or (name == SLOW and runs[name]):
                continue
            part = documents[: len(documents) // SLOW_PART + 1] if name == SLOW else documents
            try:
                runs[name].append(run_once(name, tokenizer, part, least))
            except RunError as error:
                failures[name] = str(error)
    return {n: [*map(median, zip(*r, strict=True))] for n, r in runs.items() if r} | failures


def describe(name, results):
    if isinstance(results[name], str):
        return ["fails", "-", "-"]
    (rate, peak), ours = results[name], results.get(OURS)
    ratio = f"{ours[0] / rate:.2f}" if name != OURS and isinstance(ours, list) else ""
    return [f"{rate:.1f}", f"{peak:.0f}", ratio]
