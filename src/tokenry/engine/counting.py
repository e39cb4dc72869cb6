"""What a trainer needs of the engine: the counts of a text's pieces, and their ids.

As in encoding, text is cut into snippets, and the plain pipeline runs once for each distinct one.
"""

from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, push, room
from cython.cimports.tokenry.engine.documents import Documents
from cython.cimports.tokenry.engine.native import isize, u8p, u32, u32p, u64, u64p
from cython.cimports.tokenry.engine.pipeline import Pipeline
from cython.cimports.tokenry.engine.scanner import Scan, Scanner, Sources
from cython.cimports.tokenry.engine.tally import Entries, Tally
from cython.cimports.tokenry.engine.utf8 import read_utf8, write_utf8
from cython.cimports.tokenry.engine.work import TEXT, Pieces, Snippets, Work
from msgspec.structs import replace

from tokenry.engine import patterns
from tokenry.engine.cuts import CODE_POINTS, Cuts
from tokenry.engine.lowering import lower
from tokenry.engine.options import Gates
from tokenry.engine.steps.split import Split
from tokenry.spec import Spec, Template, models, splitters

BATCH = cython.declare(cython.const[isize], 2048)  # characters that the pipeline takes at once
LIMIT = (1 << 31) - 1  # bytes between two safe cuts


