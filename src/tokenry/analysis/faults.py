"""Where bytes are not UTF-8, why, and where decoding resynchronises."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

SHOWN = 16  # bytes of a fault
ESCAPED = re.compile("([\udc80-\udcff]+)")  # how "surrogateescape" decodes an invalid byte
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


def runs(blocks: Iterable[bytes]) -> Iterator[tuple[int, str, int]]:
    """The start, text and size of each valid run, and of each invalid one, which is escaped."""
    decoder, position = codecs.getincrementaldecoder("utf-8")("surrogateescape"), 0
    for block in chain(filter(None, blocks), [b""]):
        for run in filter(None, ESCAPED.split(decoder.decode(block, final=not block))):
            size = len(run.encode(errors="surrogateescape"))
            yield position, run, size
            position += size


def fault(start: int, run: str) -> Fault:
    data = run[:SHOWN].encode(errors="surrogateescape")
    reason = next(reason for pattern, reason in _REASONS.items() if re.match(pattern, data))
    return Fault(start, start + len(run), data.hex(" ").upper(), reason)
