"""Make padded, truncated NumPy batches of 256 distinct lines, with every key that BERT takes."""

from collections import deque
from functools import partial

from benchmarks.jobs import WARM_UP, Cell, timed, warmed
from benchmarks.jobs.short import inputs as inputs
from benchmarks.libraries import Transformers

MEGABYTES = 4
CELLS = [Cell("padded", "bert", "english"), Cell("padded", "bert", "english", cores=2)]
PEERS = ["transformers"]

SIZE = 256
MAX_LENGTH = 64
CLS, SEP = 101, 102


def expected(reference, line):
    return [CLS, *reference.encode(line)[: MAX_LENGTH - 2], SEP]


def run(load, lines):
    library = warmed(load)
    if isinstance(library, Transformers):
        library.tokenizer.pad_token = "[PAD]"
    call = partial(
        library.tokenizer,
        padding=True,
        truncation=True,
        max_length=MAX_LENGTH,
        return_token_type_ids=True,
        return_tensors="np",
    )
    call([WARM_UP])
    batches = [lines[start : start + SIZE] for start in range(0, len(lines), SIZE)]
    seconds, [last] = timed(deque, map(call, batches), 1)
    rows = zip(last["input_ids"], last["attention_mask"], strict=True)
    kept = [ids[mask == 1].tolist() for ids, mask in rows]
    return seconds, dict(enumerate(kept, len(lines) - len(kept)))
