"""The job `padded`, with Tokenry as the backend of a transformers tokenizer."""

from functools import partial

from benchmarks.jobs import Cell, padded
from benchmarks.jobs.padded import MEGABYTES as MEGABYTES
from benchmarks.jobs.padded import PEERS as PEERS
from benchmarks.jobs.padded import expected as expected
from benchmarks.jobs.padded import inputs as inputs
from benchmarks.libraries import Tokenry, Transformers

CELLS = [Cell("transformers_adapter", "bert", "english", cores) for cores in (1, 2)]


def adapted(files):
    from tokenry.adapters.transformers import adapt

    library = Transformers(files)
    adapt(library.tokenizer)
    return library


def run(load, lines):
    return padded.run(partial(adapted, *load.args) if load.func is Tokenry else load, lines)
