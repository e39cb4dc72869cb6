"""Time Tokenry beside its peers and print a Markdown table: `python -m benchmarks --help`."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import chart, report
from benchmarks.case import Case, texts_of
from benchmarks.cells import Cell, selected
from benchmarks.corpus import HALVES, folder_of
from benchmarks.inputs import KINDS
from benchmarks.job import OURS
from benchmarks.measure import Contest, Result, measure
from benchmarks.tables import print_heading, print_row
from tests.fixtures import corpora
from tests.fixtures.fetch import UnavailableError

UNSEEN_MEGABYTES = 0.5


def source_tree(name: str) -> Path:
    """Refuse a folder without the package, since the installed one would run in its place."""
    if not Path(name, "src", "tokenry", "__init__.py").exists():
        raise argparse.ArgumentTypeError(f"{name} has no src/tokenry")
    return Path(name).resolve()


def data_folder(name: str) -> Path:
    folder = folder_of(name) if name in HALVES else Path(name).resolve()
    if not (folder / "corpora").is_dir():
        raise argparse.ArgumentTypeError(f"{folder} has no corpora/; `make corpus` builds them")
    return folder


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__.split(":")[0])
    add, several = parser.add_argument, {"nargs": "+", "default": []}
    inputs = [*corpora.NAMES, *KINDS]
    add("--only", **several, metavar="WORD", help="the cells that have all these words")
    add("--inputs", **several, choices=inputs, metavar="NAME", help="run each on: %(choices)s")
    add("--cores", **several, type=int, metavar="N", help="run each on so many cores")
    add("--list", action="store_true", help="name the cells and their peers, and run nothing")
    add("--data", type=data_folder, default="report", help="report (default), tuning or a folder")
    add("--megabytes", type=float, help="the size of the input, in place of each job's own")
    add("--runs", type=int, default=3, help="how many runs a median is taken over (default: 3)")
    add("--json", type=Path, metavar="FILE", help="save every run's figures there")
    add("--chart", type=Path, metavar="SVG", help="draw the cells that have a ratio there")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--peers", nargs="*", metavar="NAME", help="only these peers, and each to its end")
    add("--trees", nargs=2, type=source_tree, metavar=("OLD", "NEW"), help="compare two checkouts")
    return parser.parse_args()


def contestants(cell: Cell, options: argparse.Namespace) -> tuple[Result, list[Result]]:
    """Return empty results for Tokenry and its peers. Of two trees, the old one is the peer."""
    if options.trees:
        old, new = options.trees
        return Result("new", OURS, new), [Result("old", OURS, old)]
    names = [name for name in cell.job.peers if options.peers is None or name in options.peers]
    return Result(OURS, OURS), [Result(name, name) for name in names]


def unseen_texts(cell: Cell, half: str) -> list[str]:
    return texts_of(cell, UNSEEN_MEGABYTES, data_folder(half))


def run_cell(cell: Cell, options: argparse.Namespace) -> Contest:
    texts = texts_of(cell, options.megabytes or cell.job.megabytes, options.data)
    other_half = "tuning" if options.data == folder_of("report") else "report"
    with TemporaryDirectory(prefix="tokenry-bench-") as folder:
        case = Case(cell, texts, partial(unseen_texts, cell, other_half), Path(folder))
        return measure(case, *contestants(cell, options), options.runs, bool(options.peers))


def main() -> None:
    options = parse()
    cells = selected(options.only, options.inputs, options.cores)
    if not cells:
        sys.exit(f"No cell has all of these words: {' '.join(options.only)}. Try --list.")
    if unknown := set(options.peers or []).difference(*(cell.job.peers for cell in cells)):
        sys.exit(f"None of these cells has the peer {', '.join(sorted(unknown))}. Try --list.")
    if options.list:
        for cell in cells:
            print(f"{cell.area}: {cell}", *(f"[{peer}]" for peer in cell.job.peers))
        return
    if (most := max(cell.cores for cell in cells)) > len(os.sched_getaffinity(0)):
        sys.exit(f"This machine does not have {most} cores. Pass --cores with fewer.")
    contests = []
    print_heading(report.COLUMNS)
    for cell in cells:
        contests.append(run_cell(cell, options))
        print_row(report.row(contests[-1]))
        if options.json:  # after each cell, so that an interruption loses only one
            report.save(contests, options.data, options.json)
    report.print_summary(contests)
    if options.chart:
        chart.draw([contest for contest in contests if contest.ratio], options.chart)
    if wrong := [contest.label for contest in contests if not contest.is_right]:
        sys.exit(f"Tokenry failed or gave a wrong result in: {'; '.join(wrong)}")


if __name__ == "__main__":
    try:
        main()
    except (UnavailableError, argparse.ArgumentTypeError) as error:
        sys.exit(str(error))
