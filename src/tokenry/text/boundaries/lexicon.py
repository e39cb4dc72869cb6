"""A model's known words and character variants, as compiled code looks them up."""

from itertools import compress

import cython
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.trie import Trie
from cython.cimports.tokenry.native.types import i32, isize, u32, u32p, u64
from cython.cimports.tokenry.text.boundaries.lexicon import Entry, Entryp, longer, look_up

from tokenry.text.boundaries.model import BoundaryModel

PLANE = cython.declare(cython.const[u32], 0x10000)


@cython.final
@cython.cclass
class Lexicon:
    """A hash table of words spelled in `readings`, in which a whole word takes one probe.

    For words, it also has the start of each. For sentences, the words with a tag are
    abbreviations, and `endings` has them backwards.
    """

    def __init__(self, model: BoundaryModel) -> None:
        words: str = model.lexicon + "\n" if model.lexicon else ""
        with_starts: cython.bint = model.unit == "words"
        self.size = 2 * (_count_starts(words) if with_starts else len(model.costs)) + 1
        self.memory = Buffer(cython.sizeof(Entry))
        self.entries = cython.cast(Entryp, self.memory.fill(self.size, 0))
        _enter(self, words, model.costs, model.tags, with_starts)
        abbreviations = () if with_starts else compress(words.split("\n"), model.tags)
        self.endings = Trie([word[::-1] for word in abbreviations])
        self.readings = Buffer(cython.sizeof(u32))
        readings: u32p = cython.cast(u32p, self.readings.fill(PLANE, 0))
        code: u32
        for code in range(PLANE):
            readings[code] = code
        for variant, usual in model.variants.items():
            if 0 <= variant < PLANE:
                readings[variant] = usual & 0x1FFFFF


@cython.cfunc
def _count_starts(words: str) -> isize:
    """At least the number of distinct starts of words; exactly that, if the lines are in order."""
    count: isize = 0
    line: isize = 0
    back: isize = 0  # to the line before, for as long as this one agrees with it
    at: isize
    for at in range(len(words)):
        if words[at] == "\n":
            back, line = at + 1 - line, at + 1
        elif not back or words[at - back] != words[at]:
            back, count = 0, count + 1
    return count


@cython.cfunc
def _enter(
    lexicon: Lexicon, words: str, costs: bytes, tags: bytes, with_starts: cython.bint
) -> cython.int:
    key: u64 = 0
    line: i32 = 0
    letter: cython.Py_UCS4
    for letter in words:
        if key and (with_starts or letter == "\n"):
            entry: Entryp = look_up(lexicon, key)
            entry.key = key
            if letter == "\n":
                entry.number, entry.cost, entry.tag = line + 1, costs[line], tags[line]
            else:
                entry.next |= 1 << (ord(letter) & 15)
        key = 0 if letter == "\n" else longer(key, ord(letter))
        line += letter == "\n"
    return 0
