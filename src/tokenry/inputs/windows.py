"""Truncation: which ids of a sample's texts go into each row."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.types import isize

from tokenry.errors import ArgumentError
from tokenry.inputs.keywords import Truncation
from tokenry.spec.template import Fixed, Layout, Text

MAX_WINDOWS = 1 << 24  # of one sample; those of two long texts multiply

# A text's place among the ids, how many of them a window holds, and how many windows it takes.
Span = cython.struct(start=isize, length=isize, size=isize, windows=isize)


@cython.final
@cython.cclass
class Windows:
    """`numbers` has five for each row: its sample, and a start and a length for each text.

    `bounds` divides the ids into the first text of every sample and then, if they are `paired`,
    the second. Rows come in the order of `tokenizers`.
    """

    numbers = cython.declare(Buffer, visibility="readonly")
    truncation: Truncation
    space: isize  # in a row, beside the template's tokens
    stride: isize
    paired: cython.bint
    from_end: cython.bint
    overflows: cython.bint

    def __init__(
        self, bounds: memoryview, paired: bool, layout: Layout, truncation: Truncation | None
    ) -> None:
        self.numbers, self.space, self.paired = Buffer(8), 1 << 62, paired
        if truncation is not None:
            self.truncation, self.space = truncation, _space(truncation, layout)
            self.stride, self.from_end = truncation.stride, truncation.side == "left"
            self.overflows = truncation.overflow
        order = [slot.sequence for slot in layout if isinstance(slot, Text)]
        outer: cython.int = order[0] if order else 0
        ends = cython.cast(cython.p_longlong, PyMemoryView_GET_BUFFER(bounds).buf)
        samples: isize = (len(bounds) - 1) // (1 + paired)
        spans = cython.declare(Span[2])
        sample: isize
        text: isize
        for sample in range(samples):
            spans[1] = Span(0, 0, 0, 1)
            for text in range(2 if paired else 1):
                start: isize = ends[text * samples + sample]
                length: isize = ends[text * samples + sample + 1] - start
                spans[text] = Span(start, length, length, 1)
            if spans[0].length + spans[1].length > self.space:
                self.share(sample, spans)
                if self.overflows:
                    self.count(sample, spans)
            self.add_all(sample, spans, outer)

    @cython.cfunc
    def share(self, sample: isize, spans: cython.pointer[Span]) -> cython.int:
        """Divide the space between two texts that are too long for it."""
        strategy = self.truncation.strategy
        cut: cython.int
        if strategy == "longest_first":
            cut = spans[1].length >= spans[0].length
            spans[1 - cut].size = min(spans[1 - cut].length, self.space // 2)
        else:
            cut = strategy == "only_second"
            if cut and not self.paired:
                raise ArgumentError(
                    f"sample {sample} is too long, and has no second text for "
                    "truncation='only_second' to cut; pass pairs or truncation=True"
                )
            if spans[1 - cut].length >= self.space > 0:
                raise ArgumentError(
                    f"sample {sample}: truncation={strategy!r} keeps the other text whole, and its "
                    f"{spans[1 - cut].length} tokens fill max_length={self.truncation.max_length}; "
                    "raise max_length or pass truncation='longest_first'"
                )
            spans[1 - cut].size = min(spans[1 - cut].length, self.space)
        spans[cut].size = self.space - spans[1 - cut].size
        return 0

    @cython.cfunc
    def count(self, sample: isize, spans: cython.pointer[Span]) -> cython.int:
        text: cython.int
        for text in range(2):
            span = spans[text]
            step: isize = span.size - self.stride
            if span.size < span.length:
                if step <= 0:
                    raise ArgumentError(
                        f"sample {sample}: stride={self.stride} must be less than the {span.size} "
                        f"tokens that max_length={self.truncation.max_length} leaves for a window "
                        f"of its {('first', 'second')[text]} text"
                    )
                spans[text].windows += (span.length - span.size + step - 1) // step
        if spans[0].windows > MAX_WINDOWS // spans[1].windows:
            raise ArgumentError(
                f"sample {sample} makes more windows than the limit of {MAX_WINDOWS}; "
                "raise max_length, lower stride, or cut only one text of a pair"
            )
        return 0

    @cython.cfunc
    def add_all(self, sample: isize, spans: cython.pointer[Span], outer: cython.int) -> cython.int:
        """Every pair of windows. Those with the `outer` text's first come first and last."""
        window = cython.declare(isize[2])
        window[0] = window[1] = 0
        self.add(sample, spans, window)
        turn: isize
        inner: isize
        for turn in range(1, spans[outer].windows + 1):
            window[outer] = turn % spans[outer].windows
            for inner in range(window[outer] == 0, spans[1 - outer].windows):
                window[1 - outer] = inner
                self.add(sample, spans, window)
        return 0

    @cython.cfunc
    def add(
        self, sample: isize, spans: cython.pointer[Span], window: cython.pointer[isize]
    ) -> cython.int:
        row: cython.p_longlong = cython.cast(cython.p_longlong, room(self.numbers, 5))
        self.numbers.length += 5
        row[0] = sample
        text: cython.int
        for text in range(2):
            span = spans[text]
            skipped: isize = window[text] * (span.size - self.stride)
            length: isize = min(span.size, span.length - skipped)
            before: isize = span.length - skipped - length if self.from_end else skipped
            row[1 + 2 * text], row[2 + 2 * text] = span.start + before, length
        PyErr_CheckSignals()
        return 0


def _space(truncation: Truncation, layout: Layout) -> int:
    fixed = len([slot for slot in layout if isinstance(slot, Fixed)])
    space = truncation.max_length - fixed
    if space < 0:
        raise ArgumentError(
            f"max_length={truncation.max_length} is less than the template's {fixed} special tokens"
        )
    if truncation.stride and truncation.stride >= space:
        raise ArgumentError(
            f"stride={truncation.stride} must be less than the window of {space} tokens that "
            f"max_length={truncation.max_length} leaves beside {fixed} special tokens"
        )
    return space
