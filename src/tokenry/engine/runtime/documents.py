"""A call's texts, as compiled code reads them, divided into jobs of about equal size."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Iterable

import cython
from cython.cimports.tokenry.engine.cuts.scanner import UTF8, Scanner, Source, Sources
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.python import (
    PyUnicode_DATA,
    PyUnicode_GetLength,
    PyUnicode_KIND,
)
from cython.cimports.tokenry.native.strings import String
from cython.cimports.tokenry.native.types import isize
from cython.cimports.tokenry.native.views import TextViews

from tokenry.errors import ArgumentTypeError, EncodeError

# Characters in a job: enough to hide the cost of handing it out, few enough to share them evenly.
JOB = cython.declare(cython.const[isize], 1 << 18)
# What a document costs beyond its characters.
OVERHEAD = cython.declare(cython.const[isize], 16)


@cython.final
@cython.cclass
class Documents:
    """A long document is divided at safe cuts, so that threads can share it."""

    def __init__(self, texts: Iterable[object], scanner: Scanner, byte_level: cython.bint) -> None:
        self.sources, self.size = Buffer(cython.sizeof(Source)), 0
        self.copies: list[str] = []
        if isinstance(texts, TextViews):
            _add_views(self, texts, scanner)
        else:
            _add_strings(self, tuple(texts), scanner, byte_level)
        self.jobs = []
        sources: Sources = cython.cast(Sources, self.sources.data)
        first: isize = 0
        load: isize = 0
        index: isize
        for index in range(self.sources.length):
            self.size += sources[index].length
            load += sources[index].length + OVERHEAD
            if load >= JOB or index + 1 == self.sources.length:
                self.jobs.append((first, index + 1))
                first, load = index + 1, 0


@cython.cfunc
def _add_views(documents: Documents, texts: TextViews, scanner: Scanner) -> cython.int:
    documents.held = texts
    room(documents.sources, texts.items.length)
    index: isize
    for index in range(texts.items.length):
        text: String = cython.cast(cython.pointer[String], texts.items.data)[index]
        _add(documents, Source(text.data, text.size, UTF8, False, True, True), scanner)
    return 0


@cython.cfunc
def _add_strings(
    documents: Documents, texts: tuple[object, ...], scanner: Scanner, byte_level: cython.bint
) -> cython.int:
    documents.held = texts
    room(documents.sources, len(texts))
    whole = cython.declare(Source)
    index: isize = 0
    try:
        for index in range(len(texts)):
            check_signals(index)
            text = texts[index]
            if (plain := view(text, byte_level, cython.address(whole))) is not text:
                documents.copies.append(plain)
            _add(documents, whole, scanner)
    except (ArgumentTypeError, EncodeError) as error:
        raise error.within(f"texts[{index}]") from None
    return 0


@cython.cfunc
@cython.inline
def _add(documents: Documents, rest: Source, scanner: Scanner) -> cython.int:
    while rest.length > 2 * JOB:
        end: isize = scanner.next_cut(cython.address(rest), JOB)
        if end == rest.length:
            break
        part: Sources = cython.cast(Sources, push(documents.sources))
        part[0] = rest
        part.length, part.closes = end, False
        rest.data = cython.cast(cython.p_const_char, rest.data) + end * max(rest.width, 1)
        rest.length, rest.opens = rest.length - end, False
    cython.cast(Sources, push(documents.sources))[0] = rest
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
