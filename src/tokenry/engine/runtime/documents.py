"""A call's texts, as compiled code reads them, divided into jobs of about equal size."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Iterable

import cython
from cython.cimports.cpython.sequence import PySequence_Fast_ITEMS
from cython.cimports.tokenry.engine.cuts.scanner import UTF8, Scanner, Source, Sources
from cython.cimports.tokenry.engine.runtime.documents import Job, data_of, length_of, width_of
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.python import (
    PyUnicode_DATA,
    PyUnicode_GetLength,
    PyUnicode_KIND,
)
from cython.cimports.tokenry.native.strings import String
from cython.cimports.tokenry.native.types import isize, u8p
from cython.cimports.tokenry.native.views import TextViews

from tokenry.errors import ArgumentTypeError, EncodeError

# Characters in a job: enough to hide the cost of handing it out, few enough to share them evenly.
JOB = cython.declare(cython.const[isize], 1 << 18)
# What a document costs beyond its characters.
OVERHEAD = cython.declare(cython.const[isize], 16)
# With more texts than this, a loop over them is worth giving up the GIL for.
MANY = cython.declare(cython.const[isize], 4096)


@cython.final
@cython.no_gc
@cython.cclass
class Documents:
    """A long document is divided at safe cuts, so that threads can share it.

    Only one thread can divide the texts, so it reads no more than their lengths. The thread that
    runs a job then makes its `sources`. Unless the batch `opens` and `closes`, it is a part of a
    document, between safe cuts.
    """

    def __init__(
        self,
        texts: Iterable[object],
        scanner: Scanner,
        byte_level: cython.bint,
        opens: cython.bint,
        closes: cython.bint,
    ) -> None:
        self.jobs, self.opens, self.closes = Buffer(cython.sizeof(Job)), opens, closes
        if isinstance(texts, TextViews):
            _add_views(self, texts, scanner)
        else:
            _add_strings(self, texts, scanner, byte_level)
        _end_job(self, self.count)

    def sources(self, job: Job) -> Buffer:
        """Return a Source for each of a job's texts."""
        sources: Buffer = Buffer(cython.sizeof(Source))
        if job.last - job.first > MANY:
            with cython.nogil:
                _fill(self, job, sources)
        elif job.last > job.first:
            _fill(self, job, sources)
        return sources


@cython.cfunc
def _add_views(documents: Documents, texts: TextViews, scanner: Scanner) -> cython.int:
    views = cython.cast(cython.pointer[String], texts.items.data)
    documents.held, documents.views, documents.count = texts, views, texts.items.length
    index: isize
    for index in range(documents.count):
        if views[index].size > 2 * JOB:
            whole: Source = Source(views[index].data, views[index].size, UTF8, False, True, True)
            _add_long(documents, index, whole, scanner)
        else:
            _add_short(documents, index, views[index].size)
    return 0


@cython.cfunc
def _add_strings(
    documents: Documents, texts: Iterable[object], scanner: Scanner, byte_level: cython.bint
) -> cython.int:
    held: list[object] = []  # a list of its own, which no other thread can change
    whole = cython.declare(Source)
    index: isize = 0
    for text in texts:
        check_signals(index)
        try:
            held.append(view(text, byte_level, cython.address(whole)))
        except (ArgumentTypeError, EncodeError) as error:
            raise error.within(f"texts[{index}]") from None
        if whole.escaped:
            _mark_escaped(documents, index)
        if whole.length > 2 * JOB:
            _add_long(documents, index, whole, scanner)
        else:
            _add_short(documents, index, whole.length)
        index += 1
    documents.held, documents.strings, documents.count = held, PySequence_Fast_ITEMS(held), index
    return 0


@cython.cfunc
def _mark_escaped(documents: Documents, index: isize) -> cython.int:
    if documents.escaped is None:
        documents.escaped = Buffer(1)
    while documents.escaped.length <= index:
        is_this_text: cython.bint = documents.escaped.length == index
        cython.cast(u8p, push(documents.escaped))[0] = is_this_text
    return 0


@cython.cfunc
@cython.inline
def _add_short(documents: Documents, index: isize, length: isize) -> cython.int:
    documents.size += length
    documents.load += length + OVERHEAD
    return _end_job(documents, index + 1) if documents.load >= JOB else 0


@cython.cfunc
def _end_job(documents: Documents, last: isize) -> cython.int:
    """Make a job of the short texts before `last` that are in none yet."""
    if documents.first < last:
        cython.cast(cython.pointer[Job], push(documents.jobs))[0] = Job(
            documents.first, last, 0, -1
        )
    documents.first, documents.load = last, 0
    return 0


@cython.cfunc
def _add_long(documents: Documents, index: isize, whole: Source, scanner: Scanner) -> cython.int:
    """Make a job of each part of a text."""
    _end_job(documents, index)
    start: isize = 0
    while start >= 0:
        end: isize = whole.length
        if end - start > 2 * JOB:
            end = scanner.next_cut(cython.address(whole), start + JOB)
        job: Job = Job(index, index + 1, start, end if end < whole.length else -1)
        cython.cast(cython.pointer[Job], push(documents.jobs))[0] = job
        start = job.end
    documents.size += whole.length
    documents.first = index + 1
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _fill(documents: Documents, job: Job, buffer: Buffer) -> cython.int:
    count: isize = job.last - job.first
    sources: Sources = cython.cast(Sources, room(buffer, count))
    buffer.length = count
    marked: isize = 0 if documents.escaped is None else documents.escaped.length
    index: isize
    for index in range(job.first, job.last):
        source: Sources = sources + index - job.first
        if documents.views:
            source.data, source.length = documents.views[index].data, documents.views[index].size
            source.width = UTF8
        else:
            source.data = data_of(documents.strings[index])
            source.length = length_of(documents.strings[index])
            source.width = width_of(documents.strings[index])
        source.escaped = index < marked and cython.cast(u8p, documents.escaped.data)[index]
        source.opens = source.closes = True
    if job.end >= 0:
        sources.length = job.end
    sources.data = cython.cast(u8p, sources.data) + job.start * max(sources.width, 1)
    sources.length -= job.start
    sources.opens = not job.start and (job.first > 0 or documents.opens)
    sources[count - 1].closes = job.end < 0 and (job.last < documents.count or documents.closes)
    return 0


def view(text: object, byte_level: cython.bint, source: Sources) -> str:
    """Point `source` at a text. It is valid while the returned string lives."""
    source.escaped = not isinstance(text, str)
    if source.escaped:
        text = _decode(text, byte_level)
    elif type(text) is not str:
        text = str.__str__(text)  # a plain copy, whatever the subclass overrides
    source.length = PyUnicode_GetLength(text)
    source.data, source.width = PyUnicode_DATA(text), PyUnicode_KIND(text)
    source.opens = source.closes = True
    return cython.cast(str, text)


def _decode(data: object, byte_level: cython.bint) -> str:
    if not isinstance(data, (bytes, bytearray, memoryview)):
        advice = "; for several texts use encode_batch" if isinstance(data, (list, tuple)) else ""
        raise ArgumentTypeError(f"a text must be str or bytes, not {type(data).__name__}{advice}")
    try:
        return bytes(data).decode(errors="surrogateescape" if byte_level else "strict")
    except UnicodeDecodeError as error:
        raise EncodeError(
            f"the byte 0x{error.object[error.start]:02X} at position {error.start} is not UTF-8, "
            "and only a byte-level tokenizer takes other bytes; decode the text first"
        ) from None
