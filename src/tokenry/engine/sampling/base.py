"""What the random models share: the plain pipeline before them, and the state of a call."""

from collections.abc import Iterable

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import Model
from cython.cimports.tokenry.engine.pipeline.runner import Pipeline
from cython.cimports.tokenry.engine.pipeline.steps.base import Step
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, emit
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.lists import listed
from cython.cimports.tokenry.native.merging import Merger
from cython.cimports.tokenry.native.types import isize

from tokenry.engine.runtime.options import CallOptions
from tokenry.spec.models import Vocabulary


@cython.final
@cython.cclass
class Draw:
    """The random numbers and scratch space of one call. Each model says what `rate` means."""

    def __init__(self, seed: int, rate: float, retries: bool = True) -> None:
        self.state, self.rate, self.retries = seed, rate, retries
        self.places, self.choices, self.passed = Buffer(16), Buffer(8), Buffer(8)
        self.merger = Merger()


@cython.cclass
class RandomModel(Model):
    """`steps` are those that come before the model. Nothing is cut or cached."""

    def __init__(self, spec: Vocabulary, byte_fallback: bool, steps: Iterable[Step]) -> None:
        super().__init__(spec, byte_fallback)
        self.pipeline = Pipeline(steps)

    def sample(self, text: bytes, options: CallOptions, draw: Draw) -> list[int]:
        work: Workspace = self.split(text, options)
        index: isize
        with cython.nogil:
            self.prepare(work)
            for index in range(work.pieces.length):
                piece: Pieces = cython.cast(Pieces, work.pieces.data) + index
                if piece.token >= 0:
                    emit(work, piece.token, piece.start, piece.end)
                elif piece.start < piece.end:
                    self.draw(work, piece, draw)
        return self.ids(work)

    def split(self, text: bytes, options: CallOptions) -> Workspace:
        work: Workspace = Workspace()
        permissions: bytes = options.permissions
        work.permissions, work.skip_unknown = permissions, options.skip_unknown
        if text:
            work.add_bytes(text, True)
            with cython.nogil:
                self.pipeline.run(work)
        return work

    def draw(self, work: Workspace, piece: Pieces, draw: Draw) -> cython.int:
        """Output one spelling of a piece."""
        raise NotImplementedError

    def ids(self, work: Workspace) -> list[int]:
        """Take the output."""
        count: isize = work.output.length
        work.output.length = 0
        return listed(work.output, 0, count)
