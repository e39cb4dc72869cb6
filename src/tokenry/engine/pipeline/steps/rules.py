"""Rewriting by the rules of a SentencePiece character map, as each reference applies them."""

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Rewriter
from cython.cimports.tokenry.engine.pipeline.steps.charsmap import Charsmap, Rule
from cython.cimports.tokenry.engine.pipeline.workspace import (
    Pieces,
    Spans,
    Workspace,
    find_matches,
    put,
)
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import isize, u8, u32, u32p
from cython.cimports.tokenry.native.utf8 import read_utf8, utf8_size
from cython.cimports.tokenry.patterns.matcher import Matcher, Matches

from tokenry.engine.cuts.automata import find_breaks
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.labels import NEVER
from tokenry.engine.cuts.neighbours import table_of
from tokenry.patterns import Automaton

# `tokenizers` looks a grapheme up as a whole only if it has at most this many bytes.
GRAPHEME_BYTES = 5
_GRAPHEME_BYTES = cython.declare(isize, GRAPHEME_BYTES)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _apply(work: Workspace, rule: Rule, start: isize, end: isize) -> cython.int:
    """Write a rule's image, which comes from all of these characters."""
    c: u32 = 0
    while rule.image[0]:
        rule.image += read_utf8(rule.image, 4, cython.address(c))
        put(work, c, start)
        if work.tracks:
            span: Spans = cython.cast(Spans, work.next_spans.data) + work.next_spans.length - 1
            span.end = cython.cast(Spans, work.spans.data)[end - 1].end
    return 0


@cython.final
@cython.cclass
class LongestRules(Rewriter):
    """As `sentencepiece`: at each place the longest key wins, but a `verbatim` one comes first."""

    map: Charsmap
    verbatim: tuple[str, ...]
    symbols: Trie

    def __init__(self, charsmap: bytes, verbatim: tuple[str, ...]) -> None:
        self.map, self.verbatim, self.symbols = Charsmap(charsmap), verbatim, Trie(verbatim)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        kept: isize = piece.start  # what lies before it is written
        start: isize = piece.start
        while start < piece.end:
            cursor: Cursor = self.symbols.root
            end: isize = start
            at: isize = start
            while at < piece.end and descend(self.symbols, cython.address(cursor), chars[at]):
                at += 1
                if cursor.value >= 0:
                    end = at
            following: u32 = chars[start + 1] if start + 1 < piece.end else 0
            if (
                end == start
                and chars[start] | following < 0x80
                and not self.map.needs_look[chars[start]]
            ):
                end += 1
            elif end == start:
                rule: Rule = self.map.match(chars + start, piece.end - start, False)
                end += max(rule.length, 1)
                if rule.length:
                    work.keep(kept, start)
                    _apply(work, rule, start, end)
                    kept = end
            check_interrupt(work, 1)
            start = end
        return work.keep(kept, piece.end)

    def cuts(self, later: Cuts) -> Cuts:
        cuts = later.neighbours
        if all(left & right for left in cuts.left.labels for right in cuts.right.labels):
            return Cuts.nowhere()  # which spares listing the rules
        rules = {
            k: image for k, image in self.map.rules().items() if not k.startswith(self.verbatim)
        }
        rules |= {symbol: symbol for symbol in self.verbatim}
        return Cuts(cuts.before_mapping(rules).forbid_inside(rules))


@cython.final
@cython.cclass
class GraphemeRules(Rewriter):
    """As `tokenizers`: the shortest key that starts a short grapheme replaces all of it.

    Other graphemes are looked up a character at a time.
    """

    map: Charsmap
    rules: dict[str, str]
    closers_table: bytes
    closers: cython.p_const_uchar  # the characters that end a key
    graphemes: Matcher

    def __init__(self, charsmap: bytes, graphemes: Automaton) -> None:
        self.map = Charsmap(charsmap, GRAPHEME_BYTES)
        self.rules = self.map.rules()
        self.closers_table = table_of({key[-1] for key in self.rules})
        self.closers = self.closers_table
        self.graphemes = Matcher(graphemes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        closed: u8 = False
        at: isize
        for at in range(piece.start, piece.end):
            closed |= self.closers[chars[at]]
        if not closed:
            return work.keep(piece.start, piece.end)
        first: isize = work.next_chars.length
        graphemes: Matches = find_matches(work, self.graphemes, piece, False)
        index: isize
        for index in range(work.search.matches.length):
            check_interrupt(work, 1)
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
    def replace(self, work: Workspace, start: isize, end: isize) -> cython.bint:
        chars: u32p = cython.cast(u32p, work.chars.data)
        size: isize = 0
        closed: u8 = False
        at: isize
        for at in range(start, end):
            size += utf8_size(chars[at])
            closed |= self.closers[chars[at]]
        if size > _GRAPHEME_BYTES or not closed:
            return False
        rule: Rule = self.map.match(chars + start, end - start, True)
        if rule.length:
            _apply(work, rule, start, end)
        return rule.length > 0

    def cuts(self, later: Cuts) -> Cuts:
        """Only between graphemes.

        A key at the start of a grapheme replaces all of it, so the grapheme's last character
        inherits the left mask of that key's image.
        """
        breaks = find_breaks(self.graphemes.pattern)
        if breaks is None:
            return Cuts.nowhere()
        cuts = later.neighbours
        kinds = range(len(breaks.after))
        joins = [(a, b) for a in kinds for b in kinds if (a, b) not in breaks.pairs]
        endings = dict.fromkeys(kinds, 0)
        for key, image in self.rules.items():
            endings[breaks.classes[ord(key[-1])]] |= cuts.left.union(image[-1]) if image else NEVER
        # A key that stops short of its grapheme's end is followed by a character that joins it.
        inherited = dict.fromkeys(kinds, 0)
        _: isize
        for _ in range(GRAPHEME_BYTES):  # a grapheme that is replaced has no more characters
            for a, b in joins:
                inherited[b] |= endings[a] | inherited[a]

        def is_safe(a: int, b: int, left: int, right: int) -> bool:
            return (a, b) in breaks.pairs and not (left | inherited[a]) & right

        return Cuts(cuts.before_mapping(self.rules).where(breaks.classes, is_safe))
