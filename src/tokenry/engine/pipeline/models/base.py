"""What the models share: the loop over pieces, and what becomes of text that has no token."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Step
from cython.cimports.tokenry.engine.pipeline.workspace import (
    ENDS_SNIPPET,
    NO_TOKEN,
    OPENS_WORD,
    Pieces,
    Record,
    Snippets,
    Workspace,
    emit,
    note_options_used,
)
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.types import isize, u8, u32, u32p
from cython.cimports.tokenry.native.utf8 import is_escape, write_utf8

from tokenry.errors import EncodeError, Option

if TYPE_CHECKING:
    from tokenry.spec.models import Vocabulary


@cython.cclass
class Model(Step):
    """The last step, which turns each piece into ids. `unk` and `byte_ids` have -1 for none."""

    def __init__(self, spec: Vocabulary, byte_fallback: bool = False) -> None:
        self.unk = -1 if spec.unk_id is None else spec.unk_id
        spelled = {}
        if byte_fallback:
            spelled = {t: id for id, t in enumerate(spec.tokens) if t and t.startswith("<0x")}
        self.byte_ids = [spelled.get(f"<0x{byte:02X}>", -1) for byte in range(256)]

    def prepare(self, work: Workspace) -> cython.int:
        """Work on the whole batch, ahead of `encode`. May give pieces their token."""
        return 0

    def encode(self, work: Workspace, piece: Pieces) -> cython.int:
        raise NotImplementedError

    def run(self, work: Workspace) -> cython.int:
        self.prepare(work)
        piece: Pieces = cython.cast(Pieces, work.pieces.data)
        stop: Pieces = piece + work.pieces.length
        index: isize
        for index in range(work.snippets.length):
            snippet: Snippets = cython.cast(Snippets, work.snippets.data) + index
            first: isize = work.output.length
            while piece < stop and piece.snippet == index:
                before: isize = work.output.length
                if piece.token >= 0:
                    emit(work, piece.token, piece.start, piece.end)
                elif piece.start < piece.end:
                    self.encode(work, piece)
                if work.aligned and piece.start < piece.end:
                    _open_word(work, before)
                check_interrupt(work, 1)
                piece += 1
            if work.aligned:
                _end_snippet(work, first, snippet.length)
            snippet.start, snippet.count = first, work.output.length - first
        return 0

    def can_fall_back(self, c: u32) -> cython.bint:
        """Whether each byte of this character has a token such as `<0x41>`."""
        encoded = cython.declare(u8[4])
        index: isize
        for index in range(write_utf8(encoded, c)):  # noqa: SIM110 - all() needs the GIL
            if self.byte_ids[encoded[index]] < 0:
                return False
        return True

    def unknown(self, work: Workspace, piece: Pieces, start: isize, end: isize) -> cython.int:
        """Deal with characters that have no token, where there is no unknown token either."""
        note_options_used(work, piece)
        if not work.skip_unknown:
            with cython.gil:
                raise EncodeError(
                    f"the vocabulary cannot spell {_describe(work.text(start, end))} and has no "
                    "unknown token; pass ",
                    Option("on_unknown", "skip"),
                    " to leave such text out",
                )
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _open_word(work: Workspace, first: isize) -> cython.int:
    """Mark the first record of a piece. One that gave no token counts as a word too."""
    if work.output.length == first:
        _add_blank(work, 0)
    cython.cast(u32p, work.output.data)[first] |= OPENS_WORD
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _end_snippet(work: Workspace, first: isize, length: u32) -> cython.int:
    """Make the last record of a snippet tell its length."""
    output: u32p = cython.cast(u32p, work.output.data)
    if work.output.length == first or output[work.output.length - 1] != length:
        _add_blank(work, length)
    cython.cast(u32p, work.output.data)[work.output.length - 3] |= ENDS_SNIPPET
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _add_blank(work: Workspace, end: u32) -> cython.int:
    record: Record = Record(head=NO_TOKEN, start=end, end=end)
    return work.output.append(cython.address(record), 3)


def _describe(text: str) -> str:
    if len(text) > 1:
        return repr(text[:40])
    if is_escape(ord(text)):
        return f"the byte 0x{ord(text) & 0xFF:02X}"
    return f"{text!r} (U+{ord(text):04X})"
