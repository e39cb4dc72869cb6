"""Rewriting each character by itself."""

from collections.abc import Mapping

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Rewriter, code_points
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, put
from cython.cimports.tokenry.native.buffer import Buffer, byte_at, push, sparse_table
from cython.cimports.tokenry.native.types import isize, u8, u32, u32p
from cython.cimports.tokenry.native.utf8 import write_utf8

from tokenry.native.alphabet import BYTE_ALPHABET


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Map(Rewriter):
    """Replaces each character that has an entry in `images`."""

    places: Buffer  # by character, up to the last with an image: its place in `pool`, or 0
    pool: Buffer  # each image's length, then its characters

    def __init__(self, images: Mapping[int, str]) -> None:
        self.places, self.pool = Buffer(4), Buffer(4)
        places: u32p = cython.cast(u32p, self.places.fill(max(images, default=0) + 2, 0))
        self.pool.fill(1, 0)
        image: str
        for c, image in images.items():
            places[c] = self.pool.length
            cython.cast(u32p, push(self.pool))[0] = len(image)
            for character in image:
                cython.cast(u32p, push(self.pool))[0] = ord(character)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def place(self, c: u32) -> u32:
        return cython.cast(u32p, self.places.data)[min(c, self.places.length - 1)]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def touches(self, work: Workspace) -> cython.bint:
        at: isize
        for at in range(work.chars.length):
            if self.place(cython.cast(u32p, work.chars.data)[at]):
                return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        pool: u32p = cython.cast(u32p, self.pool.data)
        done: isize = piece.start
        at: isize
        for at in range(piece.start, piece.end):
            place: u32 = self.place(chars[at])
            if place:
                work.keep(done, at)
                work.put_all(pool + place + 1, pool[place], at)
                done = at + 1
        return work.keep(done, piece.end)


@cython.cclass
class Selective(Rewriter):
    """Rewrites the characters that have a 1 in a table."""

    chosen: Buffer

    def __init__(self, table: bytes) -> None:
        self.chosen = sparse_table(table)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def touches(self, work: Workspace) -> cython.bint:
        at: isize
        for at in range(work.chars.length):
            if byte_at(self.chosen, cython.cast(u32p, work.chars.data)[at]):
                return True
        return False


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Remove(Selective):
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        at: isize
        for at in range(piece.start, piece.end):
            if not byte_at(self.chosen, chars[at]):
                put(work, chars[at], at)
        return 0


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class PadWithSpaces(Selective):
    """Puts a space on each side."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        at: isize
        for at in range(piece.start, piece.end):
            if byte_at(self.chosen, chars[at]):
                put(work, ord(" "), at)
                put(work, chars[at], at)
                put(work, ord(" "), at)
            else:
                put(work, chars[at], at)
        return 0


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class ToByteAlphabet(Rewriter):
    """Writes each byte of UTF-8 as its character in the byte-level alphabet."""

    alphabet: Buffer

    def __init__(self) -> None:
        self.alphabet = code_points(BYTE_ALPHABET)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        encoded = cython.declare(u8[4])
        at: isize
        index: isize
        for at in range(piece.start, piece.end):
            size: isize = write_utf8(encoded, cython.cast(u32p, work.chars.data)[at])
            for index in range(size):
                put(work, cython.cast(u32p, self.alphabet.data)[encoded[index]], at)
        return 0
