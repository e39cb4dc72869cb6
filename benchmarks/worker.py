"""One run in a fresh process: a pickled request on standard input, its result in a file."""

import os
import pickle
import sys
from functools import partial
from importlib import import_module

from benchmarks.jobs import WARM_UP, timed
from benchmarks.libraries import LIBRARIES


def megabytes(field):
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(field)) * 1024 / 1e6


def start_up(load):
    """The seconds to import, load and encode once; then the process's resident and peak MB."""
    loading, library = timed(load)
    calling, _ = timed(library.encode, WARM_UP)
    return loading + calling, megabytes("VmRSS"), megabytes("VmHWM")


def main(output):
    job, library, files, cores, inputs = pickle.load(sys.stdin.buffer)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    load = partial(LIBRARIES[library], files)
    result = import_module(f"benchmarks.jobs.{job}").run(load, inputs) if job else start_up(load)
    with open(output, "wb") as file:
        pickle.dump(result, file)


if __name__ == "__main__":
    main(sys.argv[1])
