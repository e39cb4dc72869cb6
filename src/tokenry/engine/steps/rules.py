"""Rewriting by the rules of a SentencePiece character map, as each reference applies them."""

from collections.abc import Mapping

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, push
from cython.cimports.tokenry.engine.native import i32, isize, u8, u32p
from cython.cimports.tokenry.engine.steps.base import Rewriter, code_points
from cython.cimports.tokenry.engine.steps.matcher import Matcher, Matches
from cython.cimports.tokenry.engine.trie import Cursor, Trie, descend
from cython.cimports.tokenry.engine.utf8 import write_utf8
from cython.cimports.tokenry.engine.work import Pieces, Spans, Work, put

from tokenry.engine.cuts import Cuts, singles
from tokenry.engine.patterns import Automaton
from tokenry.engine.seams import find_seams
from tokenry.engine.sides import NEVER

# `tokenizers` looks a grapheme up as a whole only if it has at most this many bytes.
GRAPHEME_BYTES = 5
_GRAPHEME_BYTES = cython.declare(isize, GRAPHEME_BYTES)


@cython.cclass
class Rules(Rewriter):
    rules: Mapping[str, str]
    trie: Trie
    images: Buffer
    bounds: Buffer  # of each rule's image in `images`
    closers_table: bytes
    closers: cython.p_const_uchar  # the characters that end a key

    def __init__(self, rules: Mapping[str, str]) -> None:
        self.rules = rules
        self.trie = Trie(list(rules))
        self.images = code_points("".join(rules.values()))
        self.bounds = Buffer(4)
        end: isize = 0
        for image in "", *rules.values():
            end += len(image)
            cython.cast(u32p, push(self.bounds))[0] = end
        self.closers_table = singles({key[-1] for key in rules})
        self.closers = self.closers_table

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def apply(self, work: Work, rule: i32, start: isize, end: isize) -> cython.int:
        """Write a rule's image, which comes from all of these characters."""
        bounds: u32p = cython.cast(u32p, self.bounds.data) + rule
        count: isize = bounds[1] - bounds[0]
        work.put_all(cython.cast(u32p, self.images.data) + bounds[0], count, start)
        index: isize
        for index in range(count if work.tracks else 0):
            span: Spans = cython.cast(Spans, work.next_spans.data) + work.next_spans.length - 1
            span[-index].end = cython.cast(Spans, work.spans.data)[end - 1].end
        return 0


@cython.final
@cython.cclass
class LongestRules(Rules):
    """As `sentencepiece`: at each place the longest key wins, but a `verbatim` one comes first."""

    def __init__(self, rules: Mapping[str, str], verbatim: tuple[str, ...]) -> None:
        ordinary = {key: image for key, image in rules.items() if not key.startswith(verbatim)}
        super().__init__(ordinary | {symbol: symbol for symbol in verbatim})

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Work, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        start: isize = piece.start
        while start < piece.end:
            cursor: Cursor = self.trie.root
            rule: i32 = -1
            end: isize = start + 1
            at: isize = start
            while at < piece.end and descend(self.trie, cython.address(cursor), chars[at]):
                at += 1
                if cursor.value >= 0:
                    rule, end = cursor.value, at
            if rule >= 0:
                self.apply(work, rule, start, end)
            else:
                put(work, chars[start], start)
            start = end
        return 0

    def cuts(self, later: Cuts) -> Cuts:
        return later.before_mapping(self.rules).forbid_inside(self.rules)


@cython.final
@cython.cclass
class GraphemeRules(Rules):
    """As `tokenizers`: the shortest key that starts a short grapheme replaces all of it.

    Other graphemes are looked up a character at a time.
    """

    graphemes: Matcher

    def __init__(self, rules: Mapping[str, str], graphemes: Automaton) -> None:
        super().__init__(rules)
        self.graphemes = Matcher(graphemes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Work, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        closed: u8 = False
        at: isize
        for at in range(piece.start, piece.end):
            closed |= self.closers[chars[at]]
        if not closed:
            return work.keep(piece.start, piece.end)
        first: isize = work.next_chars.length
        graphemes: Matches = self.graphemes.find(work, piece.start, piece.end)
        index: isize
        for index in range(work.matches.length):
            if not self.replace(work, graphemes[index].start, graphemes[index].end):
                for at in range(graphemes[index].start, graphemes[index].end):
                    if not self.replace(work, at, at + 1):
                        put(work, chars[at], at)
        if work.tracks and work.next_chars.length > first:
            # The reference forgets characters that it removed from the start.
            origin: cython.bint = cython.cast(Spans, work.spans.data)[piece.start].origin
            cython.cast(Spans, work.next_spans.data)[first].origin = origin
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def replace(self, work: Work, start: isize, end: isize) -> cython.bint:
        chars: u32p = cython.cast(u32p, work.chars.data)
        encoded = cython.declare(u8[4])
        size: isize = 0
        closed: u8 = False
        at: isize
        for at in range(start, end):
            size += write_utf8(encoded, chars[at])
            closed |= self.closers[chars[at]]
        if size > _GRAPHEME_BYTES or not closed:
            return False
        cursor: Cursor = self.trie.root
        for at in range(start, end):
            if not descend(self.trie, cython.address(cursor), chars[at]):
                break
            if cursor.value >= 0:
                self.apply(work, cursor.value, start, end)
                return True
        return False

    def cuts(self, later: Cuts) -> Cuts:
        """Only between graphemes. One that has several characters can end as its start decides."""
        seams = find_seams(self.graphemes.pattern)
        if seams is None:
            return Cuts.nowhere()
        kinds = range(len(seams.after))
        joins = [(a, b) for a in kinds for b in kinds if (a, b) not in seams.pairs]
        endings = dict.fromkeys(kinds, 0)
        for key, image in self.rules.items():
            endings[seams.classes[ord(key[-1])]] |= later.left.of(image[-1]) if image else NEVER
        # A key that stops short of its grapheme's end is followed by a character that joins it.
        inherited = dict.fromkeys(kinds, 0)
        _: isize
        for _ in range(GRAPHEME_BYTES):
            for a, b in joins:
                inherited[b] |= endings[a] | inherited[a]
        return later.before_mapping(self.rules).relate(
            seams.classes,
            lambda a, b, left, right: (a, b) in seams.pairs and not (left | inherited[a]) & right,
        )
