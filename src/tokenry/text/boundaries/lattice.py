"""All the ways to spell a passage in known words, and the cheapest with and without each cut."""

import cython
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u64
from cython.cimports.tokenry.text.boundaries.characters import Kind
from cython.cimports.tokenry.text.boundaries.lattice import Letterp, Word, Wordp, cost_of, way_of
from cython.cimports.tokenry.text.boundaries.lexicon import Entryp, Lexicon, home, longer, look_up

LONGEST = cython.declare(cython.const[isize], 24)
UNKNOWN_COST = cython.declare(cython.const[cython.int], 80)
NEVER = cython.declare(cython.const[u64], 1 << 30)
AHEAD = cython.declare(cython.const[isize], 8)  # letters between a prefetch and its use


def weigh(lexicon: Lexicon, letters: Letterp, count: isize, found: Buffer) -> cython.int:
    """Fill in `count` letters and the one after them, by Viterbi's algorithm in both directions."""
    found.length = 0
    cython.cast(Wordp, push(found))[0] = Word(-1, 0, 0, 0, 0)
    n: isize
    for n in range(count + 1):
        letters[n].left = letters[n].right = letters[n].across = way_of(NEVER, 0, 0)
    for n in range(-AHEAD, count):
        if n + AHEAD < count and letters[n + AHEAD].kind >= Kind.HAN:
            later: Letterp = letters + n + AHEAD
            key: u64 = longer(later.code, later[1].code)
            prefetch(home(lexicon, later.code))
            prefetch(home(lexicon, key))
            prefetch(home(lexicon, longer(key, later[2].code)))
        if n >= 0:
            list_words(lexicon, letters, n, min(count - n, LONGEST), found)
    letters[0].left = letters[count].right = 0
    words: Wordp = cython.cast(Wordp, found.data)
    for n in range(1, found.length):
        forward(letters + words[n].start, words[n], n)
    for n in range(found.length - 1, 0, -1):
        backward(letters + words[n].start, words[n], n)
    return 0


@cython.cfunc
@cython.inline
def list_words(
    lexicon: Lexicon, letters: Letterp, start: isize, most: isize, found: Buffer
) -> cython.int:
    """Add the words that start at a letter. It is always one by itself."""
    words: Wordp = cython.cast(Wordp, room(found, LONGEST))
    here: Letterp = letters + start
    key: u64 = here.code
    entry: Entryp = look_up(lexicon, key)
    words[0] = Word(
        entry.number - 1, start, 1, entry.cost if entry.number else UNKNOWN_COST, entry.tag
    )
    count: isize = 1
    length: isize = 1
    while length < most and entry.next >> (here[length].code & 15) & 1:
        key = longer(key, here[length].code)
        entry = look_up(lexicon, key)
        length += 1
        words[count] = Word(entry.number - 1, start, length, entry.cost, entry.tag)
        count += entry.number > 0
    found.length += count
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def forward(here: Letterp, word: Word, index: isize) -> cython.void:
    """Offer a word to the place where it ends."""
    end: Letterp = here + word.length
    end.left = min(end.left, way_of(cost_of(here.left) + word.cost, 0, index))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def backward(here: Letterp, word: Word, index: isize) -> cython.void:
    """Offer a word to the place where it starts, and to those inside it."""
    ahead: isize = word.cost + cost_of(here[word.length].right)
    here.right = min(here.right, way_of(ahead, 0, index))
    whole: isize = cost_of(here.left) + ahead
    offset: isize
    for offset in range(1, word.length):
        here[offset].across = min(here[offset].across, way_of(whole, offset, index))
