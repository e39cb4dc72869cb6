"""Builds the list that splitting a text returns: of strings, of spans or of `Word`s."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_Substring
from cython.cimports.tokenry.native.python import untracked
from cython.cimports.tokenry.native.types import isize
from cython.cimports.tokenry.text.output import SPANS, TEXTS, new_tuple

from tokenry.errors import ArgumentTypeError
from tokenry.text.word import Word


def require_str(text: object) -> None:
    """Refuse a text that is not a `str`, with advice on what to pass."""
    if not isinstance(text, str):
        advice = "decode it first" if isinstance(text, bytes) else "pass one text at a time"
        raise ArgumentTypeError(f"text must be a str, not {type(text).__name__}; {advice}")


@cython.final
@cython.no_gc
@cython.freelist(4)
@cython.cclass
class Output:
    """The parts of `text` that have been `found` so far, all in one `form`."""


def begin(text: Any, form: isize) -> Output:
    """An empty output for a caller's argument, which may be of a subclass of `str`."""
    if type(text) is not str:
        require_str(text)
        text = str.__str__(text)
    output: Output = Output.__new__(Output)
    output.text, output.form, output.found, output.end = text, form, [], -1
    return output


def put(output: Output, start: isize, end: isize, kind: Any) -> cython.int:
    """Add the part `start:end`. For a `Word`, `kind` is a name or a function of its text."""
    if output.form == TEXTS:
        output.found.append(PyUnicode_Substring(output.text, start, end))
        return 0
    boxed_start: object = output.boxed_end if start == output.end else start
    output.end, output.boxed_end = end, end
    item: object
    if output.form == SPANS:
        item = (boxed_start, output.boxed_end)
    else:
        string = PyUnicode_Substring(output.text, start, end)
        name = kind if type(kind) is str else kind(string)
        item = new_tuple(Word, ((string, boxed_start, output.boxed_end, name),), cython.NULL)
    untracked(item)
    output.found.append(item)
    return 0


def from_spans(text: object, spans: list[tuple[int, int]], form: isize, kind: object) -> list[Any]:
    """The parts at some spans, which must lie within the text, in one of the forms."""
    output: Output = begin(text, form)
    for start, end in spans:
        put(output, start, end, kind)
        PyErr_CheckSignals()
    return output.found


def locate(text: object, tokens: list[str]) -> list[int]:
    """Where each token starts, if nothing but white space lies between them."""
    whole: str = str.__str__(text)
    starts = []
    at: isize = 0
    token: str
    for token in tokens:
        while at < len(whole) and whole[at] != token[0]:
            at += 1
        starts.append(at)
        at += len(token)
    return starts
