"""The plain pipeline, which defines the ids: its steps, one after another."""

from collections.abc import Iterable

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Step
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.pool import Pool
from cython.cimports.tokenry.native.types import isize

from tokenry.errors import EncodeError

# Making a workspace takes longer than normalizing a line, so `pieces` keeps those that stay small.
_IDLE = cython.declare(Pool, Pool())
_MOST_KEPT = cython.declare(cython.const[isize], 4096)  # characters


@cython.final
@cython.cclass
class Pipeline:
    def __init__(self, steps: Iterable[Step]) -> None:
        self.steps = tuple(steps)
        self.pointers = Buffer(cython.sizeof(cython.p_void))  # a tuple needs the GIL
        step: Step
        for step in self.steps:
            cython.cast(cython.pp_void, push(self.pointers))[0] = cython.cast(cython.p_void, step)
        self.needs_origin = any(step.needs_origin for step in self.steps)

    def __reduce__(self) -> tuple[object, ...]:
        return Pipeline, (self.steps,)

    def run(self, work: Workspace) -> cython.int:
        if work.aligned or (self.needs_origin and work.has_first):
            work.track()
        longest: isize = 1000 * work.chars.length + 100_000
        index: isize
        for index in range(self.pointers.length):
            cython.cast(Step, cython.cast(cython.pp_void, self.pointers.data)[index]).run(work)
            check_interrupt(work, work.chars.length // 8)
            if work.chars.length > longest:
                with cython.gil:
                    raise EncodeError("the normalizers make the text over a thousand times longer")
        return 0

    def pieces(self, texts: Iterable[str], permissions: bytes = b"") -> list[str]:
        """The pieces that the steps make of non-empty texts. Added tokens need `permissions`."""
        work: Workspace = _IDLE.take() or Workspace()
        work.clear()
        work.permissions = permissions
        for text in texts:
            check_interrupt(work, len(text))
            work.add_bytes(text.encode(errors="surrogateescape"), True)
        is_small: cython.bint = work.chars.length <= _MOST_KEPT
        self.run(work)
        pieces: Pieces = cython.cast(Pieces, work.pieces.data)
        found = [work.text(pieces[at].start, pieces[at].end) for at in range(work.pieces.length)]
        if is_small:
            _IDLE.put(work)
        return found
