"""Encoding and counting an Arrow column. A peer's time includes making its list of strings."""

from benchmarks.checks import right_counts, right_ids
from benchmarks.job import Job, sample


def column_of(case):
    import pyarrow

    return pyarrow.chunked_array([case.texts], pyarrow.string())


def encode(run):
    library, column = run.load(), run.input
    batch = run.time(lambda: library.encode_batch(column if run.is_ours else column.to_pylist()))
    return sample(library.rows(batch))


def count(run):
    library, column = run.load(), run.input
    if run.is_ours:
        return sample(run.time(library.tokenizer.count_batch, column, add_special_tokens=False))
    import awkward

    return sample(run.time(lambda: awkward.num(library.encode_batch(column.to_pylist())).tolist()))


CELLS = [f"{cell} 2-cores" for cell in ["gpt2", "o200k", "o200k tiny", "cl100k code"]]
GIGATOKEN = ["gigatoken", "gigatoken-ranks"]
JOBS = [
    Job("column", encode, right_ids, CELLS, GIGATOKEN, 32, column_of),
    Job("count_batch", count, right_counts, ["o200k 2-cores"], GIGATOKEN, 32, column_of),
]
