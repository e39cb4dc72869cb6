"""What the random models share: the plain pipeline before them, and the state of a call."""

from collections.abc import Iterable

import cython
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.models.base import Model
from cython.cimports.tokenry.engine.native import isize
from cython.cimports.tokenry.engine.pipeline import Pipeline
from cython.cimports.tokenry.engine.results import listed
from cython.cimports.tokenry.engine.steps.base import Step
from cython.cimports.tokenry.engine.work import TEXT, Pieces, Work, emit

from tokenry.engine.options import Options
from tokenry.spec.models import Vocabulary


@cython.final
@cython.cclass
class Draw:
    """The random numbers and scratch space of one call. Each model says what `rate` means."""

    def __init__(self, seed: int, rate: float, retries: bool = True) -> None:
        self.state, self.rate, self.retries = seed, rate, retries
        self.places, self.choices, self.passed = Buffer(16), Buffer(8), Buffer(8)


@cython.cclass
class RandomModel(Model):
    """`steps` are those that come before the model. Nothing is cut or cached."""

    def __init__(self, spec: Vocabulary, byte_fallback: bool, steps: Iterable[Step]) -> None:
        super().__init__(spec, byte_fallback)
        self.pipeline = Pipeline(steps)

    def sample(self, text: bytes, options: Options, draw: Draw) -> list[int]:
        work: Work = self.split(text, options)
        index: isize
        with cython.nogil:
            self.prepare(work)
            for index in range(work.pieces.length):
                piece: Pieces = cython.cast(Pieces, work.pieces.data) + index
                if piece.token != TEXT:
                    emit(work, piece.token, piece.start, piece.end)
                elif piece.start < piece.end:
                    self.draw(work, piece, draw)
        return self.ids(work)

    def split(self, text: bytes, options: Options) -> Work:
        work: Work = Work()
        gate: bytes = options.gate
        work.gate, work.skip_unknown = gate, options.skip_unknown
        if text:
            work.add_bytes(text, True)
            with cython.nogil:
                self.pipeline.run(work)
        return work

    def draw(self, work: Work, piece: Pieces, draw: Draw) -> cython.int:
        """Output one spelling of a piece."""
        raise NotImplementedError

    def ids(self, work: Work) -> list[int]:
        """Take the output."""
        count: isize = work.output.length
        work.output.length = 0
        return listed(work.output, 0, count)
