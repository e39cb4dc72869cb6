"""The plain pipeline, which defines the ids: its steps, one after another."""

from collections.abc import Iterable

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, push
from cython.cimports.tokenry.engine.native import isize
from cython.cimports.tokenry.engine.steps.base import Step
from cython.cimports.tokenry.engine.work import Pieces, Work, pulse

from tokenry.errors import EncodeError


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

    def run(self, work: Work) -> cython.int:
        if work.aligned or (self.needs_origin and work.has_first):
            work.track()
        longest: isize = 1000 * work.chars.length + 100_000
        index: isize
        for index in range(self.pointers.length):
            cython.cast(Step, cython.cast(cython.pp_void, self.pointers.data)[index]).run(work)
            pulse(work, work.chars.length // 8)
            if work.chars.length > longest:
                with cython.gil:
                    raise EncodeError("the normalizers make the text over a thousand times longer")
        return 0

    def pieces(self, texts: Iterable[str], gate: bytes = b"") -> list[str]:
        """The pieces that the steps make of non-empty texts. Added tokens need the call's gate."""
        work: Work = Work()
        work.gate = gate
        for text in texts:
            pulse(work, len(text))
            work.add_bytes(text.encode(errors="surrogateescape"), True)
        self.run(work)
        pieces: Pieces = cython.cast(Pieces, work.pieces.data)
        return [work.text(pieces[at].start, pieces[at].end) for at in range(work.pieces.length)]
