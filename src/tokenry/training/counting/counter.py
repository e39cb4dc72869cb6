"""Counts the pieces of texts, and encodes pieces that have been counted. The plain version is:

    for document in documents:
        counts.update(split(normalize(document)))

Normalizing and splitting are slow, and most text recurs. So, as in encoding, the engine's scanner
cuts the text at safe places into snippets, and those are counted first. The pipeline then runs once
for each distinct snippet, and each of its pieces gets the snippet's count.

If the pipeline treats the start of a document specially, the first snippet is counted with the byte
OPENS before it, which keeps it apart from others with the same text.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memmove
from cython.cimports.tokenry.engine.engine import (
    SPARE_CUTS,
    TEXT,
    UTF8,
    Pieces,
    Pipeline,
    Scan,
    Scanner,
    Snippets,
    Source,
    Sources,
    Workspace,
    add_snippet,
    view,
)
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.string_table import (
    MOST_QUERIES,
    Entries,
    Queries,
    Query,
    text_of,
)
from cython.cimports.tokenry.native.strings import String
from cython.cimports.tokenry.native.types import isize, u8, u8p, u32, u32p, u64p
from cython.cimports.tokenry.native.utf8 import encode_utf8, read_utf8
from cython.cimports.tokenry.native.views import TextViews, view_at
from cython.cimports.tokenry.training.counting.counts import PieceCounts
from msgspec.structs import replace

from tokenry.engine.engine import first_stages, grapheme_splitter, whole_pipeline
from tokenry.spec import Spec, Template, models, splitters
from tokenry.unicode.sets import CODE_POINTS

BATCH = cython.declare(cython.const[isize], 4096)  # characters that are scanned or run at once
OPENS = cython.declare(cython.const[u8], 0xFF)  # a byte that UTF-8 never has
# A batch has up to a cut for each character. These are for its two ends, and for the eight that the
# scanner may write past the last.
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
    permissions: bytes

    def __init__(self, spec: Spec) -> None:
        self.spec = replace(spec, model=models.WordLevel(()), template=Template())
        self.scanner, self.pipeline, self.permissions = first_stages(self.spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return Counter, (self.spec,)

    def count(self, texts: Iterable[str], opens: bool = True) -> PieceCounts:
        """The pieces of some documents. Unless it `opens` one, the first starts at a safe cut."""
        sources: Buffer = Buffer(cython.sizeof(Source))
        held: list[str] = []
        if isinstance(texts, TextViews):
            _add_views(sources, texts)
        else:
            for text in texts:
                held.append(view(text, False, cython.cast(Sources, push(sources))))
        if sources.length:
            cython.cast(Sources, sources.data).opens = opens
        counter: _SnippetCounter = _SnippetCounter(self.scanner)
        at: isize
        with cython.nogil:
            for at in range(sources.length):
                counter.read(cython.cast(Sources, sources.data) + at)
            counter.close()
        return _divide(counter.snippets, self.pipeline, self.permissions, False)

    def split(self, texts: PieceCounts) -> PieceCounts:
        """The pieces of texts that have been counted already, each taken as a document."""
        return _divide(texts, self.pipeline, self.permissions, True)


@cython.cfunc
def _add_views(sources: Buffer, texts: TextViews) -> cython.int:
    at: isize
    with cython.nogil:
        for at in range(texts.items.length):
            text: String = view_at(texts, at)
            source: Sources = cython.cast(Sources, push(sources))
            source[0] = Source(text.data, text.size, UTF8, False, True, True)
    return 0


@cython.final
@cython.cclass
class _SnippetCounter:
    """Counts snippets. Between calls, `scan` holds what follows the last cut."""

    scanner: Scanner
    snippets: PieceCounts
    text: Buffer
    cuts: Buffer
    scan: Scan
    opens: cython.bint  # the next character starts a document, and that matters

    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.snippets = scanner, PieceCounts()
        self.text, self.cuts = Buffer(1, LIMIT), Buffer(4)
        cuts: u32p = cython.cast(u32p, self.cuts.fill(BATCH + SPARE_CUTS, 0))
        self.scan = Scan(text=cython.cast(u8p, self.text.data), cuts=cuts, size=0, count=1, row=0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def read(self, source: Sources) -> cython.int:
        """Scan a text, and count the snippets that end in it."""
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
            start = self.scanner.scan(cython.address(self.scan), source, start, end)
            self.flush()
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
        """Count the snippets between the cuts so far, and keep only the text after the last."""
        queries = cython.declare(Query[MOST_QUERIES])
        text: u8p = self.scan.text
        cuts: u32p = self.scan.cuts
        at: isize
        while self.scan.count > 1:
            count: isize = min(self.scan.count - 1, MOST_QUERIES)
            for at in range(count):
                query: Queries = queries + at
                query.text, query.size, query.value = text + cuts[at], cuts[at + 1] - cuts[at], 1
            self.snippets.count_all(queries, count)
            self.scan.count -= count
            cuts += count
        if cuts[0]:
            self.scan.size -= cuts[0]
            memmove(text, text + cuts[0], self.scan.size)
        return 0


def count_graphemes(pieces: PieceCounts) -> PieceCounts:
    """The counts of the graphemes in some pieces."""
    return _divide(pieces, grapheme_splitter(), b"", True)


def count_characters(pieces: PieceCounts) -> tuple[dict[str, int], list[tuple[str, bool, bool]]]:
    """Each character's count, and each way that it occurs: (character, is first, is last)."""
    count_memory: Buffer = Buffer(8)
    place_memory: Buffer = Buffer(1)
    highest: u8 = 0
    at: isize
    for at in range(pieces.text.length):
        highest = max(highest, cython.cast(u8p, pieces.text.data)[at])
    # In UTF-8, only a character past 0xFFFF has a byte from 0xF0 up.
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
            counts[c] += entry.value
            # One bit for each of the four ways: first or not, and last or not.
            places[c] |= 1 << (2 * first + (done == entry.size))
    seen = [c for c in range(place_memory.length) if places[c]]
    ways = [
        (chr(c), way > 1, way % 2 > 0) for c in seen for way in range(4) if places[c] >> way & 1
    ]
    return {chr(c): counts[c] for c in seen}, ways


