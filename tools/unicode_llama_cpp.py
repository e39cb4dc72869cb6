"""Write the Unicode tables of the edition "llama.cpp", from those that llama.cpp is built with.

    python tools/unicode_llama_cpp.py PATH_TO_LLAMA_CPP/src/unicode-data.cpp

They are parts of Unicode 15.1. `make exact-gguf` tries every character in llama.cpp itself.
"""

import re
import sys
from itertools import pairwise
from pathlib import Path

from unicode_probe import HANGUL
from unicode_tables import write

from tokenry.unicode.sets import Ranges, complement, difference, ranges_of, union

# The flags that llama.cpp gives the general categories Cn, M, P, S and the rest of C.
UNASSIGNED, MARK, PUNCTUATION, SYMBOL, CONTROL = 0x01, 0x10, 0x20, 0x40, 0x80


def rows(source: str, table: str) -> list[list[int]]:
    """The numbers on each line of one of the file's tables."""
    lines = source.partition(f" {table} = ")[2].partition("};")[0].splitlines()[1:]
    return [[int(number, 16) for number in re.findall("0x[0-9A-F]+", line)] for line in lines]


def main(path: str) -> None:
    source = Path(path).read_text()

    def having(flag: int) -> Ranges:
        runs = pairwise(rows(source, "unicode_ranges_flags"))
        return union((start, stop - 1) for (start, flags), (stop, _) in runs if flags == flag)

    spaces = ranges_of(chr(point) for (point,) in rows(source, "unicode_set_whitespace"))
    ascii_symbols = [(low, high) for low, high in having(SYMBOL) if high < 0x80]
    bases = {
        point: chr(base)
        for first, last, base in rows(source, "unicode_ranges_nfd")
        for point in range(first, last + 1)
        if point != base and point not in HANGUL
    }
    tables = {
        "assigned": complement(having(UNASSIGNED)),
        "punctuation": union(having(PUNCTUATION), ascii_symbols),
        "bert_control": union(difference(having(CONTROL), spaces), ranges_of("\ufffd")),
        "nonspacing_mark": having(MARK),
        "lowercase": {point: chr(lower) for point, lower in rows(source, "unicode_map_lowercase")},
        "nfd": bases,
    }
    write("llama.cpp", tables)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
