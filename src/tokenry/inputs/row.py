"""One row of model inputs, with look-ups between its tokens, words and characters."""

from typing import Any, NamedTuple

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals

from tokenry.forking import cached_property
from tokenry.inputs.rows import NONE, Rows

Index = int  # Cython leaves an alias unchecked, so NumPy's integers are accepted too


class Span(NamedTuple):
    """A range of characters or of tokens, from `start` up to but without `end`."""

    start: int
    end: int


class Row:
    """One row, with the names of `tokenizers.Encoding`. A look-up that fails gives None."""

    def __init__(self, rows: Rows, index: int) -> None:
        self._rows, self._index = rows, index

    def __len__(self) -> int:
        return self._rows.bounds[self._index + 1] - self._rows.bounds[self._index]

    @property
    def ids(self) -> list[int]:
        """The id at each place."""
        return self._rows.part("ids", self._index)

    @property
    def type_ids(self) -> list[int]:
        """The type id that the template gives each place."""
        return self._rows.part("type_ids", self._index)

    @property
    def attention_mask(self) -> list[int]:
        """0 for each place of padding, and 1 for the others."""
        return self._rows.part("attention_mask", self._index)

    @property
    def special_tokens_mask(self) -> list[int]:
        """1 for padding and the template's tokens, and 0 for the tokens of the texts."""
        return self._rows.part("special_tokens_mask", self._index)

    @property
    def tokens(self) -> list[str | None]:
        """The token at each place. It is None for a pad id that the vocabulary lacks."""
        vocabulary: list[str | None] = self._rows.samples.engine.tokens
        tokens = []
        id: cython.Py_ssize_t
        for id in self.ids:
            tokens.append(vocabulary[id] if 0 <= id < len(vocabulary) else None)
            PyErr_CheckSignals()
        return tokens

    @cached_property
    def sequence_ids(self) -> list[int | None]:
        """0 for the first text's tokens, 1 for the second's, and None for the rest."""
        return _or_none(self._rows.part("sequence_ids", self._index))

    @cached_property
    def word_ids(self) -> list[int | None]:
        """The word of each token, or None if it is not from a text."""
        return _or_none(self._rows.part("word_ids", self._index))

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        """The span of each token in its text, or (0, 0) if it is not from a text."""
        return self._rows.part("offsets", self._index)

    def token_to_sequence(self, token_index: Index) -> int | None:
        """The text that a token belongs to: 0 for the first, and 1 for the second."""
        inside = -len(self) <= token_index < len(self)
        return self.sequence_ids[token_index] if inside else None

    def token_to_word(self, token_index: Index) -> int | None:
        """The word that a token belongs to."""
        return None if self.token_to_sequence(token_index) is None else self.word_ids[token_index]

    def token_to_chars(self, token_index: Index) -> Span | None:
        """The span of a token in its text."""
        if self.token_to_sequence(token_index) is None:
            return None
        return Span(*self.offsets[token_index])

    def char_to_token(self, char_pos: Index, sequence_index: Index = 0) -> int | None:
        """The index of the first token that holds a character."""
        offsets: list[tuple[int, int]] = self.offsets
        place: cython.Py_ssize_t = char_pos
        token: cython.Py_ssize_t
        for token in range(len(offsets)):
            start: cython.Py_ssize_t = offsets[token][0]
            end: cython.Py_ssize_t = offsets[token][1]
            if start <= place < end and self.sequence_ids[token] == sequence_index:
                return token
        return None

    def char_to_word(self, char_pos: Index, sequence_index: Index = 0) -> int | None:
        """The word that holds a character."""
        token = self.char_to_token(char_pos, sequence_index)
        return None if token is None else self.word_ids[token]

    def word_to_tokens(self, word_index: Index, sequence_index: Index = 0) -> Span | None:
        """The range of the tokens that make up a word."""
        words: list[int | None] = self.word_ids
        tokens = [
            token
            for token, word in enumerate(words)
            if word == word_index and self.sequence_ids[token] == sequence_index
        ]
        return Span(tokens[0], tokens[-1] + 1) if tokens else None

    def word_to_chars(self, word_index: Index, sequence_index: Index = 0) -> Span | None:
        """The span of a word in its text."""
        tokens = self.word_to_tokens(word_index, sequence_index)
        if tokens is None:
            return None
        return Span(self.offsets[tokens.start][0], self.offsets[tokens.end - 1][1])


def _or_none(numbers: list[Any]) -> list[int | None]:
    """The numbers, with None in the place of each NONE."""
    none: cython.Py_ssize_t = NONE
    return [None if cython.cast(cython.Py_ssize_t, one) == none else one for one in numbers]
