"""GGUF files, beside llama.cpp with `vocab_only`: loading, as in `start_up`, and encoding."""

import os

from benchmarks.checks import right_ids
from benchmarks.job import Job
from benchmarks.jobs.start_up import BARE, given, on_a_line, timed

# Each library is imported before the clock starts. Otherwise the time to import llama.cpp's
# Python binding, which is longer than most of its loads, would count against it.
IMPORTS = {
    "tokenry": "from tokenry import load",
    "llama.cpp": "import llama_cpp; from tests.fixtures.llama_cpp import LlamaCpp",
}
LOADS = {
    "tokenry": f"tok = load(files.original); output = tok.encode({BARE})",
    "llama.cpp": "tok = LlamaCpp(files.original); output = tok.encode(text)",
}
CELLS = ["llama3-gguf", "qwen2-gguf", "gemma4-gguf", "llama2-gguf", "bge-gguf", "nomic-gguf"]


def load(run):
    return timed(run, f"{IMPORTS[run.library]}; start = perf_counter(); {LOADS[run.library]}")


def first_load(run):
    os.environ["TOKENRY_CACHE"] = os.getcwd()
    return load(run)


def encode(run):
    if run.is_ours:
        return run.each(run.load().encode, run.input)
    from tests.fixtures.llama_cpp import LlamaCpp

    return run.each(LlamaCpp(run.files.original).encode, run.input)


JOBS = [
    Job("load", load, right_ids, on_a_line(CELLS), ["llama.cpp"], prepare=given()),
    Job("first_load", first_load, right_ids, on_a_line(CELLS), ["llama.cpp"], prepare=given()),
    Job("encode", encode, right_ids, CELLS, ["llama.cpp"]),
]
