"""Sharing a batch's jobs among threads."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from threading import Thread
from typing import TypeVar

Job = TypeVar("Job")
Output = TypeVar("Output")


def share(
    run: Callable[[Job], Output], jobs: Sequence[Job], threads: int, stopped: list[bool]
) -> Generator[Output, None, None]:
    """`map(run, jobs)`. On leaving, it fills `stopped` and waits for the jobs that still run.

    The caller's thread is one of the `threads`. With an executor it would be one more, and take a
    core from a job each time that it woke.
    """
    waiting = deque(enumerate(jobs))
    done: dict[int, Output | Exception] = {}

    def run_next() -> bool:
        try:
            number, job = waiting.popleft()
        except IndexError:
            return False
        try:
            done[number] = run(job)
        except Exception as error:
            done[number] = error
        return True

    others = [Thread(target=all, args=[iter(run_next, False)]) for _ in jobs[1:threads]]
    try:
        for thread in others:
            thread.start()
        for number in range(len(jobs)):
            while number not in done and run_next():
                pass
            for thread in others if number not in done else ():
                thread.join()
            if isinstance(output := done.pop(number), Exception):
                raise output
            yield output
    finally:
        waiting.clear()
        stopped.append(True)
        for thread in filter(Thread.is_alive, others):
            thread.join()
