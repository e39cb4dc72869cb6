"""What `tokenize` and `explain` give."""

from typing import NamedTuple


class Token(NamedTuple):
    """`text` is the vocabulary's spelling, and `start:end` its span in code points.

    `word` counts the splitter's pieces. A token of the template has None, and an empty span at 0.
    """

    id: int
    text: str
    start: int
    end: int
    word: int | None


class Tokens(list[Token]):
    """A list that displays itself in Jupyter."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from tokenry.display import tokens_html

        return tokens_html(self)


class Explanation(NamedTuple):
    """A text after each stage."""

    normalized: str
    pieces: list[str]
    tokens: list[Token]
    templated: list[Token]
