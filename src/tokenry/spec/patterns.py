"""A pattern, with the dialect that gives it its meaning."""

from typing import Literal

from tokenry.spec.base import Part, require_text

Dialect = Literal[
    "literal",  # the text itself
    "oniguruma",  # tokenizer.json: `a{1,3}+` is a repeated group, `$` ends a line
    "tiktoken",  # fancy-regex: `a{1,3}+` is possessive, `$` ends the text
]


class Pattern(Part, frozen=True):
    """A regular expression, or a literal text."""

    source: str
    dialect: Dialect = "oniguruma"

    def __post_init__(self) -> None:
        require_text(self.source, "the pattern")
