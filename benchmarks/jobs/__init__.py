"""What is timed. Every module here is a job, found by its presence, and defines:

- `CELLS`, a list of `Cell`, and `MEGABYTES`, the most text that one of them reads;
- `inputs(documents, reference)`: pairs of an input and the text that it counts as;
- `expected(reference, input)`: the right output;
- `run(load, inputs)`: the seconds that one pass took, and some outputs by their input's index;
- `PEERS`, the names of the libraries to run beside Tokenry, if only some can do the job.

`run` has a fresh process to itself, whose environment may hold only NumPy and one peer.
"""

import gc
import time
from typing import NamedTuple

WARM_UP = "Quick zephyrs blow, vexing daft Jim 12 times."
CHECKED = 200


class Cell(NamedTuple):
    job: str
    tokenizer: str
    corpus: str
    cores: int = 1

    def __str__(self):
        cores = f" {self.cores}-cores" if self.cores > 1 else ""
        return f"{self.job} {self.tokenizer} {self.corpus}{cores}"


def warmed(load):
    """Load a library and get its one-off costs out of the way."""
    import numpy

    library = load()
    library.encode_batch([WARM_UP, WARM_UP])
    library.encode(WARM_UP)
    # A virtual machine's first use of a page costs about 50 times its second.
    numpy.ones(500_000_000, numpy.uint8)
    gc.collect()
    return library


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def spread(inputs):
    """The indices of an even sample, to check against the reference."""
    return range(0, len(inputs), max(1, len(inputs) // CHECKED))
