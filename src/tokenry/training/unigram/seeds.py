"""Finds the seed vocabulary: every letter, and the substrings that cover the most text.

The plain version is:

    for piece, count in pieces:
        for substring in substrings(piece):
            counts[substring] += count
    seeds = nlargest(limit, counts, key=lambda text: counts[text] * len(text))

There are far too many substrings to hold. So the places of the text are sorted into groups by their
first letter, each group by its second letter, and so on, as in a radix sort. A group is then all
the occurrences of one substring. That visits the nodes of a suffix tree without storing it, and:

- A group is not divided further if even the longest text from it could not pass the threshold.
- When twice `limit` seeds have been found, the threshold rises to drop half of them.
- A text that always goes on in the same way is no seed, since the longer one covers more.

END follows every run and is never extended, so no read passes the last place. Places are numbered
in 32 bits, which the constructor checks.
"""

import cython
import numpy as np
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.memory import SLACK
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.string_table import Entries, text_of
from cython.cimports.tokenry.native.types import isize, u8p, u32, u32p
from cython.cimports.tokenry.native.utf8 import is_escape, read_utf8, utf8_size
from cython.cimports.tokenry.training.counting.counts import PieceCounts
from cython.cimports.tokenry.training.unigram.seeds import (
    AHEAD,
    END,
    LONGEST_RUN,
    Group,
    Groups,
    Place,
    Places,
)

from tokenry.errors import ArgumentError, Option

# The struct Group, as NumPy sees it.
GROUP = np.dtype([(name, "u4") for name in ("first", "last", "length", "letter")] + [("n", "f8")])
assert GROUP.itemsize == cython.sizeof(Group) and AHEAD * cython.sizeof(u32) <= SLACK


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
        # There is a place for each letter, and an END after each piece and each LONGEST_RUN.
        if 1.001 * pieces.size + len(pieces) >= 1 << 31:
            raise ArgumentError(
                "unigram takes up to 2 GB of distinct pieces; lower ", Option("max_memory")
            )
        self.limit, self.least, self.threshold = limit, least, 0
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
        self.keep_best()

    def read(self, pieces: object, barred: bytes) -> cython.int:
        """Lay out the pieces as runs. A huge one is divided, which bounds the lattice's scratch."""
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
                run: Places = cython.cast(Places, room(self.places, LONGEST_RUN + 1))
                length: isize = 0
                while done < entry.size and length < LONGEST_RUN:
                    done += read_utf8(text + done, entry.size - done, cython.address(c))
                    run[length] = Place(END if is_barred[c] or is_escape(c) else c, entry.value)
                    length += 1
                run[length] = Place(END, 0)
                self.places.length += length + 1
        return 0

    def visit(self, group: Group, size: isize) -> cython.int:
        """Keep a group's text if it is a seed, and visit its longer texts. It has `size` bytes."""
        first: isize = self.stack.length
        if group.length < self.max_length:
            self.divide(group)
        child: Group = cython.cast(Groups, self.stack.data)[first]
        goes_on: cython.bint = (
            self.stack.length == first + 1
            and child.letter != END
            and size + utf8_size(child.letter) <= self.max_size
        )
        if group.length == 1 or (not goes_on and group.weight * group.length > self.threshold):
            cython.cast(Groups, push(self.found))[0] = group
            self.limit += group.length == 1  # single letters come on top of the limit
            if self.found.length > 2 * self.limit:
                self.keep_best()
        at: isize
        for at in range(first, self.stack.length):
            child = cython.cast(Groups, self.stack.data)[at]
            longer: isize = size + utf8_size(child.letter)
            promising: cython.bint = (
                child.weight >= self.least
                and child.weight * self.max_length > self.threshold
                and longer <= self.max_size
            )
            if child.letter != END and (promising or child.length == 1):
                self.visit(child, longer)
        self.stack.length = first
        return 0

    def divide(self, group: Group) -> cython.int:
        """Sort a group by its next letter, and put the groups that this makes on the stack.

        This is a counting sort: it counts each letter's places, gives each letter its range, and
        then moves the places there. `slots` is never cleared. An entry that is left from another
        group names no child with that letter, and so is seen to be stale.
        """
        following: Places = cython.cast(Places, self.places.data) + group.length
        order: u32p = cython.cast(u32p, self.order.data)
        spare: u32p = cython.cast(u32p, self.spare.data)
        slots: u32p = cython.cast(u32p, self.slots.data)
        children: Groups = cython.cast(Groups, room(self.stack, 1))
        count: u32 = 0
        at: isize
        for at in range(group.first, group.last):
            check_signals(at)
            prefetch(following + order[at + AHEAD])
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

    def keep_best(self) -> cython.int:
        """Raise the threshold until at most `limit` seeds pass it, and drop the others."""
        if self.found.length > self.limit:
            groups = np.frombuffer(self.found, GROUP)
            covered = np.where(groups["length"] == 1, np.inf, groups["n"] * groups["length"])
            self.threshold = np.partition(covered, -self.limit - 1)[-self.limit - 1]
            kept = groups[covered > self.threshold]
            groups[: len(kept)] = kept
            self.found.length = len(kept)
        return 0
