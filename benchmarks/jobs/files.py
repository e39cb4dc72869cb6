"""Saving, converting and pickling. What comes out has to give the reference's ids."""

import pickle
from pathlib import Path

from benchmarks.checks import right_ids
from benchmarks.job import Job, sample
from benchmarks.libraries import LIBRARIES
from tests.fixtures import convert as converters
from tests.fixtures.ranks import GPT2


def fresh(run):
    """Load the tokenizer again, so that it holds nothing that the warm-up worked out."""
    return LIBRARIES[run.library](run.files)


def ids_by(library, files, texts):
    return list(map(LIBRARIES[library](files).encode, sample(texts)))


def save(run):
    run.time(fresh(run).tokenizer.save, "out.json")
    return ids_by("tokenizers", run.files._replace(json="out.json"), run.input)


def save_ranks(run):
    from tiktoken.load import dump_tiktoken_bpe

    tokenizer, path = fresh(run).tokenizer, str(Path("out.tiktoken").resolve())
    if run.is_ours:
        run.time(tokenizer.save, path)
    else:
        run.time(dump_tiktoken_bpe, tokenizer._mergeable_ranks, path)
    files = run.files._replace(original=path, pattern=run.files.pattern or GPT2)
    return ids_by("tiktoken", files, run.input)


def convert(run):
    """Make a tokenizer.json from the published file, beside the converters of transformers."""
    source, target = Path(run.files.original), Path("out.json")
    if run.is_ours:
        run.time(lambda: fresh(run).tokenizer.save(target))
    elif run.files.pattern:
        run.time(converters.ranks_json, source, target, run.files.pattern)
    else:
        run.time(converters.llama_json, source, target)
    return ids_by("tokenizers", run.files._replace(json="out.json"), run.input)


def pickled(run):
    library = fresh(run)
    copy = run.time(lambda: pickle.loads(pickle.dumps(library.tokenizer)))
    library.tokenizer = copy
    return list(map(library.encode, sample(run.input)))


def job(name, function, tokenizers, peers):
    return Job(name, function, right_ids, [f"{name} line" for name in tokenizers.split()], peers)


JOBS = [
    job("save", save, "gpt2 deepseek o200k-json mistral-json bert t5 xlmr", ["tokenizers"]),
    job("save ranks", save_ranks, "gpt2 o200k", ["tiktoken"]),
    job("convert", convert, "o200k mistral", ["transformers"]),
    job("pickle", pickled, "gpt2 bert t5 xlmr", ["tokenizers"]),
    job("pickle", pickled, "o200k", ["tiktoken"]),
    job("pickle", pickled, "mistral", ["sentencepiece"]),
]