def encode_pieces(
    pieces: PieceCounts, model: models.Model, byte_level: bool
) -> Iterator[tuple[Buffer, Buffer]]:
    """Encode the pieces in batches, each given as its ids and how many each piece has.

    Both are buffers of 32-bit numbers, which the next batch overwrites.
    """
    spelling = (splitters.ByteLevel(use_regex=False),) if byte_level else ()
    pipeline: Pipeline = whole_pipeline(Spec(model, splitters=spelling))
    permissions = bytes(len(model.tokens))
    work: Workspace = Workspace()
    work.permissions, work.skip_unknown = permissions, True
    lengths: Buffer = Buffer(4)
    done: isize = 0
    at: isize
    while done < pieces.entries.length:
        done = _run(pipeline, work, pieces, done, True)
        lengths.length = 0
        snippets: Snippets = cython.cast(Snippets, work.snippets.data)
        for at in range(work.snippets.length):
            cython.cast(u32p, push(lengths))[0] = snippets[at].count
        yield work.output, lengths


@cython.cfunc
def _divide(
    texts: PieceCounts, pipeline: Pipeline, permissions: bytes, documents: cython.bint
) -> PieceCounts:
    """Run the pipeline on each text, and give the text's count to each of its pieces."""
    pieces: PieceCounts = PieceCounts()
    work: Workspace = Workspace()
    work.permissions = permissions
    done: isize = 0
    with cython.nogil:
        pieces.reserve(texts.entries.length)
        while done < texts.entries.length:
            entries: Entries = cython.cast(Entries, texts.entries.data) + done
            done = _run(pipeline, work, texts, done, documents)
            _count_pieces(pieces, work, entries)
            check_interrupt(work, work.chars.length)
    return pieces


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _run(
    pipeline: Pipeline, work: Workspace, texts: PieceCounts, at: isize, documents: cython.bint
) -> isize:
    """Run the pipeline on a batch of the texts from `at`, and tell where the next one starts."""
    work.clear()
    while at < texts.entries.length and work.chars.length < BATCH:
        entry: Entries = cython.cast(Entries, texts.entries.data) + at
        text: u8p = text_of(texts, entry)
        marked: cython.bint = not documents and text[0] == OPENS
        add_snippet(work, text + marked, entry.size - marked, documents or marked, False)
        at += 1
    pipeline.run(work)
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _count_pieces(pieces: PieceCounts, work: Workspace, snippets: Entries) -> cython.int:
    """Add each piece in the workspace to `pieces`, with the count of its snippet."""
    queries = cython.declare(Query[MOST_QUERIES])
    chars: u32p = cython.cast(u32p, work.chars.data)
    text: u8p = cython.cast(u8p, room(work.utf8, 4 * work.chars.length))
    held: isize = 0
    index: isize
    for index in range(work.pieces.length):
        piece: Pieces = cython.cast(Pieces, work.pieces.data) + index
        if piece.token == TEXT and piece.start < piece.end:
            query: Queries = queries + held
            query.text, query.value = text, snippets[piece.snippet].value
            query.size = encode_utf8(chars + piece.start, piece.end - piece.start, text)
            text += query.size
            held += 1
        if held == MOST_QUERIES or index + 1 == work.pieces.length:
            pieces.count_all(queries, held)
            held = 0
    return 0
