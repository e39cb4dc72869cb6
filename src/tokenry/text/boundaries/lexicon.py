"""A model's lexicon, in the form in which compiled code looks words up.

The plain version is a dict from each word, and each prefix of one, to its cost and its tag.
Splitting Chinese makes several look-ups for every letter, so:

- A word is known by a 64-bit key alone, and its text is never stored or compared. The key of a word
  follows from that of its prefix with one multiplication.
- An entry has 16 bytes and holds all that is known of the word, so a look-up reads one place.
- An entry has a 16-bit filter of the letters that can follow, which spares most failing look-ups.

More than half of the slots are free, which ends every probe. Two words with the same key would be
taken for each other, which among a million keys of 64 bits is not to be expected.

This is a table of its own because those of `native` are slower here. Splitting Chinese, Thai and
Japanese takes 7 to 11% more instructions with `StringTable`, and 11 to 19% more with `Trie`.
"""

from itertools import compress
from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.trie import Trie
from cython.cimports.tokenry.native.types import i32, isize, u32, u32p, u64
from cython.cimports.tokenry.text.boundaries.lexicon import (
    LexiconEntry,
    LexiconEntryp,
    extend_key,
    look_up,
)

if TYPE_CHECKING:
    from tokenry.text.boundaries.model import BoundaryModel

PLANE = cython.declare(cython.const[u32], 0x10000)  # only characters below this have variants
LARGE = cython.declare(cython.const[isize], 4 << 20)  # bytes; a smaller table seldom misses the TLB


@cython.final
@cython.cclass
class LexiconTable:
    """An open-addressed table of a model's words, which are spelled in their `usual_forms`.

    In a model of words, it also has every prefix of each word. In a model of sentences, the words
    with a tag are abbreviations, which `abbreviations` holds as well.
    """

    def __init__(self, model: BoundaryModel) -> None:
        words: str = model.lexicon + "\n" if model.lexicon else ""
        with_prefixes: cython.bint = model.unit == "words"
        self.size = 2 * (_count_prefixes(words) if with_prefixes else len(model.costs)) + 1
        self.memory = Buffer(cython.sizeof(LexiconEntry))
        self.entries = cython.cast(LexiconEntryp, self.memory.fill(self.size, 0))
        _enter(self, words, model.costs, model.tags, with_prefixes)
        tagged = () if with_prefixes else compress(words.split("\n"), model.tags)
        self.abbreviations = Trie([word.partition(" ")[0][::-1] for word in tagged])
        self.usual_forms = Buffer(cython.sizeof(u32))
        usual_forms: u32p = cython.cast(u32p, self.usual_forms.fill(PLANE, 0))
        code: u32
        for code in range(PLANE):
            usual_forms[code] = code
        for variant, usual in model.variants.items():
            if 0 <= variant < PLANE:
                usual_forms[variant] = usual & 0x1FFFFF  # features pack a character in 21 bits

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.memory, self.usual_forms, self.abbreviations)


def _restored(memory: Buffer, usual_forms: Buffer, abbreviations: Trie) -> LexiconTable:
    """A table from the cache folder. It is read at random, so a large one moves to huge pages."""
    lexicon: LexiconTable = LexiconTable.__new__(LexiconTable)
    lexicon.memory, lexicon.size = memory, memory.length
    if memory.length * memory.itemsize >= LARGE:
        lexicon.memory = Buffer(memory.itemsize)
        lexicon.memory.append(memory.data, memory.length)
    lexicon.entries = cython.cast(LexiconEntryp, lexicon.memory.data)
    lexicon.usual_forms, lexicon.abbreviations = usual_forms, abbreviations
    return lexicon


@cython.cfunc
def _count_prefixes(words: str) -> isize:
    """The number of distinct prefixes of the words, or more if the lines are not sorted."""
    count: isize = 0
    line: isize = 0
    back: isize = 0  # the distance to the line before while this line agrees with it, and then 0
    at: isize
    for at in range(len(words)):
        if words[at] == "\n":
            back, line = at + 1 - line, at + 1
        elif not back or words[at - back] != words[at]:
            back, count = 0, count + 1
    return count


@cython.cfunc
def _enter(
    lexicon: LexiconTable, words: str, costs: bytes, tags: bytes, with_prefixes: cython.bint
) -> cython.int:
    """Put each line of `words` in the table, and its prefixes too if they are wanted."""
    key: u64 = 0
    line: i32 = 0
    letter: cython.Py_UCS4
    for letter in words:
        if key and (with_prefixes or letter == "\n"):
            entry: LexiconEntryp = look_up(lexicon, key)
            entry.key = key
            if letter == "\n":
                entry.number, entry.cost, entry.tag = line + 1, costs[line], tags[line]
            else:
                entry.next |= 1 << (ord(letter) & 15)
        key = 0 if letter == "\n" else extend_key(key, ord(letter))
        line += letter == "\n"
    return 0
