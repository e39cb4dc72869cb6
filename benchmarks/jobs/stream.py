"""Decode each document one id at a time, as a server does, counted as the original text."""

from importlib import import_module

from benchmarks.jobs import WARM_UP, Cell, spread, timed, warmed
from benchmarks.jobs.decode import expected as expected
from benchmarks.jobs.decode import inputs as inputs
from benchmarks.libraries import Fastokens, Tokenizers1, Tokenry

MEGABYTES = 2
CELLS = [Cell("stream", "o200k", "english"), Cell("stream", "mistral", "english")]
PEERS = ["fastokens", "tokenizers1", "tokenizers"]


def stream(library, row):
    tokenizer = library.tokenizer
    if isinstance(library, Tokenry):
        step = tokenizer.stream(skip_special_tokens=False).step
        return [step(id) for id in row]
    module = "fastokens._native" if isinstance(library, Fastokens) else "tokenizers.decoders"
    start = import_module(module).DecodeStream
    if isinstance(library, Tokenizers1):
        step = start(tokenizer, skip_special_tokens=False).step
        return [step(id) for id in row]
    step = start(skip_special_tokens=False).step
    return [step(tokenizer, id) for id in row]


def run(load, rows):
    library = warmed(load)
    stream(library, library.encode(WARM_UP))
    seconds, parts = timed(lambda: [stream(library, row) for row in rows])
    return seconds, {n: "".join(filter(None, parts[n])) for n in spread(rows)}
