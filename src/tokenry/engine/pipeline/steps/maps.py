"""Rewriting each character by itself."""

from collections.abc import Mapping

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Rewriter, code_points
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, put
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.types import isize, u8, u32, u32p
from cython.cimports.tokenry.native.utf8 import write_utf8

from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import table_of_ranges
from tokenry.spec.alphabet import BYTE_ALPHABET
from tokenry.unicode import Ranges


@cython.final
@cython.cclass
class Map(Rewriter):
    """Replaces each character that has an entry in `images`."""

    images: Mapping[int, str]
    places: Buffer  # by character, up to the last with an image: its place in `pool`, or 0
    pool: Buffer  # each image's length, then its characters

    def __init__(self, images: Mapping[int, str]) -> None:
        self.images = images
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

    def cuts(self, later: Cuts) -> Cuts:
        images = {chr(c): image for c, image in self.images.items()}
        neighbours = later.neighbours.before_mapping(images)
        return Cuts(neighbours, later.ascii.without(images), later.cjk.without(self.images))


@cython.cclass
class Selective(Rewriter):
    """Rewrites the characters of one set."""

    table: bytes
    chosen: cython.p_const_uchar

    def __init__(self, characters: Ranges) -> None:
        self.table = table_of_ranges(characters)
        self.chosen = self.table

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def touches(self, work: Workspace) -> cython.bint:
        at: isize
        for at in range(work.chars.length):
            if self.chosen[cython.cast(u32p, work.chars.data)[at]]:
                return True
        return False


@cython.final
@cython.cclass
class Remove(Selective):
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        at: isize
        for at in range(piece.start, piece.end):
            if not self.chosen[chars[at]]:
                put(work, chars[at], at)
        return 0

    def cuts(self, later: Cuts) -> Cuts:
        """Never beside a character that is removed, since the real neighbour is further off."""
        cuts = later.neighbours
        return Cuts(cuts.where(self.table, lambda a, b, left, right: not (a or b or left & right)))


@cython.final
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
            if self.chosen[chars[at]]:
                put(work, ord(" "), at)
                put(work, chars[at], at)
                put(work, ord(" "), at)
            else:
                put(work, chars[at], at)
        return 0

    def cuts(self, later: Cuts) -> Cuts:
        last, first = later.neighbours.left.union(" "), later.neighbours.right.union(" ")

        def is_safe(a: int, b: int, left: int, right: int) -> bool:
            return not (last if a else left) & (first if b else right)

        return Cuts(later.neighbours.where(self.table, is_safe))


@cython.final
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

    def cuts(self, later: Cuts) -> Cuts:
        ascii_images = {chr(b): BYTE_ALPHABET[b] for b in range(0x80)}
        return Cuts(later.neighbours.before_mapping(ascii_images, others=BYTE_ALPHABET[0x80:]))
