"""The headline: encoding in bulk, short calls and decoding, beside every peer."""

from benchmarks.checks import right_ids, right_text
from benchmarks.job import Job, sample
from benchmarks.libraries import PEERS

BULK = [
    *(f"{name} english" for name in ["gpt2", "o200k", "mistral", "bert", "t5"]),
    "cl100k code",
    *(f"o200k {corpus}" for corpus in ["chinese", "indic"]),
    *(f"{name} multilingual" for name in ["deepseek", "mbert", "xlmr"]),
]
SHORT = ["o200k", "bert", "mistral", "deepseek chinese", "xlmr multilingual"]


def bulk(run):
    """Encode a list of documents in one call, into the library's fastest form."""
    library = run.load()
    return sample(library.rows(run.time(library.encode_batch, run.input)))


def short(run):
    """Encode each text in a call of its own, into a list of ints."""
    return run.each(run.load().encode, run.input)


def decode(run):
    """Decode a list of ints for each document, in one call. The rate counts the original text."""
    return sample(run.time(run.load().decode_batch, run.input))


def reference_ids(case):
    return list(map(case.ids, case.texts))


JOBS = [
    Job("bulk", bulk, right_ids, [f"{c} {n}-cores" for n in (1, 2) for c in BULK], PEERS, 32),
    Job("short", short, right_ids, [f"{cell} lines" for cell in SHORT], PEERS, 8),
    Job("decode", decode, right_text, ["o200k", "xlmr multilingual"], PEERS, 8, reference_ids),
]
