"""Resident memory over ten million mixed calls: `python -m benchmarks.leaks [CALLS]`.

A leak adds the same amount to every row. A cache's arena, which fills with entries that are pushed
out and stored again, grows in doubling steps up to its limit.
"""

import contextlib
import ctypes
import gc
import pickle
import sys
import threading
import time
from importlib.resources import files
from itertools import count, cycle, islice
from random import Random

import psutil

import tokenry
from benchmarks.fetch import fetch
from tokenry.adapters import sentencepiece, tiktoken

MODELS = ["gpt2", "bert", "t5", "mistral"]
TEMPLATE = "{% for message in messages %}<|endoftext|>{{ message.content }}{% endfor %}"
LIBC = ctypes.CDLL(None)
LINES = 53  # few and prime, so that every call has met every line long before halfway
RARE = 100  # rounds between the calls that take a hundred times as long as the others
REPORTS = 20


class HeapInfo(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = [("fields", ctypes.c_size_t * 10)]


def allocated():
    """Python's small objects, and the bytes that `malloc` has handed out where glibc tells."""
    # On Python 3.11 each `match` on a class leaves a string in the cache of types' attributes.
    (sys._clear_internal_caches if sys.version_info >= (3, 13) else sys._clear_type_cache)()
    gc.collect()
    if not hasattr(LIBC, "mallinfo2"):
        return sys.getallocatedblocks(), 0
    LIBC.mallinfo2.restype = HeapInfo
    _, _, _, _, mapped, _, _, in_use, _, _ = LIBC.mallinfo2().fields
    return sys.getallocatedblocks(), mapped + in_use


def raising(call):
    """A call that must fail."""

    def attempt(text):
        with contextlib.suppress(tokenry.TokenryError):
            call(text)
            raise AssertionError("the call did not fail")

    return attempt


def in_a_thread(call):
    def start(text):
        thread = threading.Thread(target=call, args=[text])
        thread.start()
        thread.join()

    return start


def streamed(tok, text):
    stream = tok.stream()
    return [*map(stream.step, tok.encode(text)), stream.flush()]


def model_calls(tok):
    """The frequent and the rare calls of one tokenizer. Each takes a text."""
    frequent = {
        "encode": tok.encode,
        "encode bytes": lambda text: tok.encode(text.encode(), allow_special=True),
        "count": tok.count,
        "batch": lambda text: tok.encode_batch([text, text]),
        "tokenize": tok.tokenize,
        "decode": lambda text: tok.decode(tok.encode(text)),
        "decode bytes": lambda text: tok.decode_bytes(tok.encode(text)),
        "stream": lambda text: streamed(tok, text),
        "a bad id": raising(lambda text: tok.decode([*tok.encode(text), 10**9])),
        "a bad text": raising(lambda text: tok.encode_batch([text, [text]])),
    }
    rare = {
        "offsets": lambda text: tok.encode_batch([text, text], offsets=True).offsets,
        "decode batch": lambda text: tok.decode_batch(tok.encode_batch([text, text])),
        "parts": lambda text: list(tok.encode_parts([text, text])),
        "parts, unfinished": lambda text: next(tok.encode_parts([text, text])),
        "explain": tok.explain,
        "chunks": lambda text: tok.chunks(text, 24, overlap=2),
        "a new thread": in_a_thread(tok.encode),
    }
    return frequent, rare


def mixed_calls(path_of):
    """Two dicts of calls by name, the frequent and the rare. `path_of` finds a real tokenizer."""
    gpt2, bert, t5, _ = toks = [tokenry.load(path_of(name)) for name in MODELS]
    encoding = tiktoken.Encoding(
        "bytes",
        pat_str=r"\s*\S+|\s+",
        mergeable_ranks={bytes([byte]): byte for byte in range(256)},
        special_tokens={"<|end|>": 256},
    )
    processor = sentencepiece.SentencePieceProcessor(model_file=str(path_of("t5-model")))
    small = tokenry.train(["abc"], byte_level=False, merges=1)
    frequent = {
        "words": tokenry.words,
        "word spans": tokenry.word_spans,
        "sentences": tokenry.sentences,
        "tiktoken": lambda text: encoding.decode(encoding.encode(text)),
        "sentencepiece": lambda text: processor.decode(processor.encode(text)),
        "a disallowed token": raising(lambda text: encoding.encode(text + "<|end|>")),
        "an unknown letter": raising(lambda text: small.encode(text + "z")),
    }
    rare = {
        "inputs": lambda text: bert([text, "a"], padding=True, pad_id=0, return_tensors="np"),
        "windows": lambda text: bert(
            "a", text, truncation=True, max_length=16, return_overflowing_tokens=True
        ).word_ids(0),
        "no room": raising(lambda text: bert(text, text, truncation=True, max_length=1)),
        "chat": lambda text: gpt2.encode_chat([{"content": text}], chat_template=TEMPLATE),
        "dropout": lambda text: gpt2.sample(text, seed=0),
        "sample": lambda text: t5.sample(text, seed=0),
        "nbest": lambda text: t5.nbest(text, 2),
        "a batch on threads": lambda text: gpt2.encode_batch([text * 100] * 50, threads=2),
        "pieces": lambda text: processor.decode(processor.encode(text, out_type=str)),
        "word tokens": tokenry.word_tokens,
        "graphemes": tokenry.graphemes,
        "a new tokenizer": lambda text: pickle.loads(pickle.dumps(small)).encode("abc"),
    }
    for name, tok in zip(MODELS, toks, strict=True):
        for calls, own in zip((frequent, rare), model_calls(tok), strict=True):
            calls |= {f"{name} {what}": call for what, call in own.items()}
    return frequent, rare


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
