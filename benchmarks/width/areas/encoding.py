"""The calls of a Tokenizer that encode and decode."""

from collections import deque
from functools import partial

from benchmarks.jobs import WARM_UP, offsets, stream
from benchmarks.libraries import LIBRARIES
from benchmarks.measure import files_of
from benchmarks.width import Job, each, whole

# The peers that lead on some input, of those that give the right result.
ENCODERS = {
    "gpt2": ["gigatoken", "fastokens"],
    "o200k": ["fastokens"],
    "mistral": ["gigatoken", "sentencepiece"],
    "bert": ["nanotoken", "tokie"],
    "xlmr": ["tokie", "sentencepiece"],
}
DECODERS = {"gpt2": ["tokie", "gigatoken"], "mistral": ["sentencepiece"]}


def job(name, tokenizer, peers, entry):
    """`entry` takes a function that loads a library."""
    ours, *theirs = [
        entry(lambda library=library: LIBRARIES[library](files_of(tokenizer)))
        for library in ["tokenry", *peers]
    ]
    return Job(f"{name} {tokenizer}", ours, dict(zip(peers, theirs, strict=True)))


def method(calls, name, others=None):
    """Our method, and the peers' of that name or what `others` makes of them."""

    def choose(library):
        if others is None:
            return getattr(library, name)
        is_ours = isinstance(library, LIBRARIES["tokenry"])
        return getattr(library.tokenizer, name) if is_ours else others(library)

    return lambda load: calls(lambda: choose(load()))


def with_offsets(load):
    return whole(lambda: partial(offsets.encode, load()))


def counted(library):
    return getattr(library.tokenizer, "count_tokens", None) or (lambda t: len(library.encode(t)))


def tokenized(library):
    def tokenize(text):
        row = library.tokenizer.encode(text)
        return list(zip(row.ids, row.tokens, row.offsets, row.word_ids, strict=True))

    return tokenize


def sampled(library):
    return partial(library.tokenizer.encode, enable_sampling=True, alpha=0.1, nbest_size=-1)


def on_ids(work):
    """`work(library, rows)` is timed on the documents' ids."""

    def entry(load, documents):
        library = load()
        rows = list(map(library.encode, documents))
        work(library, [library.encode(WARM_UP)])
        return partial(work, library, rows)

    return lambda load: partial(entry, load)


DECODING = {
    "decode": lambda library, rows: deque(map(library.tokenizer.decode, rows), 0),
    "decode_batch": lambda library, rows: library.decode_batch(rows),
}
STREAM = on_ids(lambda library, rows: deque(map(partial(stream.stream, library), rows), 0))
JOBS = [
    *(job("encode", *pair, method(each, "encode")) for pair in ENCODERS.items()),
    *(job("encode_batch", *pair, method(whole, "encode_batch")) for pair in ENCODERS.items()),
    job("count", "gpt2", ["fastokens", "tokie"], method(each, "count", counted)),
    job("offsets", "gpt2", ["tokie"], with_offsets),
    job("offsets", "bert", ["tokie"], with_offsets),
    job("tokenize", "gpt2", ["tokenizers"], method(each, "tokenize", tokenized)),
    job("sample", "mistral", ["sentencepiece"], method(each, "sample", sampled)),
    job("sample", "t5-model", ["sentencepiece"], method(each, "sample", sampled)),
    *(
        job(name, *pair, on_ids(work))
        for name, work in DECODING.items()
        for pair in DECODERS.items()
    ),
    job("stream", "gpt2", ["fastokens"], STREAM),
]
