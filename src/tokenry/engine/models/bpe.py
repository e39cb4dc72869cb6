"""BPE: a piece is one token, or else a row of symbols that `merging` joins."""

from collections.abc import Sequence, Set

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, push, room
from cython.cimports.tokenry.engine.models.base import Model, may_give
from cython.cimports.tokenry.engine.models.bpe import Unknown
from cython.cimports.tokenry.engine.models.lexicon import (
    Lexicon,
    Word,
    find_word,
    hash_word,
    home,
    likely_word,
)
from cython.cimports.tokenry.engine.models.merging import EDGE, Jobs, Symbols, add_symbol, merge_all
from cython.cimports.tokenry.engine.models.pairs import Merge, Merges, Pairs
from cython.cimports.tokenry.engine.models.texts import Texts, text_of
from cython.cimports.tokenry.engine.native import isize, prefetch, u8p, u32, u32p, u64p
from cython.cimports.tokenry.engine.work import TEXT, Pieces, Snippets, Work, emit, pulse

from tokenry.spec import models

# Tokens are tried at load in batches of this many, which stay in the processor's cache.
SURVEY_BATCH = 256


@cython.cclass
class BPE(Model):
    """Subclasses say what the first symbols of a piece are."""

    def __init__(self, spec: models.BPE, special: Set[int]) -> None:
        super().__init__(spec, spec.byte_fallback)
        self.pairs = Pairs(spec.merges)
        self.lexicon = Lexicon(Texts((), False), set())
        self.fuse_unk = spec.fuse_unk
        self.guarded = self.merges_any(spec, special)

    def merges_any(self, spec: models.BPE, ids: Set[int]) -> bool:
        """Whether one of these ids is a part or the result of a merge."""
        memory: Buffer = Buffer(1)
        chosen: u8p = cython.cast(u8p, memory.fill(len(spec.tokens), 0))
        for id in ids:
            if 0 <= id < len(spec.tokens):
                chosen[id] = True
        merges: Merges = cython.cast(Merges, cython.cast(cython.p_char, spec.merges))
        index: isize
        for index in range(len(spec.merges) // cython.sizeof(Merge)):
            merge: Merge = merges[index]
            if chosen[merge.left] | chosen[merge.right] | chosen[merge.joined]:
                return True
        return False

    def survey(self, texts: Texts, ids: Sequence[int]) -> list[int]:
        """Those of `ids` whose own text merges into that one token."""
        work: Work = Work()
        gate = bytes(texts.count)
        work.gate, work.skip_unknown = gate, True
        whole = []
        first: isize
        id: isize
        for first in range(0, len(ids), SURVEY_BATCH):
            work.clear()
            batch = ids[first : first + SURVEY_BATCH]
            for id in batch:
                work.add(text_of(texts, id).data, text_of(texts, id).size, False)
            self.run(work)
            output: u32p = cython.cast(u32p, work.output.data)
            snippet: Snippets = cython.cast(Snippets, work.snippets.data)
            for id in batch:
                if snippet.words == 1 and output[0] == id and not snippet.tainted:
                    whole.append(id)
                output += snippet.words
                snippet += 1
        return whole

    def spell(self, work: Work, piece: Pieces) -> cython.int:
        """Add the first symbols of a piece."""
        raise NotImplementedError

    def add_unknown(
        self, work: Work, piece: Pieces, run: cython.pointer[Unknown], at: isize
    ) -> cython.int:
        if self.unk < 0:
            return self.unknown(work, piece, at, at + 1)
        if not self.fuse_unk:
            self.end_unknown(work, run)
        if not run.end:
            run.start = at
        run.end = at + 1
        return 0

    def end_unknown(self, work: Work, run: cython.pointer[Unknown]) -> cython.int:
        if run.end:
            add_symbol(work, self.unk, run.start, run.end)
            run.end = 0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prepare(self, work: Work) -> cython.int:
        pieces: Pieces = cython.cast(Pieces, work.pieces.data)
        if self.lexicon.longest:
            _find_words(self, work)
        work.jobs.length = work.symbols.length = 0
        add_symbol(work, EDGE, 0, 0)
        index: isize
        for index in range(work.pieces.length):
            piece: Pieces = pieces + index
            if piece.token != TEXT or piece.start == piece.end:
                continue
            pulse(work, piece.end - piece.start >> 2)
            first: isize = work.symbols.length - 1
            self.spell(work, piece)
            add_symbol(work, EDGE, 0, 0)
            job: Jobs = cython.cast(Jobs, push(work.jobs))
            job.piece, job.count = piece, work.symbols.length - first
        merge_all(self.pairs, work, self.guarded)
        work.jobs.length = 0  # from here on it counts the jobs that `encode` has output
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def encode(self, work: Work, piece: Pieces) -> cython.int:
        job: Jobs = cython.cast(Jobs, work.jobs.data) + work.jobs.length
        work.jobs.length += 1
        symbols: Symbols = job.symbols
        place: u32 = 1
        while place < job.count - 1:
            following: u32 = symbols[place].next
            emit(work, symbols[place].id, symbols[place].start, symbols[following - 1].end)
            place = following
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _find_words(bpe: BPE, work: Work) -> cython.int:
    """Give each piece that is in the lexicon its token. A pass fetches what the next one reads."""
    chars: u32p = cython.cast(u32p, work.chars.data)
    pieces: Pieces = cython.cast(Pieces, work.pieces.data)
    hashes: u64p = cython.cast(u64p, room(work.keys, work.pieces.length))
    index: isize
    for index in range(work.pieces.length):
        piece: Pieces = pieces + index
        length: isize = min(piece.end - piece.start, bpe.lexicon.longest)
        hashes[index] = hash_word(chars + piece.start, length)
        prefetch(home(bpe.lexicon, hashes[index]))
    for index in range(work.pieces.length):
        record: u8p = cython.cast(u8p, likely_word(bpe.lexicon, hashes[index]))
        prefetch(record)
        prefetch(record + 48)
    for index in range(work.pieces.length):
        piece = pieces + index
        word: cython.pointer[Word] = find_word(
            bpe.lexicon, chars + piece.start, piece.end - piece.start, hashes[index]
        )
        if (
            word
            and piece.token == TEXT
            and (not word.special or may_give(bpe, work, piece, word.id))
        ):
            piece.token = word.id
    return 0
