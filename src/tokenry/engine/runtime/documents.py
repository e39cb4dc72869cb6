"""A call's texts, as compiled code reads them, divided into jobs of about equal size."""

from collections.abc import Iterable

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tokenry.engine.cuts.scanner import Scanner, Source, Sources
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.python import (
    PyUnicode_DATA,
    PyUnicode_GetLength,
    PyUnicode_KIND,
)
from cython.cimports.tokenry.native.types import isize

from tokenry.errors import ArgumentTypeError, EncodeError

# Characters in a job: enough to hide the cost of handing it out, few enough to share them evenly.
JOB = cython.declare(cython.const[isize], 1 << 18)
# What a document costs beyond its characters.
OVERHEAD = cython.declare(cython.const[isize], 16)


@cython.final
@cython.cclass
class Documents:
    """`jobs` are ranges of `sources`. A long document is divided at safe cuts."""

    def __init__(self, texts: Iterable[object], scanner: Scanner, byte_level: cython.bint) -> None:
        self.texts: list[str] = []  # which keeps their memory alive
        self.jobs: list[tuple[int, int]] = []
        self.sources = Buffer(cython.sizeof(Source))
        self.size = 0
        whole = cython.declare(Source)
        first: isize = 0
        load: isize = 0
        for item in texts:
            try:
                text: str = view(item, byte_level, cython.address(whole))
            except (ArgumentTypeError, EncodeError) as error:
                raise error.within(f"texts[{len(self.texts)}]") from None
            self.texts.append(text)
            self.size += whole.length
            start: isize = 0
            while True:
                end: isize = whole.length
                if end - start > 2 * JOB:
                    end = scanner.next_cut(text, start + JOB, whole.escaped)
                part: Sources = cython.cast(Sources, push(self.sources))
                part[0] = whole
                part.data = cython.cast(cython.p_const_char, whole.data) + start * whole.width
                part.length, part.opens, part.closes = end - start, start == 0, end == whole.length
                load += part.length + OVERHEAD
                if load >= JOB:
                    self.jobs.append((first, self.sources.length))
                    first, load = self.sources.length, 0
                    PyErr_CheckSignals()
                if end == whole.length:
                    break
                start = end
        if load:
            self.jobs.append((first, self.sources.length))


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
