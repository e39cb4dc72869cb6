"""The entropy tokenizer's model, with counts that no longer change."""

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import Model
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, emit
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.entropy import MAX_LENGTH, Part, Parts, Tokens
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import i32, isize, u8, u32p
from cython.cimports.tokenry.native.utf8 import write_utf8

from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import NeighbourCuts
from tokenry.engine.pipeline.models.unigram import Unigram
from tokenry.spec import models
from tokenry.spec.base import require


def lower_entropy(spec: models.Entropy, special: set[int]) -> Model:
    """String never matches a special token, or the name of a byte."""
    names = set(models.BYTE_TOKENS)
    reserved = special | {id for id, t in enumerate(spec.tokens) if t in names}
    if spec.strategy != "branching":
        return Entropy(spec, [None if id in reserved else t for id, t in enumerate(spec.tokens)])
    lowest = min(spec.weights) - 10
    barred = tuple(filter(spec.has, reserved))
    return Unigram(models.Unigram(spec.tokens, None, spec.weights, lowest, True, barred))


@cython.final
@cython.cclass
class Entropy(Model):
    texts: list[str | None]
    tokens: Tokens
    counts: Buffer
    conquers: cython.bint
    choices: Buffer  # what is taken where each token is the longest, which fixes the candidates

    def __init__(self, spec: models.Entropy, texts: list[str | None]) -> None:
        super().__init__(spec, byte_fallback=True)
        longest = max(map(len, filter(None, texts)), default=0)
        require(longest <= MAX_LENGTH, f"a token is over {MAX_LENGTH} characters long")
        self.texts, self.conquers = texts, spec.strategy == "conquer"
        self.counts, self.choices = Buffer(8), Buffer(cython.sizeof(Part))
        self.counts.fill(len(texts), 0)
        self.tokens = Tokens(Trie(texts), self.counts, int(max(spec.weights)))
        for id, count in enumerate(spec.weights):
            self.tokens.counts[id] = max(int(count), 1)
        choices: Parts = cython.cast(Parts, self.choices.fill(len(texts), 0))
        for id, text in enumerate(texts):
            if text:
                wide: bytes = text.encode("utf-32", "surrogatepass")
                chars: u32p = cython.cast(u32p, cython.cast(cython.p_char, wide)) + 1
                choices[id] = self.tokens.match(chars, len(text), spec.strategy == "rollback")

    def cuts(self, later: Cuts) -> Cuts:
        return Cuts(NeighbourCuts.everywhere().forbid_inside(filter(None, self.texts)))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def encode(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        parts: Parts = cython.NULL
        if self.conquers:
            size: isize = piece.end - piece.start
            parts = cython.cast(Parts, work.lattice.fill(size, 0))
            self.tokens.conquer(chars + piece.start, size, parts, work.heap)
        encoded = cython.declare(u8[4])
        index: isize
        at: isize = piece.start
        while at < piece.end:
            part: Part = parts[at - piece.start] if parts else self.choose(chars, at, piece.end)
            if part.id >= 0:
                emit(work, part.id, at, at + part.length)
            else:
                for index in range(write_utf8(encoded, chars[at])):
                    emit(work, self.byte_ids[encoded[index]], at, at + 1)
            at += part.length
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(self, chars: u32p, at: isize, end: isize) -> Part:
        cursor: Cursor = self.tokens.trie.root
        longest: i32 = -1
        while at < end and descend(self.tokens.trie, cython.address(cursor), chars[at]):
            longest = cursor.value if cursor.value >= 0 else longest
            at += 1
        if longest < 0:
            return Part(id=-1, length=1, previous=0, entropy=0)
        return cython.cast(Parts, self.choices.data)[longest]
