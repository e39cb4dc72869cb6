"""A cell is a job, a tokenizer, an input and a number of cores. This finds and selects them."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from benchmarks import jobs
from benchmarks.inputs import KINDS
from benchmarks.job import Job
from tests.fixtures import corpora


class Cell(NamedTuple):
    """One row of the table."""

    area: str  # the module in `jobs/`
    number: int  # the job's place in that module's `JOBS`
    tokenizer: str = ""
    corpus: str = "english"
    kind: str = "documents"
    cores: int = 1

    @property
    def job(self) -> Job:
        return jobs_of(self.area)[self.number]

    @property
    def words(self) -> set[str]:
        """The words that select this cell."""
        return {*str(self).split(), self.area, self.kind, f"{self.cores}-cores"}

    def changed_by(self, words: str) -> "Cell":
        """Return the cell with what each word names: a corpus, a kind, cores or a tokenizer."""
        cell = self
        for word in words.split():
            if word in corpora.NAMES:
                cell = cell._replace(corpus=word)
            elif word in KINDS:
                cell = cell._replace(kind=word)
            elif word.endswith("-cores"):
                cell = cell._replace(cores=int(word.removesuffix("-cores")))
            else:
                cell = cell._replace(tokenizer=word)
        return cell

    def __str__(self) -> str:
        kind = "" if self.kind == "documents" else self.kind
        cores = "" if self.cores == 1 else f"{self.cores}-cores"
        return " ".join(filter(None, [self.job.name, self.tokenizer, self.corpus, kind, cores]))


def jobs_of(area: str) -> list[Job]:
    return import_module(f"{jobs.__name__}.{area}").JOBS


def all_cells() -> Iterator[Cell]:
    """Yield the cells that the jobs list."""
    for module in pkgutil.iter_modules(jobs.__path__):
        for number, job in enumerate(jobs_of(module.name)):
            yield from (Cell(module.name, number).changed_by(words) for words in job.cells)


def selected(words: list[str], inputs: list[str], cores: list[int]) -> list[Cell]:
    """Return the cells that have all the words, each on the given inputs and cores or its own."""
    cells = [cell for cell in all_cells() if cell.words.issuperset(words)]
    for axis in inputs, [f"{count}-cores" for count in cores]:
        cells = [cell.changed_by(word) for cell in cells for word in axis or [""]]
    return list(dict.fromkeys(cells))
