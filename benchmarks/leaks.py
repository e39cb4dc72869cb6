"""Resident memory over ten million mixed calls: `python -m benchmarks.leaks [CALLS]`.

A leak adds the same amount to every row. A cache's arena, which fills with entries that are pushed
out and stored again, grows in doubling steps up to its limit.
"""

import sys
import time
from importlib.resources import files
from itertools import count, cycle, islice
from random import Random

import psutil

import tokenry
from tests.fixtures.fetch import fetch
from tests.fixtures.leaks import allocated, mixed_calls

LINES = 53  # few and prime, so that every call has met every line long before halfway
RARE = 100  # rounds between the calls that take a hundred times as long as the others
REPORTS = 20


def texts():
    """Lines in many scripts, each a new object, so that a reference kept to one costs memory."""
    pages = (files("tokenry.analysis") / "data" / "udhr").iterdir()
    lines = sorted(line for page in pages for line in page.read_text("utf-8").splitlines())
    return (line[:40] + "." for line in cycle(Random(0).sample(lines, LINES)))


def missing_a_full_cache():
    """A call that encodes new numbers. Its tokenizer is its own, so only one cache has to fill."""
    tok, numbers = tokenry.load(fetch("gpt2")), map(str, count(10**11))

    def call(_, length=50):
        return tok.encode(" ".join(islice(numbers, length)))

    for _ in range(3000):
        call(None, 1000)
    return call


def main(total=10_000_000):
    frequent, rare = mixed_calls(fetch)
    usual = [*frequent.values(), missing_a_full_cache()]
    calls = zip(cycle([*usual * RARE, *rare.values()]), texts(), strict=False)
    start, sizes = time.process_time(), []
    print("     calls  resident MB    malloc MB      objects  CPU seconds")
    for report in range(1, REPORTS + 1):
        for _ in range(total // REPORTS):
            call, text = next(calls)
            call(text)
        sizes.append(psutil.Process().memory_info().rss / 1e6)
        objects, heap = allocated()
        row = f"{total // REPORTS * report:10,} {sizes[-1]:12.1f} {heap / 1e6:12.1f} {objects:12,}"
        print(f"{row} {time.process_time() - start:12.0f}", flush=True)
    growth = sizes[-1] - sizes[REPORTS // 2 - 1]
    print(f"Growth in the second half: {growth:.1f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
