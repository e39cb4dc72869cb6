"""Time every job on every input and print a Markdown table: `python -m benchmarks.width --help`."""

import argparse
import gc
import math
import multiprocessing
import os
import pkgutil
import signal
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.jobs import timed
from benchmarks.tables import print_heading, print_row
from benchmarks.width import areas
from benchmarks.width.inputs import INPUTS
from tests.fixtures import corpora

FAR_BEHIND = 4  # a peer is stopped once it has taken this many times as long
LEGEND = f"""
A cell is the fastest peer's time over Tokenry's, or Tokenry's milliseconds where no peer ran.
Peers are stopped at {FAR_BEHIND} times. Growth is the time of tenfold over that of usual, by byte.
"""


def parse():
    parser = argparse.ArgumentParser(
        "python -m benchmarks.width", description=__doc__.split(":")[0]
    )
    add = parser.add_argument
    add("--only", nargs="+", default=[], metavar="WORD", help="jobs with these words, or an area")
    add("--inputs", nargs="+", default=list(INPUTS), choices=INPUTS, metavar="NAME")
    add("--data", type=Path, default=corpora.DATA, help="the folder that holds corpora/")
    add("--runs", type=int, default=1, help="how many runs a median is taken over")
    add("--times", action="store_true", help="give Tokenry's milliseconds in every cell")
    return parser.parse_args()


def run(entry, documents, cores, limit, folder, result):
    os.setpgid(0, 0)  # so that a stopped peer's children can be stopped too
    os.chdir(folder)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    os.environ["RAYON_NUM_THREADS"] = str(cores)
    # Strings keep their UTF-8 once asked for it, which would favour later calls.
    work = entry([document.encode().decode() for document in documents])
    bytearray(b"\1") * 100_000_000  # a virtual machine's first use of a page is slow
    gc.collect()
    signal.setitimer(signal.ITIMER_REAL, limit)
    result.value, _ = timed(work)
    signal.setitimer(signal.ITIMER_REAL, 0)


def seconds(entry, documents, cores, limit=0):
    """One pass in a process of its own: infinite if it was stopped, and None if it failed."""
    context = multiprocessing.get_context("fork")
    result = context.Value("d", math.inf, lock=False)
    with TemporaryDirectory() as folder:
        process = context.Process(target=run, args=(entry, documents, cores, limit, folder, result))
        process.start()
        process.join()
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    return result.value if process.exitcode in (0, -signal.SIGALRM) else None


def typical(entry, documents, cores, runs, limit=0):
    samples = [seconds(entry, documents, cores, limit) for _ in range(runs)]
    return None if None in samples else median(samples)


def measure(job, documents, options):
    """Return Tokenry's seconds and the text of the cell."""
    ours = typical(job.ours, documents, job.cores, options.runs)
    if ours is None:
        return math.nan, "fails"
    limit = FAR_BEHIND * ours
    peers = [
        typical(peer, documents, job.cores, options.runs, limit) for peer in job.peers.values()
    ]
    best = min(filter(None, peers), default=None)
    time = f"{1000 * ours:.3g}" if ours < 1 else f"{1000 * ours:.0f}"
    if best is None:
        return ours, f"{time} ms"
    ratio = f">{FAR_BEHIND}" if best > limit else f"{best / ours:.2f}"
    return ours, f"{ratio} ({time})" if options.times else ratio


def chosen(words):
    for module in pkgutil.iter_modules(areas.__path__):
        for job in import_module(f"{areas.__name__}.{module.name}").JOBS:
            if words <= {module.name, *job.name.split()}:
                yield job


def main():
    options = parse()
    widths = print_heading("Job", [*options.inputs, "growth"])
    for job in chosen(set(options.only)):
        cells, cost = [], {}
        for name in options.inputs:
            documents = INPUTS[name](job, options.data)
            time, cell = measure(job, documents, options)
            cells.append(cell)
            cost[name] = time / sum(len(document.encode()) for document in documents)
        growth = cost.get("tenfold", math.nan) / cost.get("usual", math.nan)
        print_row(job.name, [*cells, f"{growth:.2f}"], widths)
    print(LEGEND)


if __name__ == "__main__":
    main()
