"""The state that the plain pipeline works on: a batch of snippets, as pieces of one text.

`chars` holds the code points of all the snippets, and a piece is a range of them. For offsets,
`spans` says where in its snippet each character comes from. A step reads those three and writes
their `next_` twins. The model writes `output`: 32-bit values, one for each id or, if the workspace
is `aligned`, three for each Record.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.engine.pipeline.workspace import (
    Piece,
    Pieces,
    Record,
    Snippet,
    Span,
    Spans,
    add_snippet,
)
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.byte_merging import ByteMerger
from cython.cimports.tokenry.native.heap import HeapItem
from cython.cimports.tokenry.native.interrupts import Interrupts
from cython.cimports.tokenry.native.matcher import Search
from cython.cimports.tokenry.native.memory import copy_chunks
from cython.cimports.tokenry.native.merging import Merger, Symbol
from cython.cimports.tokenry.native.types import isize, u32p

# A snippet is encoded whole, which takes up to 70 bytes of memory for each of its own.
LONGEST_SNIPPET = 50_000_000
TOO_LONG = (
    f"the text has over {LONGEST_SNIPPET // 10**6} MB in a row, before or after normalizing, that "
    "this tokenizer must encode in one go; divide it into shorter documents, such as lines"
)
# Characters, or symbols, in a batch: the longest snippet, and room for the others beside it.
LIMIT = LONGEST_SNIPPET + 100_000


@cython.final
@cython.cclass
class Workspace(Interrupts):
    def __init__(self) -> None:
        self.snippets = Buffer(cython.sizeof(Snippet), LIMIT)
        self.chars, self.next_chars = Buffer(4, LIMIT, TOO_LONG), Buffer(4, LIMIT, TOO_LONG)
        self.spans, self.next_spans = Buffer(cython.sizeof(Span)), Buffer(cython.sizeof(Span))
        self.pieces, self.next_pieces = Buffer(cython.sizeof(Piece)), Buffer(cython.sizeof(Piece))
        self.output = Buffer(4, (1 << 31) - 1, TOO_LONG)
        self.search, self.merger = Search(), Merger()
        self.byte_merger = ByteMerger()
        self.merger.symbols = Buffer(cython.sizeof(Symbol), LIMIT, TOO_LONG)
        self.utf8, self.heap = Buffer(1), Buffer(cython.sizeof(HeapItem))
        self.lattice = Buffer(16)  # Unigram and the entropy model each have a struct of this size

    def clear(self) -> cython.void:
        self.snippets.length = self.output.length = 0
        self.chars.length = self.spans.length = self.pieces.length = 0
        self.next_chars.length = self.next_spans.length = self.next_pieces.length = 0
        self.tracks = self.has_first = False

    def add_bytes(self, text: bytes, first: cython.bint) -> cython.int:
        copy: cython.p_void = memcpy(
            room(self.utf8, len(text)), cython.cast(cython.p_char, text), len(text)
        )
        return add_snippet(self, cython.cast(cython.p_uchar, copy), len(text), first, False)

    def track(self) -> cython.int:
        """From here on, keep the span of every character."""
        self.tracks = True
        spans: Spans = cython.cast(Spans, self.spans.fill(self.chars.length, 0))
        at: isize
        index: isize
        for index in range(self.pieces.length):
            piece: Pieces = cython.cast(Pieces, self.pieces.data) + index
            for at in range(piece.end - piece.start):
                spans[piece.start + at] = Span(start=at, end=at + 1, origin=False)
            spans[piece.start].origin = piece.at_start
        return 0

    def keep(self, start: isize, end: isize) -> cython.int:
        """Write these characters as they are."""
        chars: u32p = cython.cast(u32p, self.chars.data)
        copy_chunks(room(self.next_chars, end - start), chars + start, 4 * (end - start))
        self.next_chars.length += end - start
        if self.tracks:
            self.next_spans.append(cython.cast(Spans, self.spans.data) + start, end - start)
        return 0

    def put_all(self, chars: cython.p_const_uint, count: isize, source: isize) -> cython.int:
        """Write characters that all come from the one at `source`."""
        self.next_chars.append(chars, count)
        _: isize
        for _ in range(count if self.tracks else 0):
            self.next_spans.append(cython.cast(Spans, self.spans.data) + source, 1)
        return 0

    def set_span(self, record: cython.pointer[Record], start: isize, end: isize) -> cython.void:
        """Give a token the span that these characters come from."""
        chars: u32p = cython.cast(u32p, self.chars.data)
        spans: Spans = cython.cast(Spans, self.spans.data)
        first: isize = start
        last: isize = end
        if self.trimmed:
            while first < end and chars[first] == self.trimmed:
                first += 1
            if first == start + 1 and self.keeps_prefix and spans[start].origin:
                first = start
            while last > first and chars[last - 1] == self.trimmed:
                last -= 1
        if first == last:
            record.start = record.end = spans[end - 1].end if first == end else spans[start].start
        else:
            record.start = min(spans[first].start, spans[last - 1].start)
            record.end = max(spans[first].end, spans[last - 1].end)

    def text(self, start: isize, end: isize) -> str:
        chars: u32p = cython.cast(u32p, self.chars.data)
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, chars + start, end - start)