@cython.final
@cython.cclass
class Counter:
    """Counts the pieces that a spec's model would get, as text rather than as spelled bytes.

    Added tokens are left out, special ones too. A counter is safe across threads.
    """

    scanner = cython.declare(Scanner, visibility="readonly")
    spec: Spec
    pipeline: Pipeline
    gate: bytes

    def __init__(self, spec: Spec) -> None:
        self.spec = replace(spec, model=models.WordLevel(()), template=Template())
        stages = lower(self.spec)
        steps = [*stages.added, *stages.normalize, *stages.split]
        if reads_bytes(spec):
            steps.pop()
        cuts = Cuts.between_pieces()
        for step in reversed(steps):
            cuts = step.cuts(cuts)
        self.pipeline, self.scanner = Pipeline(steps), Scanner(cuts)
        self.gate = Gates(spec, len(spec.tokens())).options(False, True, "error").gate

    def __reduce__(self) -> tuple[Any, ...]:
        return Counter, (self.spec,)

    def count(self, texts: Iterable[str], opens: bool = True) -> Tally:
        """Unless the first text `opens` its document, it follows a safe cut."""
        documents: Documents = Documents(texts, self.scanner, False)
        sources: Sources = cython.cast(Sources, documents.sources.data)
        if documents.sources.length:
            sources[0].opens = opens
        snippets: Tally = Tally()
        text: Buffer = Buffer(1, LIMIT)
        cuts: Buffer = Buffer(4)
        at: isize
        with cython.nogil:
            for at in range(documents.sources.length):
                self.read(sources + at, snippets, text, cuts)
        return _divide(snippets, self.pipeline, self.gate, False)

    def split(self, texts: Tally) -> Tally:
        """The pieces of texts that are counted already. Each is a document."""
        return _divide(texts, self.pipeline, self.gate, True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def read(self, source: Sources, snippets: Tally, text: Buffer, cuts: Buffer) -> cython.int:
        if not source.length:
            return 0
        scan = cython.declare(Scan)
        scan.text = cython.cast(u8p, room(text, 4 * source.length))
        scan.cuts = cython.cast(u32p, room(cuts, source.length + 2))
        scan.cuts[0], scan.count, scan.size, scan.row = 0, 1, 0, 0
        self.scanner.scan(cython.address(scan), source, 0, source.length)
        scan.cuts[scan.count] = scan.size
        snippets.insert(scan.text, scan.cuts[1], 1, source.opens and self.scanner.starts_matter)
        snippets.insert_all(scan.text, scan.cuts + 1, scan.count - 1)
        return 0


def reads_bytes(spec: Spec) -> bool:
    """Whether the last thing that happens to a piece is that its bytes are spelled."""
    return bool(spec.splitters) and isinstance(spec.splitters[-1], splitters.ByteLevel)


def count_graphemes(pieces: Tally) -> Tally:
    return _divide(pieces, Pipeline([Split(patterns.graphemes(), "Isolated")]), b"", True)


def count_characters(pieces: Tally) -> tuple[dict[str, int], list[tuple[str, bool, bool]]]:
    """Each character's count, and each way in which it occurs: (character, is first, is last)."""
    count_memory: Buffer = Buffer(8)
    place_memory: Buffer = Buffer(1)
    counts: u64p = cython.cast(u64p, count_memory.fill(CODE_POINTS, 0))
    places: u8p = cython.cast(u8p, place_memory.fill(CODE_POINTS, 0))
    c: u32 = 0
    at: isize
    for at in range(pieces.entries.length):
        entry: Entries = cython.cast(Entries, pieces.entries.data) + at
        text: u8p = cython.cast(u8p, pieces.text.data) + entry.start
        done: isize = 0
        while done < entry.size:
            first: cython.int = done == 0
            done += read_utf8(text + done, entry.size - done, cython.address(c))
            counts[c] += entry.count
            places[c] |= 1 << (2 * first + (done == entry.size))
    seen = [c for c in range(place_memory.length) if places[c]]
    ways = [
        (chr(c), way > 1, way % 2 > 0) for c in seen for way in range(4) if places[c] >> way & 1
    ]
    return {chr(c): counts[c] for c in seen}, ways


def encode_pieces(pieces: Tally, model: models.Model, byte_level: bool) -> tuple[Buffer, Buffer]:
    """The ids of all the pieces in a row, and how many each has, both as 32-bit numbers."""
    spelling = (splitters.ByteLevel(use_regex=False),) if byte_level else ()
    pipeline: Pipeline = Pipeline(lower(Spec(model, splitters=spelling)).steps())
    gate = bytes(len(model.tokens))
    work: Work = Work()
    work.gate, work.skip_unknown = gate, True
    ids: Buffer = Buffer(4)
    lengths: Buffer = Buffer(4)
    done: isize = 0
    at: isize
    with cython.nogil:
        while done < pieces.entries.length:
            done = _run(pipeline, work, pieces, done, True)
            ids.append(work.output.data, work.output.length)
            for at in range(work.snippets.length):
                words: u32 = cython.cast(Snippets, work.snippets.data)[at].words
                cython.cast(u32p, push(lengths))[0] = words
    return ids, lengths


@cython.cfunc
def _divide(texts: Tally, pipeline: Pipeline, gate: bytes, documents: cython.bint) -> Tally:
    """Run the pipeline on each text, and give the text's count to each of its pieces."""
    pieces: Tally = Tally()
    work: Work = Work()
    work.gate = gate
    done: isize = 0
    at: isize
    with cython.nogil:
        pieces.index(texts.entries.length)
        while done < texts.entries.length:
            entries: Entries = cython.cast(Entries, texts.entries.data) + done
            done = _run(pipeline, work, texts, done, documents)
            for at in range(work.pieces.length):
                piece: Pieces = cython.cast(Pieces, work.pieces.data) + at
                if piece.token == TEXT and piece.start < piece.end:
                    _count_piece(pieces, work, piece, entries[piece.snippet].count)
    return pieces


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _run(pipeline: Pipeline, work: Work, texts: Tally, at: isize, documents: cython.bint) -> isize:
    """Run the pipeline on a batch of the texts from `at`, and tell where the next one starts."""
    work.clear()
    while at < texts.entries.length and work.chars.length < BATCH:
        entry: Entries = cython.cast(Entries, texts.entries.data) + at
        text: u8p = cython.cast(u8p, texts.text.data) + entry.start
        work.add(text, entry.size, documents or entry.opens)
        at += 1
    pipeline.run(work)
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _count_piece(pieces: Tally, work: Work, piece: Pieces, count: u64) -> isize:
    work.spelled.length = 0
    text: u8p = cython.cast(
        u8p, room(work.spelled, 4 * cython.cast(isize, piece.end - piece.start))
    )
    size: isize = 0
    at: isize
    for at in range(piece.start, piece.end):
        size += write_utf8(text + size, cython.cast(u32p, work.chars.data)[at])
    return pieces.insert(text, size, count, False)
