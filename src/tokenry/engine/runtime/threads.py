"""Sharing a batch's jobs among threads."""

from collections import deque
from collections.abc import Callable
from threading import Thread


def share(run: Callable[[int], object], jobs: int, threads: int, stopped: list[bool]) -> None:
    """Call `run` with each number below `jobs`, and raise the error of the first that fails.

    The caller's thread is one of the `threads`. With an executor it would be one more, and take a
    core from a job each time that it woke. If it is interrupted, it appends to `stopped`.
    """
    waiting = deque(range(jobs))
    errors: dict[int, Exception] = {}

    def work() -> None:
        while not errors:
            try:
                number = waiting.popleft()
            except IndexError:
                return
            try:
                run(number)
            except Exception as error:
                errors[number] = error

    others = [Thread(target=work) for _ in range(min(threads, jobs) - 1)]
    try:
        for thread in others:
            thread.start()
        work()
        for thread in others:
            thread.join()
    finally:
        waiting.clear()
        stopped.append(True)
        for thread in filter(Thread.is_alive, others):
            thread.join()
    if errors:
        raise errors[min(errors)]
