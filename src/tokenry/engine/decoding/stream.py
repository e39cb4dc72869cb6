"""Decoding one id at a time, as a model writes them."""

from codecs import utf_8_decode
from operator import index
from os.path import commonprefix
from typing import Any

import cython
from cython.cimports.cpython.long import PyLong_AsLongAndOverflow, PyLong_CheckExact
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8Stateful

from tokenry.engine.decoding.chain import Chain
from tokenry.engine.decoding.ids import pack_ids
from tokenry.engine.decoding.run import Run
from tokenry.engine.decoding.table import Table
from tokenry.native.strings import Strings


@cython.final
@cython.cclass
class Stream:
    """The text that follows a prompt. Its steps and `flush` join up to what `decode` gives."""

    _chain: Chain
    _table: Table
    _tokens: Strings
    _ready: list[Any]  # the text of each ordinary id that is whole characters, once it was met
    _skip_special: cython.bint
    _special: set[int]
    _errors: bytes
    _run: Any  # a Run, until the table can take over
    _partial: bytes  # the start of a character
    _shown: str  # the end of the prompt's text, which the run has yet to release

    def __init__(
        self,
        chain: Chain,
        table: Table,
        tokens: Strings,
        ready: list[Any],
        special: set[int],
        skip_special: cython.bint,
        prompt: bytes,
    ) -> None:
        self._chain, self._table, self._tokens, self._ready = chain, table, tokens, ready
        self._special, self._skip_special = special, skip_special
        self._errors = chain.errors.encode()
        self._run = None if chain.uniform else Run(chain)
        self._partial, self._shown = b"", ""
        released = (
            self._text(self.step_bytes(memoryview(prompt).cast("I")), False) if prompt else ""
        )
        if not chain.tabular:
            ids = table.kept(prompt, self._skip_special)
            whole = Run(chain).feed([tokens[id] for id in ids], True)
            self._shown = utf_8_decode(whole, chain.errors, False)[0][len(released) :]

    def step(self, id: Any) -> str:
        """The text that this id completes, which may be none, and is never half a character."""
        if self._run is not None or self._partial:
            return self._text(self._bytes(id), False)
        if PyLong_CheckExact(id):
            overflow: cython.int = 0
            number: cython.long = PyLong_AsLongAndOverflow(id, cython.address(overflow))
            if 0 <= number < len(self._ready) and self._ready[number] is not None:
                return self._ready[number]
        text = self._text(self._bytes(id), False)
        if not self._partial and index(id) not in self._special:
            self._ready[id] = text
        return text

    def step_bytes(self, ids: object, final: cython.bint = False) -> bytes:
        """Many steps at once, which join up to what `decode_bytes` gives. `final` also flushes."""
        packed = pack_ids(ids, len(self._tokens))
        if self._chain.tabular:
            data, start = b"", 0
            while self._run is not None:
                id, start = self._table.next_kept(packed, start, self._skip_special)
                if id is None:
                    data = self._run.feed([], True) if final else b""
                    break
                data = self._bytes(id)
            data = self._table.join(data, packed, start, self._skip_special)
        else:
            kept = self._table.kept(packed, self._skip_special)
            data = self._run.feed([self._tokens[id] for id in kept], bool(final))
        if self._shown:
            return self._text(data, final).encode()
        data, self._partial = self._partial + data, b""
        return data

    def flush(self) -> str:
        """Whatever was held back, with U+FFFD for a character that was left unfinished."""
        return self._text(b"" if self._run is None else self._run.feed([], True), True)

    @cython.cfunc
    def _bytes(self, id: Any) -> bytes:
        data = self._table.get(id, self._skip_special)
        if self._run is not None and not (self._skip_special and index(id) in self._special):
            if not self._chain.tabular:
                data = self._run.feed([self._tokens[id]], False)
            elif data := self._run.open(self._tokens[id]):
                self._run = None
        return data

    @cython.cfunc
    def _text(self, data: bytes, final: cython.bint) -> str:
        if self._partial:
            data = self._partial + data
        used: cython.Py_ssize_t = len(data)
        text: str = PyUnicode_DecodeUTF8Stateful(
            data, used, self._errors, cython.NULL if final else cython.address(used)
        )
        self._partial = data[used:]
        if self._shown and text:
            same = len(commonprefix([self._shown, text]))  # noqa: RUF071 (text, not paths)
            self._shown = self._shown[same:] if same == len(text) else ""
            return text[same:]
        return text
