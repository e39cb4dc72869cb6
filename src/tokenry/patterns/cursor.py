"""A place in a pattern's source, with the dialect and the options in force there."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from tokenry.errors import FormatError
from tokenry.patterns.tree import Pattern

MAX_NESTING = 40
MAX_RANGES = 500_000  # handled while reading classes; `\w` has about 800


def describe(source: str) -> str:
    return f"the pattern {source[:60]!r}{'...' if len(source) > 60 else ''}"


class Cursor:
    def __init__(self, pattern: Pattern, edition: str) -> None:
        self.source = pattern.source
        self.edition = edition
        self.position = 0
        self.depth = 0
        self.ranges_handled = 0
        # tokenizers 1.x reads the Oniguruma dialect with fancy-regex, which imitates only a part.
        self.oniguruma_dialect = pattern.dialect == "oniguruma"
        self.oniguruma = self.oniguruma_dialect and edition != "2.0"
        # In fancy-regex's letters: i ignores case, m anchors at lines, s lets `.` match a line
        # feed, x skips spaces and comments.
        self.options = frozenset("m" if self.oniguruma_dialect else "")

    def sees(self, *texts: str) -> bool:
        return self.source.startswith(texts, self.position)

    def at_end(self) -> bool:
        return self.position == len(self.source)

    def take(self, text: str) -> bool:
        found = self.sees(text)
        self.position += found * len(text)
        return found

    def take_match(self, expression: str) -> re.Match[str] | None:
        found = re.compile(expression).match(self.source, self.position)
        if found:
            self.position = found.end()
        return found

    def take_character(self, wanted: str) -> str:
        if self.at_end():
            self.fail(f"{wanted} is missing")
        self.position += 1
        return self.source[self.position - 1]

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"it is nested more than {MAX_NESTING} deep")
        yield
        self.depth -= 1

    def spend(self, ranges: int) -> None:
        self.ranges_handled += ranges
        if self.ranges_handled > MAX_RANGES:
            self.fail(f"its classes come to more than {MAX_RANGES:,} ranges of characters")

    def fail(self, problem: str) -> NoReturn:
        raise FormatError(
            f"cannot use {describe(self.source)}: {problem} (at character {self.position})"
        )
