"""A cell made ready: its text, its tokenizer's files, its reference, and a way to run it."""

import os
import pickle
import re
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.cells import Cell
from benchmarks.inputs import KINDS
from benchmarks.job import Job, Run
from benchmarks.libraries import Files, UnsupportedError
from benchmarks.worker import UNSUPPORTED
from tests.fixtures import corpora, environments, ranks, references
from tests.fixtures.fetch import SOURCES, UnavailableError, fetch

ROOT = Path(__file__).parents[1]
# These have the scripts for which some libraries load a table on first use.
WARM_UP = [
    "Quick zephyrs blow, vexing daft Jim 12 times. It’s warm.",
    "Déjà vu: 天气很好。 雨が降った。 ฉันรักแมว மரங்களை.",
]

documents_of = lru_cache(maxsize=4)(corpora.documents)
reference_of = lru_cache(maxsize=4)(references.reference)


class RunError(Exception):
    """A library could not load the tokenizer or finish the job."""


class StoppedError(Exception):
    """A library was still at work when its time was up."""


def texts_of(cell: Cell, megabytes: float, data: Path) -> list[str]:
    """Return the cell's input, from the corpora in the folder `data`."""
    return KINDS[cell.kind](lambda times=1: documents_of(cell.corpus, times * megabytes, data))


def files_of(name: str) -> Files:
    """Return each form of a tokenizer that `fetch` knows."""

    def form(suffix: str) -> str:
        return str(fetch(name + suffix if name + suffix in SOURCES else name))

    model = form("-model") if form("-model").endswith(".model") else None
    options = ranks.OPTIONS.get(name, {})
    special_tokens = tuple(options.get("special_tokens", {}).items())
    return Files(form(""), form("-json"), model, options.get("pattern"), special_tokens)


class Case:
    """What a job's `prepare` and `check` get. Files that `prepare` writes go in `folder`."""

    def __init__(
        self, cell: Cell, texts: list[str], unseen: Callable[[], list[str]], folder: Path
    ) -> None:
        self.cell, self.texts, self.folder = cell, texts, folder
        self.unseen = unseen  # gives a little other text of the same kind, to score training by
        self.files = files_of(cell.tokenizer) if cell.tokenizer else None
        self.ids = cache(lambda text: self.reference.encode(text))  # the reference's, for a text
        self.output_of = cache(lambda library: self.run(library)[1])
        self.input = cell.job.prepare(self)

    @property
    def reference(self) -> references.Reference:
        return reference_of(self.cell.tokenizer)

    def saved_inputs(self) -> Path:
        """Return the file from which each run reads the warm-up's input and the real one."""
        path = self.folder / "inputs.pickle"
        if not path.exists():
            (self.folder / "warm-up").mkdir()
            warm_up = Case(self.cell, WARM_UP, lambda: WARM_UP, self.folder / "warm-up")
            path.write_bytes(pickle.dumps((warm_up.input, self.input)))
        return path

    def run(self, library: str, limit: float = 0, tree: Path | None = None) -> tuple[Run, Any]:
        """Run the job in a fresh process, with the Tokenry of `tree` if one is given."""
        cell = self.cell
        run = Run(library, cell.tokenizer, self.files, None, limit)
        request = (cell.area, cell.number, cell.cores), run, self.saved_inputs()
        paths = [tree and tree / "src", ROOT, os.environ.get("PYTHONPATH")]
        variables = {
            "PYTHONPATH": os.pathsep.join(map(str, filter(None, paths))),
            "RAYON_NUM_THREADS": str(cell.cores),
            # The warm-up may then leave the bytecode that an installed package has.
            "PYTHONDONTWRITEBYTECODE": "",
        }
        with TemporaryDirectory(dir=self.folder) as folder:
            Path(folder, "request").write_bytes(pickle.dumps(request))
            run_worker(python_of(cell.job, library), Path(folder), variables)
            return pickle.loads(Path(folder, "reply").read_bytes())


def python_of(job: Job, library: str) -> Path:
    find = environments.tokenizers1 if library == "tokenizers1" else job.python
    try:
        return find() if find else Path(sys.executable)
    except UnavailableError as error:
        raise RunError(error) from error


def run_worker(python: Path, folder: Path, variables: dict[str, str]) -> None:
    """Wait for a worker, and raise the error that its exit stands for."""
    with open(folder / "log", "wb") as log:
        worker = subprocess.Popen(
            [python, "-m", "benchmarks.worker", folder],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=folder,
            env=os.environ | variables,
            process_group=0,
        )
    try:
        status = worker.wait()
    finally:  # a worker that was stopped leaves its children running, in its own process group
        with suppress(ProcessLookupError):
            os.killpg(worker.pid, signal.SIGKILL)
    if status == UNSUPPORTED:
        raise UnsupportedError
    if status == -signal.SIGALRM:
        raise StoppedError
    if status:
        # The first exception is the cause: a child's comes before its parent's.
        message = re.search(r"(?m)^[\w.]+: \S.*", (folder / "log").read_text(errors="replace"))
        raise RunError(message[0] if message else f"exit status {status}")
