"""Where bytes are not UTF-8, why, and where decoding resynchronises."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

SHOWN = 16  # bytes of a fault
_RUN = re.compile("([\udc80-\udcff]+)|[^\udc80-\udcff]+")  # of escaped bytes, or of others
_REASONS = {
    rb"[\x80-\xbf]": "a stray continuation byte",
    rb"[\xc0\xc1]|\xe0[\x80-\x9f]|\xf0[\x80-\x8f]": "an overlong form",
    rb"\xed[\xa0-\xbf]": "a surrogate",
    rb"\xf4[\x90-\xbf]": "past U+10FFFF",
    rb"[\xf5-\xff]": "a byte that UTF-8 never uses",
    rb"": "a character that is cut short",
}


@dataclass(frozen=True)
class Fault:
    """A run of bytes that are not valid UTF-8."""

    start: int
    """The place of its first byte."""
    end: int
    """The place of the byte at which valid text resumes."""
    bytes: str
    """Its first 16 bytes in hexadecimal."""
    reason: str
    """What is wrong with the first of them."""


def decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    """Give the text of each block, with each invalid byte as a surrogate from U+DC80 to U+DCFF."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    for block in chain(filter(None, blocks), [b""]):
        yield decoder.decode(block, final=not block)


def runs(text: str, start: int) -> Iterator[tuple[int, str, bool]]:
    """Divide a text from `decoded` into runs that are valid and runs that are not.

    Give each run's first byte, its text, and whether it is valid. The text starts at the byte
    `start`.
    """
    for run in _RUN.finditer(text):
        yield start, run[0], not run[1]
        start += len(run[0].encode(errors="surrogateescape"))


def fault(start: int, run: str) -> Fault:
    """Describe an invalid run that starts at the byte `start`."""
    data = run[:SHOWN].encode(errors="surrogateescape")
    reason = next(reason for pattern, reason in _REASONS.items() if re.match(pattern, data))
    return Fault(start, start + len(run), data.hex(" ").upper(), reason)
