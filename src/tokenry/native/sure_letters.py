"""The letters that byte-level BPE is sure to make of their bytes, so that it can start from them.

A letter of two or three bytes takes one or two merges, the last of which has `last_rank`. Until the
letter is whole, only merges up to that rank happen. So it is sure to form if every merge that could
interfere ranks later: one that uses the whole letter, one that joins its *head* (its first bytes)
to what comes before, and one that joins its *tail* (its last bytes) to what comes after.

If "д" is D0 + B4 at rank 300, and " " + D0 has rank 150, then "д" is not sure after a space.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.merges import Merge, MergeList
from cython.cimports.tokenry.native.strings import String, Strings, string_at
from cython.cimports.tokenry.native.sure_letters import Letter
from cython.cimports.tokenry.native.types import isize, u32, u32p
from cython.cimports.tokenry.native.utf8 import is_continuation, read_utf8


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class SureLetters:
    """Each of the `merges` must be the one that its token's own text ends with."""

    def __init__(self, merges: MergeList, tokens: Strings) -> None:
        self.letters, self.heads, self.tails = Buffer(cython.sizeof(Letter)), Buffer(4), Buffer(4)
        heads: u32p = cython.cast(u32p, self.heads.fill(64 * 256, 0xFF))
        tails: u32p = cython.cast(u32p, self.tails.fill(64 * 256, 0xFF))
        made_memory, used_memory = Buffer(4), Buffer(4)
        made: u32p = cython.cast(u32p, made_memory.fill(tokens.count, 0))  # each token's rank
        first_use: u32p = cython.cast(u32p, used_memory.fill(tokens.count, 0xFF))
        index: isize
        for index in range(merges.count):
            merge: Merge = merges.items[index]
            made[merge.joined] = max(made[merge.joined], merge.rank)  # a pair may be listed twice
            first_use[merge.left] = min(first_use[merge.left], merge.rank)
            first_use[merge.right] = min(first_use[merge.right], merge.rank)
            left: String = string_at(tokens, merge.left)
            right: String = string_at(tokens, merge.right)
            if _is_head(right) and left.size:
                least: u32p = heads + 256 * (right.data[0] % 64) + left.data[left.size - 1]
                least[0] = min(least[0], merge.rank)
            if _is_tail(left) and right.size:
                least = tails + 256 * (left.data[left.size - 1] % 64) + right.data[0]
                least[0] = min(least[0], merge.rank)

        letters = cython.cast(cython.pointer[Letter], self.letters.fill(0x10000, 0xFF))
        c: u32 = 0
        for index in range(merges.count):
            merge = merges.items[index]
            text: String = string_at(tokens, merge.joined)
            if (
                1 < text.size < 4
                and read_utf8(text.data, text.size, cython.address(c)) == text.size
            ):
                last_rank: u32 = max(made[merge.joined], made[merge.left], made[merge.right])
                if last_rank < first_use[merge.joined]:
                    letters[c] = Letter(merge.joined, last_rank)


@cython.cfunc
@cython.exceptval(check=False)
def _is_head(text: String) -> cython.bint:
    return (text.size == 1 and text.data[0] >= 0xC0) or (text.size == 2 and text.data[0] >= 0xE0)


@cython.cfunc
@cython.exceptval(check=False)
def _is_tail(text: String) -> cython.bint:
    return (
        0 < text.size < 3
        and is_continuation(text.data[0])
        and is_continuation(text.data[text.size - 1])
    )
