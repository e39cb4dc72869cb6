"""What a trainer needs of the engine: the counts of a text's pieces, and their ids.

As in encoding, text is cut into snippets, and the plain pipeline runs once for each distinct one.
"""

from collections.abc import Container, Iterable, Iterator
from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memmove
from cython.cimports.tokenry.engine.buffer import Buffer, push, room
from cython.cimports.tokenry.engine.documents import view
from cython.cimports.tokenry.engine.native import isize, u8, u8p, u32, u32p, u64p
from cython.cimports.tokenry.engine.pipeline import Pipeline
from cython.cimports.tokenry.engine.scanner import Scan, Scanner, Source, Sources
from cython.cimports.tokenry.engine.tally import AHEAD, Entries, Item, Items, Tally, text_of
from cython.cimports.tokenry.engine.utf8 import read_utf8, write_utf8
from cython.cimports.tokenry.engine.work import TEXT, Pieces, Snippets, Work, pulse
from msgspec.structs import replace

from tokenry.engine import patterns
from tokenry.engine.cuts import CODE_POINTS, Cuts
from tokenry.engine.lowering import lower
from tokenry.engine.options import Gates
from tokenry.engine.steps.split import Split
from tokenry.spec import Spec, Template, models, splitters

BATCH = cython.declare(cython.const[isize], 4096)  # characters that are scanned or run at once
OPENS = cython.declare(cython.const[u8], 0xFF)  # no UTF-8: marks the first snippet of a document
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

    def count(self, texts: Iterable[str], continued: Container[int] = ()) -> Tally:
        """A text whose index is `continued` goes on from the one before, or from a safe cut."""
        sources: Buffer = Buffer(cython.sizeof(Source))
        held: list[str] = []
        for text in texts:
            source: Sources = cython.cast(Sources, push(sources))
            held.append(view(text, False, source))
            source.opens = sources.length - 1 not in continued
        cutter: _Cutter = _Cutter(self.scanner)
        at: isize
        with cython.nogil:
            for at in range(sources.length):
                cutter.read(cython.cast(Sources, sources.data) + at)
            cutter.close()
        return _divide(cutter.snippets, self.pipeline, self.gate, False)

    def split(self, texts: Tally) -> Tally:
        """The pieces of texts that are counted already. Each is a document."""
        return _divide(texts, self.pipeline, self.gate, True)


