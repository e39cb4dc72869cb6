"""Encode a list of documents with the offsets of their tokens, into each library's fastest form.

Only the ids are checked, since libraries count offsets in different units.
"""

from functools import partial

from benchmarks.jobs import WARM_UP, Cell, spread, timed, warmed
from benchmarks.jobs.bulk import expected as expected
from benchmarks.jobs.bulk import inputs as inputs
from benchmarks.libraries import Tokenry, Tokie

MEGABYTES = 16
CELLS = [Cell("offsets", "bert", "english"), Cell("offsets", "gpt2", "english")]
PEERS = ["tokie", "tokenizers"]


def encode(library, texts):
    tokenizer = library.tokenizer
    if isinstance(library, Tokenry):
        return tokenizer.encode_batch(texts, offsets=True, add_special_tokens=False)
    if isinstance(library, Tokie):  # its batches have no offsets
        return list(map(partial(tokenizer.encode_with_offsets, add_special_tokens=False), texts))
    return tokenizer.encode_batch(texts, add_special_tokens=False)


def run(load, documents):
    library = warmed(load)
    encode(library, [WARM_UP])
    seconds, rows = timed(encode, library, documents)
    sample = {n: rows[n] for n in spread(documents)}
    return seconds, {n: list(map(int, getattr(row, "ids", row))) for n, row in sample.items()}
