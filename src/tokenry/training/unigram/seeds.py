"""The seed vocabulary: every letter, and the substrings that cover the most text.

Places are grouped by their first letter, each group by its second, and so on. That visits the nodes
of a suffix tree, prefixes first, without storing it.
"""

import cython
import numpy as np
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.string_table import Entries, text_of
from cython.cimports.tokenry.native.types import isize, u8p, u32, u32p
from cython.cimports.tokenry.native.utf8 import is_escape, read_utf8, utf8_size
from cython.cimports.tokenry.training.counting.counts import PieceCounts
from cython.cimports.tokenry.training.unigram.seeds import END, RUN, Group, Groups, Place, Places

from tokenry.errors import ArgumentError

GROUP = np.dtype([(name, "u4") for name in ("first", "last", "length", "letter")] + [("n", "f8")])


@cython.final
@cython.cclass
class Seeds:
    """Finds about `limit` substrings that occur at least `least` times, and no `barred` letter.

    Each has at most `max_length` letters and, unless it is one letter, `max_size` bytes.
    """

    def __init__(
        self,
        pieces: PieceCounts,
        barred: str,
        limit: int,
        least: int,
        max_length: int,
        max_size: int,
    ) -> None:
        if 1.001 * pieces.size + len(pieces) >= 1 << 31:
            raise ArgumentError("unigram takes up to 2 GB of distinct pieces; lower max_memory")
        self.limit, self.least, self.bar = limit, least, 0
        self.max_length, self.max_size = max_length, max_size
        self.places = Buffer(cython.sizeof(Place))
        self.found, self.stack = Buffer(cython.sizeof(Group)), Buffer(cython.sizeof(Group))
        self.order, self.spare, self.slots = Buffer(4), Buffer(4), Buffer(4)
        table = bytearray(END)
        for letter in barred:
            table[ord(letter)] = True
        self.read(pieces, bytes(table))
        self.slots.fill(END + 1, 0)
        self.spare.fill(self.places.length, 0)
        order: u32p = cython.cast(u32p, self.order.fill(self.places.length, 0))
        at: isize
        for at in range(self.places.length):
            order[at] = at
        self.visit(Group(first=0, last=self.places.length, length=0, letter=0, weight=0), 0)
        self.cull()

    def read(self, pieces: object, barred: bytes) -> cython.int:
        """Lay the pieces out as runs. Dividing a huge piece bounds the scratch space of EM."""
        counts: PieceCounts = pieces
        is_barred: u8p = barred
        c: u32 = 0
        at: isize
        for at in range(counts.entries.length):
            entry: Entries = cython.cast(Entries, counts.entries.data) + at
            text: u8p = text_of(counts, entry)
            done: isize = 0
            while done < entry.size:
                PyErr_CheckSignals()
                run: Places = cython.cast(Places, room(self.places, RUN + 1))
                length: isize = 0
                while done < entry.size and length < RUN:
                    done += read_utf8(text + done, entry.size - done, cython.address(c))
                    run[length] = Place(END if is_barred[c] or is_escape(c) else c, entry.value)
                    length += 1
                run[length] = Place(END, 0)
                self.places.length += length + 1
        return 0

    def visit(self, group: Group, size: isize) -> cython.int:
        """Note a group whose text has `size` bytes, and then its longer texts."""
        first: isize = self.stack.length
        if group.length < self.max_length:
            self.divide(group)
        child: Group = cython.cast(Groups, self.stack.data)[first]
        # A text that always goes on in the same way is left to the longer one.
        goes_on: cython.bint = (
            self.stack.length == first + 1
            and child.letter != END
            and size + utf8_size(child.letter) <= self.max_size
        )
        if group.length == 1 or (not goes_on and group.weight * group.length > self.bar):
            cython.cast(Groups, push(self.found))[0] = group
            self.limit += group.length == 1
            if self.found.length > 2 * self.limit:
                self.cull()
        at: isize
        for at in range(first, self.stack.length):
            child = cython.cast(Groups, self.stack.data)[at]
            longer: isize = size + utf8_size(child.letter)
            hopeful: cython.bint = (
                child.weight >= self.least
                and child.weight * self.max_length > self.bar
                and longer <= self.max_size
            )
            if child.letter != END and (hopeful or child.length == 1):
                self.visit(child, longer)
        self.stack.length = first
        return 0

    def divide(self, group: Group) -> cython.int:
        """Sort a group by its next letter, and put the groups that this makes on the stack."""
        following: Places = cython.cast(Places, self.places.data) + group.length
        order: u32p = cython.cast(u32p, self.order.data)
        spare: u32p = cython.cast(u32p, self.spare.data)
        slots: u32p = cython.cast(u32p, self.slots.data)  # by letter; a stale one fails the check
        children: Groups = cython.cast(Groups, room(self.stack, 1))
        count: u32 = 0
        at: isize
        for at in range(group.first, group.last):
            check_signals(at)
            prefetch(following + order[at + 12])
            place: Place = following[order[at]]
            spare[at - group.first] = order[at]
            if slots[place.letter] >= count or children[slots[place.letter]].letter != place.letter:
                children = cython.cast(Groups, room(self.stack, count + 1))
                children[count] = Group(0, 0, group.length + 1, place.letter, 0)
                slots[place.letter] = count
                count += 1
            children[slots[place.letter]].last += 1
            children[slots[place.letter]].weight += place.weight
        start: u32 = group.first
        for at in range(count):
            children[at].first = start
            start += children[at].last
            children[at].last = children[at].first
        for at in range(group.last - group.first):
            check_signals(at + 1)
            child: Groups = children + slots[following[spare[at]].letter]
            order[child.last] = spare[at]
            child.last += 1
        self.stack.length += count
        return 0

    def cull(self) -> cython.int:
        """Raise the bar until at most `limit` pass it."""
        if self.found.length > self.limit:
            groups = np.frombuffer(self.found, GROUP)
            covered = np.where(groups["length"] == 1, np.inf, groups["n"] * groups["length"])
            self.bar = np.partition(covered, -self.limit - 1)[-self.limit - 1]
            kept = groups[covered > self.bar]
            groups[: len(kept)] = kept
            self.found.length = len(kept)
        return 0
