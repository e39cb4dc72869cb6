# cython: annotation_typing=False
# (or Cython would take `str` to mean no subclass of it)
"""Searches a mask for a header or a closer, and charges the current budget as it goes.

Both the pattern and the text come from the template, so `pattern.search` could take the square of
the text's length, and nothing can stop it. Here a long text is tried at one place after another.
"""

import re

import cython

from tokenry.inputs.chat.limits import spend
from tokenry.inputs.chat.origins import UNTRUSTED

_SHORT = 1024  # characters, in which no search takes more than some milliseconds
_WORK_PER_PLACE = 16
# A pattern takes such a run whole. So if it fails at the run's start, it fails inside it too.
_UNTRUSTED_RUN = re.compile(f"{UNTRUSTED}+")


@cython.ccall
def first_match(pattern: re.Pattern[str], mask: str, start: int, end: int) -> re.Match[str] | None:
    """What `pattern.search(mask, start, end)` gives."""
    while end - start > _SHORT:
        spend(_SHORT)
        if match := pattern.match(mask, start, end):
            return match
        run = _UNTRUSTED_RUN.match(mask, start, end)
        start = run.end() if run else start + 1
    spend(_WORK_PER_PLACE * max(end - start, 0))
    return pattern.search(mask, start, end)


def last_match(match: re.Match[str], end: int) -> re.Match[str]:
    """The last match of the same pattern, from this one on and up to a place in its mask."""
    while (start := max(match.end(), match.start() + 1)) <= end:
        if (later := first_match(match.re, match.string, start, end)) is None:
            break
        match = later
    return match
