"""Decode a list of ints for each document into strings, counted as the original text."""

from benchmarks.jobs import WARM_UP, Cell, spread, timed, warmed

MEGABYTES = 8
CELLS = [Cell("decode", "o200k", "english"), Cell("decode", "bert", "english")]


def inputs(documents, reference):
    return [(reference.encode(document), document) for document in documents]


def expected(reference, ids):
    return reference.decode(ids)


def run(load, rows):
    library = warmed(load)
    library.decode_batch([library.encode(WARM_UP)] * 2)
    seconds, texts = timed(library.decode_batch, rows)
    return seconds, {n: texts[n] for n in spread(rows)}
