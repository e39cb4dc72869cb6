"""Finds the cheapest spellings of a passage in known words, with and without a cut at each place.

The plain version is Viterbi's algorithm, run in both directions:

    for word in words:              # every word of the lexicon that occurs, by its start
        left[word.end] = min(left[word.end], left[word.start] + word.cost)
    for word in reversed(words):
        right[word.start] = min(right[word.start], word.cost + right[word.end])
        for place in range(word.start + 1, word.end):
            across[place] = min(across[place], left[word.start] + word.cost + right[word.end])

A cut at a place then costs `left + right`, and no cut costs `across`. Two tricks:

- A cost is packed with the word that gave it into one number, a `Path`. A `min` then keeps both,
  with no branch to mispredict.
- The slots for a letter's first three look-ups are fetched AHEAD letters before they are read.

A word has at most LONGEST letters and a lattice MOST_LETTERS, so a word's index fits 24 bits and
any real cost is below NEVER. Two blank letters must follow the last, for the prefetch to read.
"""

import cython
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u64
from cython.cimports.tokenry.text.boundaries.characters import Kind
from cython.cimports.tokenry.text.boundaries.lattice import (
    LatticeWord,
    LatticeWordp,
    Letterp,
    cost_of,
    path_of,
)
from cython.cimports.tokenry.text.boundaries.lexicon import (
    LexiconEntryp,
    LexiconTable,
    extend_key,
    home_slot,
    look_up,
)

LONGEST = cython.declare(cython.const[isize], 24)  # letters in a word
UNKNOWN_COST = cython.declare(cython.const[cython.int], 80)  # of a letter that is no word
NEVER = cython.declare(cython.const[u64], 1 << 30)  # the cost where no path is known
AHEAD = cython.declare(cython.const[isize], 8)  # letters between a prefetch and its use


def find_paths(lexicon: LexiconTable, letters: Letterp, count: isize, found: Buffer) -> cython.int:
    """Fill in the paths of `count` letters and of the one after them. `found` gets the words."""
    found.length = 0
    cython.cast(LatticeWordp, push(found))[0] = LatticeWord(
        -1, 0, 0, 0, 0
    )  # number 0, which stands for none
    n: isize
    for n in range(count + 1):
        letters[n].left = letters[n].right = letters[n].across = path_of(NEVER, 0, 0)
    for n in range(-AHEAD, count):
        if n + AHEAD < count and letters[n + AHEAD].kind >= Kind.HAN:
            later: Letterp = letters + n + AHEAD
            key: u64 = extend_key(later.code, later[1].code)
            prefetch(home_slot(lexicon, later.code))
            prefetch(home_slot(lexicon, key))
            prefetch(home_slot(lexicon, extend_key(key, later[2].code)))
        if n >= 0:
            list_words(lexicon, letters, n, min(count - n, LONGEST), found)
    letters[0].left = letters[count].right = 0
    words: LatticeWordp = cython.cast(LatticeWordp, found.data)
    for n in range(1, found.length):
        forward(letters + words[n].start, words[n], n)
    for n in range(found.length - 1, 0, -1):
        backward(letters + words[n].start, words[n], n)
    return 0


@cython.cfunc
@cython.inline
def list_words(
    lexicon: LexiconTable, letters: Letterp, start: isize, most: isize, found: Buffer
) -> cython.int:
    """Add the words that start at a letter. The letter by itself is always one of them."""
    words: LatticeWordp = cython.cast(LatticeWordp, room(found, LONGEST))
    here: Letterp = letters + start
    key: u64 = here.code
    entry: LexiconEntryp = look_up(lexicon, key)
    words[0] = LatticeWord(
        entry.number - 1, start, 1, entry.cost if entry.number else UNKNOWN_COST, entry.tag
    )
    count: isize = 1
    length: isize = 1
    # The filter says if a word may go on with the next letter. A miss has no bits, and so ends it.
    while length < most and entry.next >> (here[length].code & 15) & 1:
        key = extend_key(key, here[length].code)
        entry = look_up(lexicon, key)
        length += 1
        words[count] = LatticeWord(entry.number - 1, start, length, entry.cost, entry.tag)
        count += entry.number > 0  # a mere prefix is overwritten by the next word
    found.length += count
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def forward(here: Letterp, word: LatticeWord, index: isize) -> cython.void:
    """Offer a word to the place where it ends."""
    end: Letterp = here + word.length
    end.left = min(end.left, path_of(cost_of(here.left) + word.cost, 0, index))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def backward(here: Letterp, word: LatticeWord, index: isize) -> cython.void:
    """Offer a word to the place where it starts, and to those inside it."""
    ahead: isize = word.cost + cost_of(here[word.length].right)
    here.right = min(here.right, path_of(ahead, 0, index))
    whole: isize = cost_of(here.left) + ahead
    offset: isize
    for offset in range(1, word.length):
        here[offset].across = min(here[offset].across, path_of(whole, offset, index))
