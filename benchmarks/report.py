"""Show the results: as rows of a Markdown table, as a summary, and as JSON."""

import json
import platform
from dataclasses import asdict
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.measure import Contest, Result

COLUMNS = ["Cell", "Ratio", "By round", "Tokenry", "ms", "Peak MB", "Peers"]
LEAST_MEGABYTES = 0.01  # below this, a rate would say nothing, so the time is shown
JSON_VERSION = 1


def describe(result: Result, megabytes: float) -> str:
    """Return a library's rate or time, and what else is to be said of it."""
    if result.error or result.stopped:
        return "fails" if result.error else "stopped"
    parts = [f"{1000 * result.median:,.2f} ms"]
    if megabytes >= LEAST_MEGABYTES:
        rate = megabytes / result.median
        parts = [f"{rate:.3g} MB/s" if rate < 100 else f"{rate:,.0f} MB/s"]
    parts += [f"({value:.4g} {unit})" for unit, value in result.notes.items()]
    return " ".join(parts) + (f" ({result.wrong:.1%} wrong)" if result.wrong else "")


def row(contest: Contest) -> list[str]:
    """Return a cell's columns. Peers are in order of speed, with those that did not end last."""
    ratio, by_round = "-", "-"
    if contest.ratio:
        pairs = zip(contest.fastest_peer.seconds, contest.ours.seconds, strict=False)
        ratios = [theirs / ours for theirs, ours in pairs]
        ratio, by_round = f"{contest.ratio:.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}"
    peers = sorted(contest.peers, key=lambda peer: peer.median if peer.seconds else float("inf"))
    return [
        contest.label,
        ratio,
        by_round,
        describe(contest.ours, contest.megabytes),
        f"{1000 * contest.ours.median:,.1f}" if contest.ours.seconds else "-",
        f"{contest.ours.peak_megabytes:.0f}" if contest.ours.peak_megabytes else "-",
        ", ".join(f"{peer.name} {describe(peer, contest.megabytes)}" for peer in peers),
    ]


def print_summary(contests: list[Contest]) -> None:
    """Print the spread of the ratios, and why each failure happened."""
    print()
    if ratios := [contest.ratio for contest in contests if contest.ratio]:
        print(
            f"Ratios: lowest {min(ratios):.2f}, median {median(ratios):.2f}, "
            f"highest {max(ratios):.2f}; geometric mean of {len(ratios)}: "
            f"{geometric_mean(ratios):.2f}."
        )
    results = (result for contest in contests for result in [contest.ours, *contest.peers])
    for name, error in dict.fromkeys((r.name, r.error[:160]) for r in results if r.error):
        print(f"- {name} fails: {error}")


def save(contests: list[Contest], data: Path, path: Path) -> None:
    """Write every run's figures as JSON."""
    cells = [asdict(contest) | {"ratio": contest.ratio} for contest in contests]
    machine = {"python": platform.python_version(), "platform": platform.platform()}
    content = {"version": JSON_VERSION, **machine, "data": data, "cells": cells}
    path.write_text(json.dumps(content, indent=1, default=str) + "\n")
