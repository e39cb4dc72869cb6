"""The results of `Tokenizer.tokenize` and `Tokenizer.explain`."""

from typing import NamedTuple


class Token(NamedTuple):
    """One token of an encoded text.

    `text` is how the vocabulary spells it. `start:end` is its span in the text, in code points.
    `word` is the number, from 0, of the splitter's piece that holds it. A token of the template has
    the word None and an empty span at 0.
    """

    id: int
    text: str
    start: int
    end: int
    word: int | None


class Tokens(list[Token]):
    """A list of tokens, which a notebook shows in colour."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from tokenry.display import tokens_html

        return tokens_html(self)


class Explanation(NamedTuple):
    """What each stage makes of a text.

    `normalized` is the text after the normalizer, and `pieces` are what the splitter divides that
    into. `tokens` are the model's output, and `templated` are the same with the template's tokens.
    """

    normalized: str
    pieces: list[str]
    tokens: list[Token]
    templated: list[Token]
