"""Runs a model's merges on the text of its own tokens, to find which merge forms each one."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memcmp
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.interrupts import Interrupts
from cython.cimports.tokenry.native.merges import Merge, MergeList, Merges
from cython.cimports.tokenry.native.merging import EDGE, Merger, Rows, add_symbol, end_row
from cython.cimports.tokenry.native.pair_table import (
    RANK_BIAS,
    PairTable,
    Table,
    candidate,
    hash_pair,
)
from cython.cimports.tokenry.native.strings import String, Strings, string_at
from cython.cimports.tokenry.native.types import isize

from tokenry.spec.models import BPE

BATCH = 256  # tokens that are merged together


@cython.final
@cython.cclass
class MergeRunner:
    """BPE with nothing around it: each character of a text starts as its own token.

    `merges` are the model's in order of rank. Of a pair that is listed twice, they hold only the
    copy that counts.
    """

    merges = cython.declare(MergeList, visibility="readonly")
    _tokens: tuple[str | None, ...]
    _letters: dict[str | None, int]
    _pairs: PairTable

    def __init__(self, model: BPE) -> None:
        self._tokens = model.tokens
        self._letters = {t: id for id, t in enumerate(self._tokens) if t and len(t) == 1}
        listed: MergeList = MergeList(model.merges)
        self._pairs, listed = PairTable(listed), listed.by_rank()
        kept: Buffer = Buffer(cython.sizeof(Merge))
        copy: Table = self._pairs.table()
        table = cython.address(copy)
        at: isize
        for at in range(listed.count):
            merge: Merges = listed.items + at
            # The table holds the one copy of this pair that encoding would use.
            held: Merges = candidate(table, hash_pair(table, merge.left, merge.right))
            is_copy: cython.bint = at > 0 and not memcmp(merge, merge - 1, cython.sizeof(Merge))
            if held.joined == merge.joined and held.rank - RANK_BIAS == merge.rank and not is_copy:
                kept.append(merge, 1)
        self.merges = MergeList(bytes(kept))

    def forming_merges(self) -> MergeList:
        """The last merge of each token whose own text merges into one symbol, in order of rank."""
        found: Buffer = Buffer(cython.sizeof(Merge))
        texts = [self._tokens[id] or "" for id in {*self.merges.joined}]
        merger: Merger = Merger()
        at: isize
        for start in range(0, len(texts), BATCH):
            PyErr_CheckSignals()
            self._merge(merger, texts[start : start + BATCH])
            for at in range(merger.rows.length):
                row: Rows = cython.cast(Rows, merger.rows.data) + at
                # A row has an edge at each end. One symbol is left if the first links to the last.
                if row.last and row.symbols[1].next == row.count - 1:
                    last: Merge = row.last[0]
                    last.rank -= RANK_BIAS
                    found.append(cython.address(last), 1)
        return MergeList(bytes(found)).by_rank()

    def ids(self, text: str) -> list[int]:
        """The ids that a text merges into. A character that is no token gives EDGE."""
        merger: Merger = Merger()
        self._merge(merger, [text])
        row: Rows = cython.cast(Rows, merger.rows.data)
        ids = []
        at: isize = 1
        while at < row.count - 1:
            ids.append(row.symbols[at].id)
            at = row.symbols[at].next
        return ids

    @cython.cfunc
    def _merge(self, merger: Merger, texts: list[str]) -> cython.int:
        merger.clear()
        for text in texts:
            for letter in text:
                add_symbol(merger, self._letters.get(letter, EDGE), 0, 0)
            end_row(merger)
        return merger.merge_all(self._pairs, cython.NULL, Interrupts())


def first_mismatch(merges: MergeList, tokens: tuple[str | None, ...], skipped: isize) -> int | None:
    """The index of the first merge whose token is not its two halves joined, if there is one.

    The right half first loses `skipped` bytes, which are the prefix of a token inside a word.
    """
    texts: Strings = Strings(tokens)
    at: isize
    for at in range(merges.count):
        left: String = string_at(texts, merges.items[at].left)
        right: String = string_at(texts, merges.items[at].right)
        joined: String = string_at(texts, merges.items[at].joined)
        kept: isize = max(right.size - skipped, 0)
        if (
            left.size + kept != joined.size
            or memcmp(joined.data, left.data, left.size)
            or memcmp(joined.data + left.size, right.data + right.size - kept, kept)
        ):
            return at
    return None
