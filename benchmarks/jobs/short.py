"""Encode distinct lines of 30 to 300 characters, one call each, into lists of ints."""

from collections import deque

from benchmarks.jobs import CHECKED, Cell, timed, warmed

MEGABYTES = 8
CELLS = [
    Cell("short", "o200k", "english"),
    Cell("short", "bert", "english"),
    Cell("short", "xlmr", "multilingual"),
]


def inputs(documents, reference):
    lines = dict.fromkeys(line for document in documents for line in document.split("\n"))
    return [(line, line) for line in lines if 30 <= len(line) <= 300]


def expected(reference, line):
    return reference.encode(line)


def run(load, lines):
    library = warmed(load)
    # Keeping every result would time the garbage collector.
    seconds, last = timed(deque, map(library.encode, lines), 5 * CHECKED)
    return seconds, dict(enumerate(last, len(lines) - len(last)))
