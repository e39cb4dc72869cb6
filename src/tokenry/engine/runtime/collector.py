"""Puts the outputs of a batch's jobs into its result in order, while threads share the copying."""

from threading import Lock

import cython
from cython.cimports.tokenry.engine.runtime.results import Result
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.types import isize

Output = tuple[Buffer, Buffer]  # a job's values, and where its documents end among them


@cython.final
@cython.cclass
class Collector:
    """An output's place is known once all earlier jobs are done, and whoever finds that copies it.

    So the copying is spread over the threads, and is mostly of what is still in their own cache.
    The result's memory moves when it grows, so growing waits until no thread is copying.
    """

    result: Result
    lock: object
    waiting: dict[int, Output]
    spare: list[Output]
    next: isize  # the first job whose output has no place yet
    copying: isize  # threads

    def __init__(self, result: Result) -> None:
        self.result, self.lock, self.waiting, self.spare = result, Lock(), {}, []

    def add(self, number: int, output: Output) -> Output:
        """Take a job's output, and give empty buffers in exchange."""
        with self.lock:  # type: ignore[attr-defined]
            self.waiting[number] = output
        while self._copy_next():
            pass
        with self.lock:  # type: ignore[attr-defined]
            return self.spare.pop() if self.spare else (Buffer(4), Buffer(8))

    @cython.cfunc
    def _copy_next(self) -> cython.bint:
        """False if the next output is not there yet, or is left to a thread that is copying."""
        values: Buffer
        ends: Buffer
        with self.lock:  # type: ignore[attr-defined]
            if self.next not in self.waiting:
                return False
            values, ends = self.waiting[self.next]
            if self.copying and not self.result.can_share(values):
                return False
            place: isize = self.result.make_room(values, ends)
            del self.waiting[self.next]
            self.next, self.copying = self.next + 1, self.copying + 1
        with cython.nogil:
            self.result.fill(place, values, ends)
        values.length = ends.length = 0
        with self.lock:  # type: ignore[attr-defined]
            self.copying -= 1
            self.spare.append((values, ends))
        return True
