"""Resident memory over ten million mixed calls: `python -m benchmarks.leaks [CALLS]`.

Caches fill during the first half. The status is 1 if memory grows in the second.
"""

import contextlib
import pickle
import sys
import threading
import time
from importlib.resources import files
from itertools import count, cycle
from random import Random

import psutil

import tokenry
from benchmarks.fetch import fetch
from tokenry.adapters import sentencepiece, tiktoken

MODELS = ["gpt2", "bert", "t5", "mistral"]
TEMPLATE = "{% for message in messages %}<|endoftext|>{{ message.content }}{% endfor %}"
RARE = 100  # rounds between the calls that take a hundred times as long as the others
REPORTS = 20
TOLERANCE = 2  # megabytes, which is under half a byte a call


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
    Random(0).shuffle(lines)
    return (line[:40] + "." for line in cycle(lines))


def schedule(frequent, rare):
    """Calls without end. New numbers keep missing one tokenizer's cache, long after it is full."""
    numbers = map(str, count())
    encode = frequent["gpt2 encode"]
    usual = [*frequent.values(), lambda _: encode(" ".join(next(numbers) for _ in range(50)))]
    return cycle([*usual * RARE, *rare.values()])


def main(total=10_000_000):
    calls = zip(schedule(*mixed_calls(fetch)), texts(), strict=False)
    start, sizes = time.process_time(), []
    print("     calls  resident MB  CPU seconds")
    for report in range(1, REPORTS + 1):
        for _ in range(total // REPORTS):
            call, text = next(calls)
            call(text)
        sizes.append(psutil.Process().memory_info().rss / 1e6)
        seconds = time.process_time() - start
        print(f"{total // REPORTS * report:10,} {sizes[-1]:12.1f} {seconds:12.0f}", flush=True)
    growth = sizes[-1] - sizes[REPORTS // 2 - 1]
    print(f"Growth in the second half: {growth:.1f} MB")
    return growth > TOLERANCE


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:2])))
