"""Decode each document one id at a time, as a server does, counted as the original text."""

from importlib import import_module

from benchmarks.jobs import WARM_UP, Cell, spread, timed, warmed
from benchmarks.jobs.decode import expected as expected
from benchmarks.jobs.decode import inputs as inputs
from benchmarks.libraries import Fastokens, Tokenry

MEGABYTES = 2
CELLS = [Cell("stream", "o200k", "english"), Cell("stream", "mistral", "english")]
PEERS = ["fastokens", "tokenizers1", "tokenizers"]


def stream_all(library, rows):
    tokenizer = library.tokenizer
    if isinstance(library, Tokenry):
        steps = (tokenizer.stream(skip_special_tokens=False).step for _ in rows)
        return [[step(id) for id in row] for step, row in zip(steps, rows, strict=True)]
    module = "fastokens._native" if isinstance(library, Fastokens) else "tokenizers.decoders"
    start = import_module(module).DecodeStream
    steps = (start(skip_special_tokens=False).step for _ in rows)
    return [[step(tokenizer, id) for id in row] for step, row in zip(steps, rows, strict=True)]


def run(load, rows):
    library = warmed(load)
    stream_all(library, [library.encode(WARM_UP)])
    seconds, parts = timed(stream_all, library, rows)
    return seconds, {n: "".join(filter(None, parts[n])) for n in spread(rows)}
