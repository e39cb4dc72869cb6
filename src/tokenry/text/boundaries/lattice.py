"""All the ways to spell a passage in known words, and the cheapest with and without each cut."""

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, room
from cython.cimports.tokenry.engine.native import i32, isize
from cython.cimports.tokenry.engine.trie import Cursor, descend
from cython.cimports.tokenry.text.boundaries.lattice import Letterp, Word
from cython.cimports.tokenry.text.boundaries.lexicon import Lexicon

LONGEST = cython.declare(cython.const[isize], 24)
UNKNOWN_COST = cython.declare(cython.const[cython.int], 80)
NEVER = cython.declare(cython.const[isize], 1 << 60)


def weigh(lexicon: Lexicon, letters: Letterp, count: isize, words: Buffer) -> cython.int:
    """Fill in `count` letters and the one after them, by Viterbi's algorithm in both directions."""
    n: isize
    for n in range(count + 1):
        letters[n].behind = letters[n].ahead = letters[n].joined = NEVER
        letters[n].left = letters[n].right = letters[n].across = Word(-1, 0, 0, 0, 0)
    letters[0].behind = letters[count].ahead = words.length = 0
    for n in range(count):
        forward(lexicon, letters + n, min(count - n, LONGEST), words)
    letters[count].first = words.length
    for n in range(count - 1, -1, -1):
        backward(letters + n, cython.cast(cython.pointer[Word], words.data))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def forward(lexicon: Lexicon, here: Letterp, most: isize, words: Buffer) -> cython.int:
    """List the words that start here, and offer each to the place where it ends."""
    found = cython.cast(cython.pointer[Word], room(words, LONGEST))
    found[0] = Word(-1, 1, UNKNOWN_COST, 0, 0)
    count: isize = 1
    cursor: Cursor = lexicon.trie.root
    n: isize
    for n in range(most):
        if not descend(lexicon.trie, cython.address(cursor), here[n].code):
            break
        entry: i32 = cursor.value
        if entry >= 0:
            count += n > 0
            found[count - 1] = Word(entry, n + 1, lexicon.costs[entry], lexicon.tags[entry], 0)
    for n in range(count):
        end: Letterp = here + found[n].length
        if here.behind + found[n].cost < end.behind:
            end.behind, end.left = here.behind + found[n].cost, found[n]
    here.first = words.length
    words.length += count
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def backward(here: Letterp, words: cython.pointer[Word]) -> cython.void:
    """Choose among the words that start here, and offer each to the places inside it."""
    n: isize
    offset: isize
    for n in range(here.first, here[1].first):
        word: Word = words[n]
        ahead: isize = word.cost + here[word.length].ahead
        if ahead < here.ahead:
            here.ahead, here.right = ahead, word
        for offset in range(1, word.length):
            if here.behind + ahead < here[offset].joined:
                word.offset = offset
                here[offset].joined, here[offset].across = here.behind + ahead, word
