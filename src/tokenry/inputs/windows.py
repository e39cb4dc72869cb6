"""Truncation: decides which ids of a sample's texts go into each row.

A text that is too long gives its first window or, if the call asks for what overflows, all of them.
With room for 4 ids and a stride of 1, the ids 0 to 8 give the windows 0-3, 3-6 and 6-8. If both
texts of a pair are divided, each window of one is paired with each window of the other.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.tokenry.inputs.windows import Extent, Window
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.types import isize

from tokenry.errors import ArgumentError, Option
from tokenry.inputs.keywords import Truncation
from tokenry.spec.template import Fixed, Layout, Text

MAX_WINDOWS = 1 << 24  # of one sample; those of two long texts multiply


@cython.final
@cython.cclass
class Windows:
    """`windows` holds a Window for each row, in the order that `tokenizers` gives them.

    `bounds` divides the ids into the first text of every sample and then, if they are `paired`, the
    second text of every sample.
    """

    windows = cython.declare(Buffer, visibility="readonly")
    truncation: Truncation
    space: isize  # in a row, beside the template's tokens
    stride: isize
    paired: cython.bint
    from_end: cython.bint
    overflows: cython.bint

    def __init__(
        self, bounds: memoryview, paired: bool, layout: Layout, truncation: Truncation | None
    ) -> None:
        self.windows, self.paired = Buffer(cython.sizeof(Window)), paired
        self.space = 1 << 62  # no limit
        if truncation is not None:
            self.truncation, self.space = truncation, _space(truncation, layout)
            self.stride, self.from_end = truncation.stride, truncation.side == "left"
            self.overflows = truncation.overflow
        order = [slot.sequence for slot in layout if isinstance(slot, Text)]
        outer: cython.int = order[0] if order else 0  # the text that the template puts first
        ends = cython.cast(cython.p_longlong, PyMemoryView_GET_BUFFER(bounds).buf)
        samples: isize = (len(bounds) - 1) // (1 + paired)
        extents = cython.declare(Extent[2])
        sample: isize
        text: isize
        for sample in range(samples):
            extents[1] = Extent(0, 0, 0, 1)
            for text in range(2 if paired else 1):
                start: isize = ends[text * samples + sample]
                length: isize = ends[text * samples + sample + 1] - start
                extents[text] = Extent(start, length, length, 1)
            if extents[0].length + extents[1].length > self.space:
                self.share(sample, extents)
                if self.overflows:
                    self.count(sample, extents)
            self.add_all(sample, extents, outer)

    def samples(self) -> list[int]:
        """The number of the sample that each row comes from."""
        windows = cython.cast(cython.pointer[Window], self.windows.data)
        return [window.sample for window in windows[: self.windows.length]]

    @cython.cfunc
    def share(self, sample: isize, extents: cython.pointer[Extent]) -> cython.int:
        """Set each text's `size`, for a sample that is too long for one row."""
        strategy = self.truncation.strategy
        cut: cython.int  # the text that gets only the space which the other leaves
        if strategy == "longest_first":
            cut = extents[1].length >= extents[0].length
            extents[1 - cut].size = min(extents[1 - cut].length, self.space // 2)
        else:
            cut = strategy == "only_second"
            if cut and not self.paired:
                raise ArgumentError(
                    f"sample {sample} is too long, and has no second text for ",
                    Option("truncation", "only_second"),
                    " to cut; pass pairs or ",
                    Option("truncation", True),
                )
            if extents[1 - cut].length >= self.space > 0:
                raise ArgumentError(
                    Option("truncation", strategy),
                    f" keeps the other text whole, and its {extents[1 - cut].length} tokens fill ",
                    Option("max_length", self.truncation.max_length),
                    "; raise that length or pass ",
                    Option("truncation", "longest_first"),
                ).within(f"sample {sample}")
            extents[1 - cut].size = min(extents[1 - cut].length, self.space)
        extents[cut].size = self.space - extents[1 - cut].size
        return 0

    @cython.cfunc
    def count(self, sample: isize, extents: cython.pointer[Extent]) -> cython.int:
        """Set each text's number of `windows`."""
        text: cython.int
        for text in range(2):
            extent = extents[text]
            step: isize = extent.size - self.stride
            if extent.size < extent.length:
                if step <= 0:
                    raise ArgumentError(
                        Option("stride", self.stride),
                        f" must be less than the {extent.size} tokens that ",
                        Option("max_length", self.truncation.max_length),
                        f" leaves for a window of its {('first', 'second')[text]} text",
                    ).within(f"sample {sample}")
                extents[text].windows += (extent.length - extent.size + step - 1) // step
        if extents[0].windows > MAX_WINDOWS // extents[1].windows:
            raise ArgumentError(
                f"sample {sample} makes more windows than the limit of {MAX_WINDOWS}; raise ",
                Option("max_length"),
                ", lower ",
                Option("stride"),
                ", or cut only one text of a pair",
            )
        return 0

    @cython.cfunc
    def add_all(
        self, sample: isize, extents: cython.pointer[Extent], outer: cython.int
    ) -> cython.int:
        """Add a row for every pair of windows.

        As in `tokenizers`, two windows of each text come in this order, with the `outer` text's
        number first: (0, 0), (1, 0), (1, 1), (0, 1).
        """
        numbers = cython.declare(isize[2])
        numbers[0] = numbers[1] = 0
        self.add(sample, extents, numbers)
        turn: isize
        inner: isize
        for turn in range(1, extents[outer].windows + 1):
            numbers[outer] = turn % extents[outer].windows
            for inner in range(numbers[outer] == 0, extents[1 - outer].windows):
                numbers[1 - outer] = inner
                self.add(sample, extents, numbers)
        return 0

    @cython.cfunc
    def add(
        self, sample: isize, extents: cython.pointer[Extent], numbers: cython.pointer[isize]
    ) -> cython.int:
        """Add the row that has window `numbers[0]` of one text and `numbers[1]` of the other."""
        window = cython.cast(cython.pointer[Window], push(self.windows))
        window.sample = sample
        text: cython.int
        for text in range(2):
            extent = extents[text]
            skipped: isize = numbers[text] * (extent.size - self.stride)
            length: isize = min(extent.size, extent.length - skipped)
            before: isize = extent.length - skipped - length if self.from_end else skipped
            window.starts[text], window.lengths[text] = extent.start + before, length
        PyErr_CheckSignals()
        return 0


def _space(truncation: Truncation, layout: Layout) -> int:
    """How many ids of the texts fit in a row, beside the template's tokens."""
    fixed = len([slot for slot in layout if isinstance(slot, Fixed)])
    space = truncation.max_length - fixed
    if space < 0:
        raise ArgumentError(
            Option("max_length", truncation.max_length),
            f" is less than the template's {fixed} special tokens",
        )
    if truncation.stride and truncation.stride >= space:
        raise ArgumentError(
            Option("stride", truncation.stride),
            f" must be less than the window of {space} tokens that ",
            Option("max_length", truncation.max_length),
            f" leaves beside {fixed} special tokens",
        )
    return space