@cython.final
@cython.cclass
class _Cutter:
    """Counts snippets. Between calls, `scan` holds what follows the last cut."""

    scanner: Scanner
    snippets: Tally
    text: Buffer
    cuts: Buffer
    scan: Scan
    opens: cython.bint  # the next character starts a document, and that matters

    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.snippets = scanner, Tally()
        self.text, self.cuts = Buffer(1, LIMIT), Buffer(4)
        cuts: u32p = cython.cast(u32p, self.cuts.fill(BATCH + 10, 0))
        self.scan = Scan(text=cython.cast(u8p, self.text.data), cuts=cuts, size=0, count=1, row=0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def read(self, source: Sources) -> cython.int:
        if source.opens:
            self.close()
            self.opens = self.scanner.starts_matter
        if self.opens and source.length:
            self.scan.text[0], self.scan.size, self.opens = OPENS, 1, False
        start: isize = 0
        while start < source.length:
            end: isize = min(start + BATCH, source.length)
            self.text.length = self.scan.size
            room(self.text, 4 * BATCH)
            self.scan.text = cython.cast(u8p, self.text.data)
            self.scanner.scan(cython.address(self.scan), source, start, end)
            self.flush()
            start = end
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def close(self) -> cython.int:
        """End the document, and so its last snippet."""
        self.scan.cuts[1], self.scan.row = self.scan.size, 0
        self.scan.count += self.scan.size > 0
        return self.flush()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def flush(self) -> cython.int:
        items = cython.declare(Item[128])
        text: u8p = self.scan.text
        cuts: u32p = self.scan.cuts
        at: isize
        while self.scan.count > 1:
            count: isize = min(self.scan.count - 1, AHEAD)
            for at in range(count):
                item: Items = items + at
                item.text, item.size, item.count = text + cuts[at], cuts[at + 1] - cuts[at], 1
            self.snippets.insert_all(items, count)
            self.scan.count -= count
            cuts += count
        if cuts[0]:
            self.scan.size -= cuts[0]
            memmove(text, text + cuts[0], self.scan.size)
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
    highest: u8 = 0
    at: isize
    for at in range(pieces.text.length):
        highest = max(highest, cython.cast(u8p, pieces.text.data)[at])
    size: isize = CODE_POINTS if highest >= 0xF0 else 0x10000
    counts: u64p = cython.cast(u64p, count_memory.fill(size, 0))
    places: u8p = cython.cast(u8p, place_memory.fill(size, 0))
    c: u32 = 0
    for at in range(pieces.entries.length):
        PyErr_CheckSignals()
        entry: Entries = cython.cast(Entries, pieces.entries.data) + at
        text: u8p = text_of(pieces, entry)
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


def encode_pieces(
    pieces: Tally, model: models.Model, byte_level: bool
) -> Iterator[tuple[Buffer, Buffer]]:
    """In batches, the pieces' ids and how many each has, as 32-bit numbers in reused buffers."""
    spelling = (splitters.ByteLevel(use_regex=False),) if byte_level else ()
    pipeline: Pipeline = Pipeline(lower(Spec(model, splitters=spelling)).steps())
    gate = bytes(len(model.tokens))
    work: Work = Work()
    work.gate, work.skip_unknown = gate, True
    lengths: Buffer = Buffer(4)
    done: isize = 0
    at: isize
    while done < pieces.entries.length:
        done = _run(pipeline, work, pieces, done, True)
        lengths.length = 0
        snippets: Snippets = cython.cast(Snippets, work.snippets.data)
        for at in range(work.snippets.length):
            cython.cast(u32p, push(lengths))[0] = snippets[at].words
        yield work.output, lengths


@cython.cfunc
def _divide(texts: Tally, pipeline: Pipeline, gate: bytes, documents: cython.bint) -> Tally:
    """Run the pipeline on each text, and give the text's count to each of its pieces."""
    pieces: Tally = Tally()
    work: Work = Work()
    work.gate = gate
    done: isize = 0
    with cython.nogil:
        pieces.index(texts.entries.length)
        while done < texts.entries.length:
            entries: Entries = cython.cast(Entries, texts.entries.data) + done
            done = _run(pipeline, work, texts, done, documents)
            _count_pieces(pieces, work, entries)
            pulse(work, work.chars.length)
    return pieces


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _run(pipeline: Pipeline, work: Work, texts: Tally, at: isize, documents: cython.bint) -> isize:
    """Run the pipeline on a batch of the texts from `at`, and tell where the next one starts."""
    work.clear()
    while at < texts.entries.length and work.chars.length < BATCH:
        entry: Entries = cython.cast(Entries, texts.entries.data) + at
        text: u8p = text_of(texts, entry)
        marked: cython.bint = not documents and text[0] == OPENS
        work.add(text + marked, entry.size - marked, documents or marked)
        at += 1
    pipeline.run(work)
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _count_pieces(pieces: Tally, work: Work, snippets: Entries) -> cython.int:
    items = cython.declare(Item[128])
    chars: u32p = cython.cast(u32p, work.chars.data)
    text: u8p = cython.cast(u8p, room(work.spelled, 4 * work.chars.length))
    held: isize = 0
    index: isize
    at: isize
    for index in range(work.pieces.length):
        piece: Pieces = cython.cast(Pieces, work.pieces.data) + index
        if piece.token == TEXT and piece.start < piece.end:
            item: Items = items + held
            item.text, item.count = text, snippets[piece.snippet].count
            for at in range(piece.start, piece.end):
                text += write_utf8(text, chars[at])
            item.size = text - item.text
            held += 1
        if held == AHEAD or index + 1 == work.pieces.length:
            pieces.insert_all(items, held)
            held = 0
    return 0
