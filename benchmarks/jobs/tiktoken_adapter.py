"""`Encoding.encode` with its defaults, by tiktoken and by the adapter: one call for each text."""

from collections import deque

from benchmarks.jobs import Cell, timed, warmed
from benchmarks.libraries import Tokenry

MEGABYTES = 8
PEERS = ["tiktoken"]
CELLS = [Cell("tiktoken_adapter", "o200k", "english"), Cell("tiktoken_adapter", "cl100k", "code")]


def inputs(documents, reference):
    """A special token would be an error."""
    return [(text, text) for text in documents if not any(t in text for t in reference.special)]


def expected(reference, text):
    return reference.encode(text)


def adapted(files):
    from tokenry.adapters import tiktoken

    return tiktoken.Encoding(
        "",
        pat_str=files.options["pattern"],
        mergeable_ranks=tiktoken.load.load_tiktoken_bpe(files.original),
        special_tokens=files.options["special_tokens"],
    )


def run(load, texts):
    encoding = warmed(lambda: adapted(*load.args) if load.func is Tokenry else load().tokenizer)
    # Keeping every result would time the garbage collector.
    seconds, last = timed(deque, map(encoding.encode, texts), len(texts) // 50 + 1)
    return seconds, dict(enumerate(last, len(texts) - len(last)))
