"""How much of a job holds the GIL, which limits the number of cores that can share it.

The text is repeated, since a profiler needs seconds of work. That makes the encoding faster and
nothing else, so the shares on new text are lower than these. The profiler needs a core to
itself: if it has to stop a thread that holds the GIL, it counts that wait too.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import tokenry
from benchmarks.checks import right_ids
from benchmarks.job import Job, sample
from benchmarks.jobs.shards import written

COPIES = 30
RATE = 1000  # samples a second
SPY = [Path(sys.executable).with_name("py-spy"), "record", "--gil", "--nonblocking", "-o", "stacks"]


def profiled(run, function, *arguments, **options):
    """Make a call, and note the cores that it kept busy and the share of that time with the GIL."""
    command = [*SPY, "--format", "raw", "--rate", str(RATE), "--pid", str(os.getpid())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as spy:
        if idle := set(range(os.cpu_count())) - os.sched_getaffinity(0):
            os.sched_setaffinity(spy.pid, idle)
        spy.stdout.readline()  # which says that it has begun
        start, cpu_start = time.perf_counter(), time.process_time()
        result = function(*arguments, **options)
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
        spy.send_signal(signal.SIGINT)
        # A sample fails if the stack changes while it is read, so some thread had the GIL then too.
        counts = re.search(r"Samples: (\d+) Errors: (\d+)", spy.stdout.read())
    held = sum(map(int, counts.groups())) / RATE
    run.notes = {"% with the GIL": 100 * held / cpu_seconds, "cores busy": cpu_seconds / seconds}
    return result


def copies(suffix, case):
    """Write the texts many times over. Files can be joined to make one, unless they are Parquet."""
    path = written(suffix, case)
    if suffix == "parquet":
        return tuple(shutil.copy(path, path.with_stem(str(n))) for n in range(COPIES))
    path.write_bytes(path.read_bytes() * COPIES)
    return path


def shard(run):
    tokenizer = run.load().tokenizer
    run.time(profiled, run, tokenry.shard, tokenizer, run.input, "out", eos=False)
    shards = tokenry.open_shards("out")
    return sample(shards[: len(shards) // COPIES])


def encode_batch(run):
    # One thread would skip the work of dividing the batch and of collecting its parts.
    encode = partial(run.load().tokenizer.encode_batch, threads=2)
    batch = run.time(profiled, run, encode, run.input * COPIES, add_special_tokens=False)
    return [batch[row] for row in sample(range(len(run.input)))]


BOTH = ["o200k", "o200k tiny"]
JOBS = [
    Job("serial encode_batch", encode_batch, right_ids, BOTH, megabytes=32),
    *(
        Job(f"serial {suffix}", shard, right_ids, cells, [], 32, partial(copies, suffix))
        for suffix, cells in [
            ("jsonl", BOTH),
            ("jsonl.zst", BOTH[:1]),
            ("jsonl.gz", BOTH[:1]),
            ("parquet", BOTH),
        ]
    ),
]
