"""What Unicode normalization does after decomposing: ordering marks, and composing."""

from collections import defaultdict
from collections.abc import Mapping

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.engine.pipeline.steps.base import Rewriter, code_points
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Spans, Workspace, put
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import isize, u8, u32, u32p

from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import ANY, table_of
from tokenry.unicode.sets import CODE_POINTS


@cython.cclass
class Canonical(Rewriter):
    table: bytes
    classes: cython.p_const_uchar  # the canonical combining class; a mark's is not 0
    marks: list[str]

    def __init__(self, classes: Mapping[int, int]) -> None:
        table = bytearray(CODE_POINTS)
        for c, value in classes.items():
            table[c] = value
        self.table = bytes(table)
        self.classes = self.table
        self.marks = [chr(c) for c in classes]


@cython.final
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
            if 0 < self.classes[chars[at]] < self.classes[chars[at - 1]]:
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
            while self.classes[chars[start]] and end < piece.end and self.classes[chars[end]]:
                end += 1
            # One pass for each class in the run: linear, since classes are few.
            wanted: u32 = 0
            place: isize = start  # spans stay in place, and so in order
            while wanted < 256:
                following: u32 = 256
                for at in range(start, end):
                    if self.classes[chars[at]] == wanted:
                        put(work, chars[at], place)
                        place += 1
                    elif self.classes[chars[at]] > wanted:
                        following = min(following, self.classes[chars[at]])
                wanted = following
            start = end
        return 0

    def cuts(self, later: Cuts) -> Cuts:
        """Never before a mark. After one, any other mark may have come to be the last."""
        any_mark = later.neighbours.left.union(self.marks)
        cuts = later.neighbours.with_masks(left=dict.fromkeys(self.marks, any_mark), right={})
        return Cuts(
            cuts.forbid(ANY, self.table), later.ascii, later.cjk.without(map(ord, self.marks))
        )


@cython.final
@cython.cclass
class Compose(Canonical):
    """Joins a starter with each later character that is not blocked from it."""

    compositions: Mapping[str, str]
    pairs: Trie
    composites: Buffer
    seconds_table: bytes
    seconds: cython.p_const_uchar

    def __init__(self, classes: Mapping[int, int], compositions: Mapping[str, str]) -> None:
        super().__init__(classes)
        self.compositions = compositions
        self.pairs = Trie(list(compositions))
        self.composites = code_points("".join(compositions.values()))
        self.seconds_table = table_of([pair[1] for pair in compositions])
        self.seconds = self.seconds_table

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        starter: isize = -1  # its place in the output
        blocker: cython.int = -1  # the class of the last character written after it
        at: isize
        for at in range(piece.start, piece.end):
            own: u8 = self.classes[chars[at]]
            if self.seconds[chars[at]] and starter >= 0 and blocker < own:  # noqa: SIM102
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

    def cuts(self, later: Cuts) -> Cuts:
        """Only before a starter that joins nothing before it, whatever it grows into."""
        grown = defaultdict(list)
        for pair, composite in self.compositions.items():
            grown[pair[0]].append(composite)
        for composites in grown.values():
            for composite in composites:  # extended as it is read, to reach composites of these
                composites.extend(grown.get(composite, ()))
        joiners = [*self.marks, *{pair[1] for pair in self.compositions}]
        cuts = later.neighbours
        any_last = cuts.left.union([*joiners, *self.compositions.values()])
        cuts = cuts.with_masks(
            left=dict.fromkeys(joiners, any_last),
            right={first: cuts.right.union([first, *forms]) for first, forms in grown.items()},
        )
        return Cuts(
            cuts.forbid(ANY, table_of(joiners)),
            later.ascii.before_composing(),
            later.cjk.without(map(ord, "".join(self.compositions))),
        )
