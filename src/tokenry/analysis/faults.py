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
    """A run of invalid bytes, which `reason` starts. Valid text resumes at the byte `end`."""

    start: int
    end: int
    bytes: str
    reason: str


def decoded(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text of each block, with its invalid bytes escaped."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    for block in chain(filter(None, blocks), [b""]):
        yield decoder.decode(block, final=not block)


def runs(text: str, start: int) -> Iterator[tuple[int, str, bool]]:
    """The runs of a text that lies at the byte `start`: start, text, and whether it is valid."""
    for run in _RUN.finditer(text):
        yield start, run[0], not run[1]
        start += len(run[0].encode(errors="surrogateescape"))


def fault(start: int, run: str) -> Fault:
    data = run[:SHOWN].encode(errors="surrogateescape")
    reason = next(reason for pattern, reason in _REASONS.items() if re.match(pattern, data))
    return Fault(start, start + len(run), data.hex(" ").upper(), reason)
