"""What Unicode normalization does after decomposing: ordering marks, and composing."""

from collections.abc import Mapping

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.engine.pipeline.steps.base import Rewriter, code_points
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Spans, Workspace, put
from cython.cimports.tokenry.native.buffer import Buffer, byte_at, sparse_table
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import isize, u8, u32, u32p


@cython.cclass
class Canonical(Rewriter):
    """The base of the steps that need to know which characters are marks."""

    classes: Buffer  # each character's canonical combining class; a mark's is not 0

    def __init__(self, classes: Mapping[int, int]) -> None:
        self.classes = _table(classes)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Reorder(Canonical):
    """Sorts each run of marks by class, keeping the order of equals."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def touches(self, work: Workspace) -> cython.bint:
        chars: u32p = cython.cast(u32p, work.chars.data)
        at: isize
        for at in range(1, work.chars.length):
            if 0 < byte_at(self.classes, chars[at]) < byte_at(self.classes, chars[at - 1]):
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        start: isize = piece.start
        at: isize
        while start < piece.end:
            end: isize = start + 1
            while (
                byte_at(self.classes, chars[start])
                and end < piece.end
                and byte_at(self.classes, chars[end])
            ):
                end += 1
            # One pass for each class in the run: linear, since classes are few.
            wanted: u32 = 0
            place: isize = start  # spans stay in place, and so in order
            while wanted < 256:
                following: u32 = 256
                for at in range(start, end):
                    if byte_at(self.classes, chars[at]) == wanted:
                        put(work, chars[at], place)
                        place += 1
                    elif byte_at(self.classes, chars[at]) > wanted:
                        following = min(following, byte_at(self.classes, chars[at]))
                wanted = following
            start = end
        return 0


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Compose(Canonical):
    """Joins a starter with each later character that is not blocked from it."""

    pairs: Trie
    composites: Buffer
    seconds: Buffer  # by character: whether it is the second of a pair

    def __init__(self, classes: Mapping[int, int], compositions: Mapping[str, str]) -> None:
        super().__init__(classes)
        self.pairs = Trie(list(compositions))
        self.composites = code_points("".join(compositions.values()))
        self.seconds = _table({ord(pair[1]): True for pair in compositions})

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        starter: isize = -1  # its place in the output
        blocker: cython.int = -1  # the class of the last character written after it
        at: isize
        for at in range(piece.start, piece.end):
            own: u8 = byte_at(self.classes, chars[at])
            if byte_at(self.seconds, chars[at]) and starter >= 0 and blocker < own:  # noqa: SIM102
                if self.absorb(work, starter, at):
                    continue
            if not own:
                starter = work.next_chars.length
            blocker = own if own else -1
            put(work, chars[at], at)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def absorb(self, work: Workspace, starter: isize, at: isize) -> cython.bint:
        written: u32p = cython.cast(u32p, work.next_chars.data) + starter
        cursor: Cursor = self.pairs.root
        if not descend(self.pairs, cython.address(cursor), written[0]):
            return False
        if not descend(self.pairs, cython.address(cursor), cython.cast(u32p, work.chars.data)[at]):
            return False
        written[0] = cython.cast(u32p, self.composites.data)[cursor.value]
        if work.tracks:
            # Spans stay in order: the starter takes the next one, and the marks that it has
            # passed over each move on to the one after their own.
            passed: isize = work.next_spans.length - starter - 1
            sources: Spans = cython.cast(Spans, work.spans.data)
            span: Spans = cython.cast(Spans, work.next_spans.data) + starter
            span.end = max(span.end, sources[at - passed].end)
            memcpy(span + 1, sources + at - passed + 1, passed * cython.sizeof(span[0]))
        return True


def _table(values: Mapping[int, int]) -> Buffer:
    table = bytearray(max(values) + 1)
    for c, value in values.items():
        table[c] = value
    return sparse_table(bytes(table))
