"""The list that a split of a text returns: of strings, of spans or of `Word`s."""

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.object import PyObject
from cython.cimports.cpython.ref import Py_INCREF, Py_XDECREF
from cython.cimports.cpython.unicode import (
    PyUnicode_DATA,
    PyUnicode_KIND,
    PyUnicode_READ,
    PyUnicode_Substring,
)
from cython.cimports.tokenry.engine.native import isize, mix, u64
from cython.cimports.tokenry.text.output import (
    SHORT_BITS,
    SHORTS,
    SPANS,
    TEXTS,
    PyObject_GC_UnTrack,
    Short,
    new_tuple,
)

from tokenry.errors import ArgumentTypeError
from tokenry.text.word import Word


def require_str(text: object) -> None:
    if not isinstance(text, str):
        advice = "decode it first" if isinstance(text, bytes) else "pass one text at a time"
        raise ArgumentTypeError(f"text must be a str, not {type(text).__name__}; {advice}")


@cython.final
@cython.no_gc
@cython.freelist(4)
@cython.cclass
class Output:
    """`found` holds the parts of `text` so far, in one `form`."""


def begin(text: Any, form: isize) -> Output:
    """An empty output for a caller's argument, which may be of a subclass of `str`."""
    if type(text) is not str:
        require_str(text)
        text = str.__str__(text)
    output: Output = Output.__new__(Output)
    output.text, output.form, output.found, output.end = text, form, [], -1
    return output


def put(output: Output, start: isize, end: isize, kind: Any) -> cython.int:
    """Add a part. Only a `Word` has a `kind`: a name, or a function that gives it for a string."""
    if output.form == TEXTS:
        output.found.append(substring(output.text, start, end))
        return 0
    boxed_start: object = output.boxed_end if start == output.end else start
    output.end, output.boxed_end = end, end
    item: object
    if output.form == SPANS:
        item = (boxed_start, output.boxed_end)
    else:
        string = substring(output.text, start, end)
        name = kind if type(kind) is str else kind(string)
        item = new_tuple(Word, ((string, boxed_start, output.boxed_end, name),), cython.NULL)
    PyObject_GC_UnTrack(cython.cast(cython.p_void, item))  # it is in no cycle: spare the collector
    output.found.append(item)
    return 0


def from_spans(text: object, spans: list[tuple[int, int]], form: isize, kind: object) -> list[Any]:
    """The parts that another library found, which must lie within the text."""
    output: Output = begin(text, form)
    for start, end in spans:
        put(output, start, end, kind)
        PyErr_CheckSignals()
    return output.found  # type: ignore[no-any-return]


def substring(text: str, start: isize, end: isize) -> Any:
    if end - start > 3:
        return PyUnicode_Substring(text, start, end)
    key: u64 = 0
    at: isize
    for at in range(start, end):
        code: u64 = PyUnicode_READ(PyUnicode_KIND(text), PyUnicode_DATA(text), at)
        key = key << 21 | code + 1
    short: cython.pointer[Short] = SHORTS + (mix(key) >> 64 - SHORT_BITS)
    if short.key != key or short.string == cython.NULL:
        string = PyUnicode_Substring(text, start, end)
        Py_INCREF(string)
        Py_XDECREF(short.string)
        short.key, short.string = key, cython.cast(cython.pointer[PyObject], string)
    return cython.cast(object, short.string)
