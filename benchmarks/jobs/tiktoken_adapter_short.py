"""The job `tiktoken_adapter`, on the lines of the job `short`."""

from benchmarks.jobs import Cell, short, tiktoken_adapter
from benchmarks.jobs.tiktoken_adapter import MEGABYTES as MEGABYTES
from benchmarks.jobs.tiktoken_adapter import PEERS as PEERS
from benchmarks.jobs.tiktoken_adapter import expected as expected
from benchmarks.jobs.tiktoken_adapter import run as run

CELLS = [Cell("tiktoken_adapter_short", "o200k", "english")]


def inputs(documents, reference):
    lines = [line for line, _ in short.inputs(documents, reference)]
    return tiktoken_adapter.inputs(lines, reference)
