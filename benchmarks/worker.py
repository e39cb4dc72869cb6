"""Make one run in this fresh process, in the folder where `Case.run` has left its request."""

import os
import pickle
import sys
import warnings
from collections.abc import Mapping
from contextlib import chdir
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.libraries import UnsupportedError

UNSUPPORTED = 3  # the exit status of a library that is not made for the tokenizer


def plain(output: Any) -> Any:
    """Put lists and dicts in place of each library's own containers, so that outputs compare."""
    if hasattr(output, "tolist"):
        return output.tolist()
    if isinstance(output, Mapping):
        return {key: plain(value) for key, value in output.items()}
    if isinstance(output, list | tuple):
        return [plain(item) for item in output]
    return output


def main(folder: Path) -> None:
    cell, run, inputs = pickle.loads((folder / "request").read_bytes())
    area, index, cores = cell
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
    warnings.simplefilter("ignore")  # a small input fills no vocabulary
    job = import_module(f"benchmarks.jobs.{area}").JOBS[index]
    warm_up, run.input = pickle.loads(inputs.read_bytes())
    for number, turn in enumerate([replace(run, input=warm_up, limit=0, is_warm_up=True), run]):
        (folder / str(number)).mkdir()
        with chdir(folder / str(number)):
            output = job.function(turn)
    (folder / "reply").write_bytes(pickle.dumps((replace(run, input=None), plain(output))))


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except UnsupportedError:
        sys.exit(UNSUPPORTED)
