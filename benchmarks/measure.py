"""Run libraries against each other on one cell, and check what they return."""

import math
import os
import pickle
import re
import subprocess
import sys
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile

from benchmarks.libraries import LIBRARIES, Files
from tests.fixtures import corpora, environments, ranks, references
from tests.fixtures.fetch import SOURCES, UnavailableError, fetch

OURS = "tokenry"
MOST_WRONG = 0.02
# Slow peers would take most of the time, so every peer first runs on a part of the input. Caches
# are colder there, hence the wide margin for going on, and any peer that would take under a
# second goes on too. Later rounds drop only clear losers.
TRIAL_PART = 16
TRIAL_MARGIN = 3
MARGIN = 1.4

reference_of = cache(references.reference)
documents_of = cache(corpora.documents)


class RunError(Exception):
    """A library could not load a tokenizer or finish a job."""


@dataclass
class Result:
    rates: list[float] = field(default_factory=list)  # MB/s
    wrong: float = 0  # the share of checked outputs, in the worst run
    trial: bool = False
    error: str = ""

    @property
    def rate(self):
        return median(self.rates)

    @property
    def counts(self):
        return not self.error and self.wrong <= MOST_WRONG


def files_of(name):
    def form(suffix):
        return str(fetch(name + suffix if name + suffix in SOURCES else name))

    model = form("-model")
    options = ranks.OPTIONS.get(name, {})
    return Files(form(""), form("-json"), model if model.endswith(".model") else None, options)


def in_fresh_process(job, library, files, cores, inputs):
    try:
        python = environments.tokenizers1() if library == "tokenizers1" else sys.executable
    except UnavailableError as error:
        raise RunError(error) from error
    with NamedTemporaryFile() as output:
        worker = subprocess.run(
            [python, "-m", "benchmarks.worker", output.name],
            input=pickle.dumps((job, library, files, cores, inputs)),
            capture_output=True,
            cwd=Path(__file__).parents[1],
            env=os.environ | {"RAYON_NUM_THREADS": str(cores)},
        )
        if worker.returncode:
            lines = worker.stderr.decode(errors="replace").strip().splitlines()
            # A Rust backtrace may follow the exception.
            lines = [line for line in lines if re.match(r"[\w.]+: \S", line)]
            raise RunError(lines[-1] if lines else f"exit status {worker.returncode}")
        return pickle.load(output)


class Contest:
    """A cell's input, and the results on it so far."""

    def __init__(self, cell, megabytes, data):
        self.cell = cell
        self.job = import_module(f"benchmarks.jobs.{cell.job}")
        self.files = files_of(cell.tokenizer)
        self.reference = reference_of(cell.tokenizer)
        documents = documents_of(cell.corpus, megabytes or self.job.MEGABYTES, data)
        self.inputs, self.texts = zip(*self.job.inputs(documents, self.reference), strict=True)
        self.expected = cache(lambda n: self.job.expected(self.reference, self.inputs[n]))
        self.results = {}

    def run(self, library, trial=False):
        count = max(1, len(self.inputs) // TRIAL_PART) if trial else len(self.inputs)
        if library not in self.results or self.results[library].trial:
            self.results[library] = Result(trial=trial)
        result = self.results[library]
        try:
            seconds, outputs = in_fresh_process(
                self.cell.job, library, self.files, self.cell.cores, list(self.inputs[:count])
            )
        except RunError as error:
            result.error = str(error)
            return
        result.rates.append(self.megabytes(count) / seconds)
        result.wrong = max(result.wrong, self.share_wrong(outputs))

    def share_wrong(self, outputs):
        """Leave out texts that spell a special token, which libraries treat as they see fit."""
        special = self.reference.special
        plain = [n for n in outputs if not any(token in self.texts[n] for token in special)]
        return sum(outputs[n] != self.expected(n) for n in plain) / max(1, len(plain))

    def megabytes(self, count=None):
        return sum(len(text.encode()) for text in self.texts[:count]) / 1e6

    def contenders(self, margin, enough=math.inf):
        """The peers within a factor of the fastest one that counts, or with `enough` MB/s."""
        best = fastest_peer(self.results)
        least = min(enough, self.results[best].rate / margin) if best else 0
        return [
            name
            for name, result in self.results.items()
            if name != OURS and not result.error and result.rate >= least
        ]


def fastest_peer(results):
    counted = [name for name, result in results.items() if name != OURS and result.counts]
    return max(counted, key=lambda name: results[name].rate, default=None)


def measure(cell, libraries, runs, megabytes, data):
    """Return a `Result` for each library that is made for the cell's tokenizer."""
    contest = Contest(cell, megabytes, data)
    ours = [OURS] if OURS in libraries else []
    readers = [name for name, library in LIBRARIES.items() if library.reads(contest.files)]
    able = getattr(contest.job, "PEERS", readers)
    peers = [name for name in libraries if name != OURS and name in able]
    if len(peers) > 2:
        for peer in peers:
            contest.run(peer, trial=True)
        peers = contest.contenders(TRIAL_MARGIN, enough=contest.megabytes())
    for _ in range(runs):
        for library in ours + peers:
            contest.run(library)
        peers = contest.contenders(MARGIN)
    return contest.results


def start_up(tokenizer, library, runs):
    """The median seconds, resident MB and peak MB; from tokenizer.json for all but tiktoken."""
    files = files_of(tokenizer)
    if library == OURS:
        files = replace(files, original=files.json, options={})
    samples = [in_fresh_process(None, library, files, 1, None) for _ in range(runs)]
    return [median(column) for column in zip(*samples, strict=True)]
