"""Words as the matches of a user's own pattern."""

import re
from functools import lru_cache

import regex

from tokenry.engine.patterns.backtracker import BASE_SECONDS, SECONDS_PER_CHARACTER
from tokenry.engine.patterns.cursor import describe
from tokenry.errors import ArgumentError, ArgumentTypeError

# `regex` numbers some of its flags differently.
_FLAGS = {re.A: regex.A, re.I: regex.I, re.M: regex.M, re.S: regex.S, re.X: regex.X}


class PatternFinder:
    """As in NLTK's `regexp_tokenize`, `^` and `$` match at lines, and `.` matches a line end."""

    def __init__(self, pattern: str | re.Pattern[str]) -> None:
        source = pattern
        flags: int = regex.M | regex.S
        if isinstance(pattern, re.Pattern):
            source = pattern.pattern
            flags = sum(ours for theirs, ours in _FLAGS.items() if pattern.flags & theirs)
        if not isinstance(source, str):
            raise ArgumentTypeError(f"pattern must be a str or re.Pattern, not {pattern!r:.60}")
        self.name = describe(source)
        self.compiled = _compile(source, flags)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Whole matches, whatever groups the pattern has. An empty match is no token."""
        seconds = BASE_SECONDS + SECONDS_PER_CHARACTER * len(text)
        try:
            spans = [found.span() for found in self.compiled.finditer(text, timeout=seconds)]
        except TimeoutError:
            raise ArgumentError(f"{self.name} backtracks too much; simplify it") from None
        return [span for span in spans if span[0] < span[1]]

    def texts(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.spans(text)]


@lru_cache(maxsize=16)
def _compile(source: str, flags: int) -> regex.Pattern[str]:
    try:
        return regex.compile(source, flags | regex.V0)
    except (regex.error, RecursionError, ValueError) as error:
        raise ArgumentError(f"cannot use {describe(source)}: {error}") from None
