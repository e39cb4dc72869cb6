"""Run the libraries on one cell in turns, check what they return, and find the ratio."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.case import Case, RunError, StoppedError
from benchmarks.checks import spoiled
from benchmarks.libraries import UnsupportedError

MOST_WRONG = 0.02  # a peer with a greater share of wrong outputs is not counted
# Slow peers would take most of the time. So one is stopped when it has had both of these,
STOP_SECONDS, STOP_FACTOR = 1, 2  # the factor being over the fastest peer's time,
# and only those within this factor of the fastest go on to the next round.
CONTENDING_FACTOR = 1.4


@dataclass
class Result:
    """One library's runs on a cell."""

    name: str
    library: str
    tree: Path | None = None  # the source tree that Tokenry is imported from
    seconds: list[float] = field(default_factory=list)
    peak_megabytes: float = 0
    wrong: float = 0  # the share of checked outputs, in the worst run
    notes: dict[str, float] = field(default_factory=dict)
    stopped: bool = False
    error: str = ""

    @property
    def median(self) -> float:
        return median(self.seconds)

    @property
    def counts(self) -> bool:
        return bool(self.seconds) and not self.error and self.wrong <= MOST_WRONG


@dataclass
class Contest:
    """The results on one cell."""

    label: str
    megabytes: float
    ours: Result
    peers: list[Result]

    @property
    def is_right(self) -> bool:
        """Whether Tokenry ran, and no output of it was wrong."""
        return self.ours.counts and not self.ours.wrong

    @property
    def fastest_peer(self) -> Result | None:
        counted = (peer for peer in self.peers if peer.counts)
        return min(counted, key=lambda peer: peer.median, default=None)

    @property
    def ratio(self) -> float | None:
        """Tokenry's rate over that of the fastest peer that counts."""
        peer = self.fastest_peer
        return peer.median / self.ours.median if peer and self.is_right else None


def share_wrong(case: Case, output: Any) -> float:
    """Return the share of the output that fails the job's check. No output at all is wrong."""
    try:
        verdicts = case.cell.job.check(case, output)
    except (LookupError, OverflowError):  # the reference cannot read it, as with an unknown id
        return 1
    return 1 - sum(verdicts) / len(verdicts) if verdicts else 1


def add_run(contest: Contest, result: Result, case: Case, limit: float) -> None:
    """Run one library once more, and record what came of it."""
    try:
        run, output = case.run(result.library, limit, result.tree)
        result.wrong = max(result.wrong, share_wrong(case, output))
    except UnsupportedError:
        contest.peers.remove(result)
    except StoppedError:
        result.stopped = True
    except RunError as error:
        result.error = str(error)
    else:
        if result is contest.ours and not result.seconds and not share_wrong(case, spoiled(output)):
            result.error = "the job's check also passes an output that was spoiled on purpose"
        result.seconds.append(run.seconds)
        result.peak_megabytes = max(result.peak_megabytes, run.peak_megabytes)
        result.notes = run.notes


def measure(case: Case, ours: Result, peers: list[Result], runs: int, patient: bool) -> Contest:
    """Fill in the results. Unless `patient`, peers that are far behind are stopped or dropped."""
    megabytes = sum(len(text.encode()) for text in case.texts) / 1e6
    contest, running = Contest(str(case.cell), megabytes, ours, peers), [ours, *peers]
    for _ in range(runs):
        for result in running:
            leader = contest.fastest_peer
            may_stop = leader and not patient and result is not ours and not result.seconds
            limit = max(STOP_SECONDS, STOP_FACTOR * leader.median) if may_stop else 0
            add_run(contest, result, case, limit)
        # The order is turned round, so that a machine that slows down favours nobody.
        running = [result for result in reversed(running) if result.counts]
        if (leader := contest.fastest_peer) and not patient:
            most = CONTENDING_FACTOR * leader.median
            running = [result for result in running if result is ours or result.median <= most]
    return contest
