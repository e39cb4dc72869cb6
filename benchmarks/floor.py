"""English BPE beside just reading text and writing ids: `python -m benchmarks.floor`."""

import argparse
import gc
from pathlib import Path
from statistics import median

import numpy

import tokenry
from benchmarks.jobs import bulk, timed
from benchmarks.tables import print_heading, print_row
from tests.fixtures import corpora
from tests.fixtures.fetch import fetch


def move(documents, count):
    """Look at each character, and fill a new array of ids."""
    return sum("\0" in document for document in documents), numpy.ones(count, numpy.int32)


def one_run(documents):
    tok = tokenry.load(fetch("gpt2"))
    numpy.ones(500_000_000, numpy.uint8)  # which also empties the processor's cache
    gc.collect()
    cold, batch = timed(tok.encode_batch, documents, False, 1)
    warm, again = timed(tok.encode_batch, documents, False, 1)
    floor, _ = timed(move, documents, len(again.ids))
    return floor, warm, cold, len(batch.ids)


def main():
    parser = argparse.ArgumentParser(description=__doc__.split(":")[0])
    parser.add_argument("--data", type=Path, default=corpora.DATA)
    documents = corpora.documents("english", bulk.MEGABYTES, parser.parse_args().data)
    *times, ids = map(median, zip(*[one_run(documents) for _ in range(5)], strict=True))
    widths = print_heading("gpt2", ["ms", "ns an id"])
    for label, seconds in zip(["read and write", "all cached", "one pass"], times, strict=True):
        print_row(label, [f"{1000 * seconds:.1f}", f"{1e9 * seconds / ids:.1f}"], widths)


if __name__ == "__main__":
    main()
