"""The snippets that the cache lacks, gathered into a batch for the plain pipeline."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Snippets, Workspace
from cython.cimports.tokenry.engine.runtime.cache import (
    FIRST,
    LONGEST,
    SHORT,
    Cache,
    Key,
    differs,
    drop,
    flags_of,
    hash_key,
    home_of,
    short_key,
)
from cython.cimports.tokenry.engine.runtime.misses import RECENT_BITS, Miss
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.memory import copy_chunks, same_bytes
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.strings import String, Strings, string_at
from cython.cimports.tokenry.native.types import isize, u8p, u16, u16p, u32p

MOST_CONDITIONAL = cython.declare(cython.const[isize], 1 << 16)


@cython.final
@cython.cclass
class Misses:
    def __init__(self, work: Workspace) -> None:
        self.work = work
        self.waiting, self.texts = Buffer(cython.sizeof(Miss)), Buffer(1)
        self.conditional = Buffer(cython.sizeof(Key))

    def add(
        self, key: Key, text: cython.p_const_uchar, size: isize, blank_follows: cython.bint
    ) -> isize:
        """Add a snippet to the batch, unless it is there already, and give its number there."""
        number: isize = self.waiting.length
        recent: u16p = self.recent + (hash_key(key) >> (64 - RECENT_BITS))
        miss: cython.pointer[Miss] = (
            cython.cast(cython.pointer[Miss], self.waiting.data) + recent[0]
        )
        texts: u8p = cython.cast(u8p, self.texts.data)
        if recent[0] < number and not differs(miss.key, key) and size <= LONGEST:  # noqa: SIM102
            if size <= SHORT or same_bytes(texts + miss.place, text, size):
                return recent[0]
        recent[0] = cython.cast(u16, number)
        self.work.add(text, size, flags_of(key) & FIRST != 0)
        cython.cast(Pieces, self.work.pieces.data)[number].blank_follows = blank_follows
        miss = cython.cast(cython.pointer[Miss], push(self.waiting))
        miss.key, miss.size, miss.place = key, size * (size <= LONGEST), self.texts.length
        if miss.size > SHORT:
            copy_chunks(room(self.texts, size), text, size)
            self.texts.length += size
        return number

    def add_tokens(self, cache: Cache, texts: Strings, start: isize, end: isize) -> cython.int:
        """Add the tokens with these ids, if short, as if a document had had them."""
        id: isize
        for id in range(start, end):
            text: String = string_at(texts, id)
            if 0 < text.size <= SHORT and text.data[text.size - 1] > ord(" "):
                self.add(
                    short_key(cache.shapes + text.size, text.data), text.data, text.size, False
                )
        return 0

    def store(self, cache: Cache) -> cython.int:
        """Keep what the pipeline has made of them."""
        snippets: Snippets = cython.cast(Snippets, self.work.snippets.data)
        misses: cython.pointer[Miss] = cython.cast(cython.pointer[Miss], self.waiting.data)
        values: u32p = cython.cast(u32p, self.work.output.data)
        texts: u8p = cython.cast(u8p, self.texts.data)
        count: isize = self.waiting.length
        index: isize
        for index in range(count):
            prefetch(home_of(cache, misses[min(index + 24, count - 1)].key))
            miss: Miss = misses[index]
            snippet: Snippets = snippets + index
            if snippet.uses_options and miss.size:
                if self.conditional.length == MOST_CONDITIONAL:
                    continue
                self.conditional.append(cython.address(miss.key), 1)
            if miss.size:
                cache.store(
                    miss.key, texts + miss.place, miss.size, values + snippet.start, snippet.count
                )
        return 0

    def forget(self, cache: Cache) -> cython.void:
        """Drop what holds only under the present options, which are about to change."""
        index: isize
        for index in range(self.conditional.length):
            drop(cache, cython.cast(cython.pointer[Key], self.conditional.data)[index])
        self.conditional.length = 0

    def clear(self) -> cython.void:
        self.waiting.length = self.texts.length = 0
        self.work.clear()
