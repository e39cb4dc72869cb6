"""Rewriting by the rules of a SentencePiece character map, as each reference applies them."""

import cython
from cython.cimports.tokenry.engine.charsmap import Charsmap, Rule
from cython.cimports.tokenry.engine.native import isize, u8, u32, u32p
from cython.cimports.tokenry.engine.steps.base import Rewriter
from cython.cimports.tokenry.engine.steps.matcher import Matcher, Matches
from cython.cimports.tokenry.engine.trie import Cursor, Trie, descend
from cython.cimports.tokenry.engine.utf8 import read_utf8, utf8_size
from cython.cimports.tokenry.engine.work import Pieces, Spans, Work, pulse, put

from tokenry.engine.cuts import Cuts, singles
from tokenry.engine.patterns import Automaton
from tokenry.engine.seams import find_seams
from tokenry.engine.sides import NEVER

# `tokenizers` looks a grapheme up as a whole only if it has at most this many bytes.
GRAPHEME_BYTES = 5
_GRAPHEME_BYTES = cython.declare(isize, GRAPHEME_BYTES)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _apply(work: Work, rule: Rule, start: isize, end: isize) -> cython.int:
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
    def rewrite(self, work: Work, piece: Pieces) -> cython.int:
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
            pulse(work, 1)
            start = end
        return work.keep(kept, piece.end)

    def cuts(self, later: Cuts) -> Cuts:
        if all(left & right for left in later.left.labels for right in later.right.labels):
            return Cuts.nowhere()  # which spares listing the rules
        rules = {
            k: image for k, image in self.map.rules().items() if not k.startswith(self.verbatim)
        }
        rules |= {symbol: symbol for symbol in self.verbatim}
        return later.before_mapping(rules).forbid_inside(rules)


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
        self.closers_table = singles({key[-1] for key in self.rules})
        self.closers = self.closers_table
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
            pulse(work, 1)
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
