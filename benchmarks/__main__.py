"""Measure Tokenry beside its peers and print Markdown tables: `python -m benchmarks --help`."""

import argparse
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean

from benchmarks import analysis, chart, guided, jobs, morphemes, sentences, sharding, training
from benchmarks import words as word_splitting
from benchmarks.libraries import LIBRARIES
from benchmarks.measure import MOST_WRONG, OURS, RunError, fastest_peer, files_of, measure, start_up
from benchmarks.tables import print_heading, print_row
from tests.fixtures import corpora
from tests.fixtures.fetch import UnavailableError

START_UP = ["o200k", "bert"]
TABLES = {
    word_splitting: "Words",
    sentences: "Sentences",
    morphemes: "Morphemes",
    guided: "Vocabularies guided by morphemes",
    training: "Training 32,000 tokens",
    sharding: "JSON Lines to shards",
    analysis: "Analyses",
}
LEGEND = f"""
Rates are MB/s; the ratio is Tokenry's over that of the fastest peer that counts.
~ ran only on the first part of the input, being far behind. - is not made for this tokenizer.
(n%) is the share of checked outputs that were wrong; over {MOST_WRONG:.0%}, a rate does not count.
"""


def parse():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__.split(":")[0])
    add = parser.add_argument
    add("--only", nargs="+", default=[], metavar="WORD", help="rows with these words, or: core")
    add("--libraries", nargs="+", default=list(LIBRARIES), choices=LIBRARIES, metavar="NAME")
    add("--data", type=Path, default=corpora.DATA, help="the folder that holds corpora/")
    add("--megabytes", type=float, help="the most text in a cell, in place of each job's own")
    add("--runs", type=int, default=3, help="how many runs a median is taken over")
    add("--chart", type=Path, metavar="SVG", help="draw the first table of rates there")
    return parser.parse_args()


def all_cells():
    for module in pkgutil.iter_modules(jobs.__path__):
        yield from import_module(f"{jobs.__name__}.{module.name}").CELLS


def group_of(cell):
    """The headline is the geometric mean of the core cells alone."""
    return "core" if cell.job in ("bulk", "short", "decode") else "extra"


def describe(result):
    if result is None:
        return "-"
    if result.error:
        return "fails"
    wrong = f" ({100 * result.wrong:.3g}%)" if result.wrong else ""
    return f"{'~' if result.trial else ''}{result.rate:.1f}{wrong}"


def ratio_of(results):
    peer = fastest_peer(results)
    if peer and OURS in results and results[OURS].counts:
        return results[OURS].rate / results[peer].rate
    return None


def print_speed(cells, options):
    """Return whether Tokenry ran everywhere and was never wrong."""
    widths = print_heading("Cell", ["ratio", *options.libraries])
    ratios, drawn, errors, right = [], {}, {}, True
    for cell in cells:
        results = measure(cell, options.libraries, options.runs, options.megabytes, options.data)
        if ratio := ratio_of(results):
            ratios.append(ratio)
            drawn[cell] = results
        rates = [describe(results.get(name)) for name in options.libraries]
        print_row(str(cell), [f"{ratio:.2f}" if ratio else "-", *rates], widths)
        errors |= {(name, cell.tokenizer): r.error for name, r in results.items() if r.error}
        if ours := results.get(OURS):
            right &= not (ours.error or ours.wrong)
    if ratios:
        mean = geometric_mean(ratios)
        print(f"\nGeometric mean of {len(ratios)} ratios: {mean:.2f}. Lowest: {min(ratios):.2f}.")
    if options.chart and drawn:
        chart.draw(drawn, options.chart)
        options.chart = None
    print(LEGEND)
    for (name, tokenizer), error in errors.items():
        print(f"- {name} fails on {tokenizer}: {error[:120]}")
    return right


def print_start_up(tokenizers, options):
    print()
    widths = print_heading("Import, load and first call", ["seconds", "MB held", "MB at peak"])
    for tokenizer in tokenizers:
        for name in options.libraries:
            if not LIBRARIES[name].reads(files_of(tokenizer)):
                continue
            try:
                seconds, held, peak = start_up(tokenizer, name, options.runs)
                columns = [f"{seconds:.3f}", f"{held:.0f}", f"{peak:.0f}"]
            except RunError:
                columns = ["fails", "-", "-"]
            print_row(f"load {tokenizer} {name}", columns, widths)


def print_table(table, rows, options):
    """Return whether Tokenry ran everywhere."""
    print()
    widths = print_heading(TABLES[table], table.COLUMNS)
    failures = []
    for row in rows:
        results = table.measure(*row, options)
        for name in results:
            print_row(" ".join(filter(None, [*row, name])), table.describe(name, results), widths)
        failures += [(name, r) for name, r in results.items() if isinstance(r, str)]
    for name, error in failures:
        print(f"- {name} fails: {error[:120]}")
    return OURS not in dict(failures)


def main():
    options = parse()
    words = set(options.only)
    cells = [cell for cell in all_cells() if words <= {*str(cell).split(), group_of(cell)}]
    tokenizers = [name for name in START_UP if words <= {"load", name}]
    if not cells and not tokenizers and not any(table.rows(words) for table in TABLES):
        sys.exit(f"No row has all of these words: {' '.join(options.only)}")
    right = True
    for group in "core", "extra":
        if chosen := [cell for cell in cells if group_of(cell) == group]:
            right &= print_speed(chosen, options)
    if tokenizers:
        print_start_up(tokenizers, options)
    for table in TABLES:
        if rows := table.rows(words):
            right &= print_table(table, rows, options)
    if not right:
        sys.exit("Tokenry failed or gave a wrong result.")


if __name__ == "__main__":
    try:
        main()
    except UnavailableError as error:
        sys.exit(str(error))
