"""One row of model inputs, and the ways between its tokens, words and characters."""

from typing import Any, NamedTuple

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals

from tokenry.forking import cached_property
from tokenry.inputs.rows import NONE, Rows

Index = int  # or one of NumPy's, which a compiled `int` would refuse


class Span(NamedTuple):
    start: int
    end: int


class Row:
    """It has the names of `tokenizers.Encoding`. A look-up that finds nothing gives None."""

    def __init__(self, rows: Rows, index: int) -> None:
        self._rows, self._index = rows, index

    def __len__(self) -> int:
        return self._rows.bounds[self._index + 1] - self._rows.bounds[self._index]

    @property
    def ids(self) -> list[int]:
        return self._rows.part("ids", self._index)

    @property
    def type_ids(self) -> list[int]:
        return self._rows.part("type_ids", self._index)

    @property
    def attention_mask(self) -> list[int]:
        return self._rows.part("attention_mask", self._index)

    @property
    def special_tokens_mask(self) -> list[int]:
        return self._rows.part("special_tokens_mask", self._index)

    @property
    def tokens(self) -> list[str | None]:
        vocabulary: list[str | None] = self._rows.samples.engine.tokens
        tokens = []
        id: cython.Py_ssize_t
        for id in self.ids:
            tokens.append(vocabulary[id] if 0 <= id < len(vocabulary) else None)
            PyErr_CheckSignals()
        return tokens

    @cached_property
    def sequence_ids(self) -> list[int | None]:
        return _or_none(self._rows.part("sequence_ids", self._index))

    @cached_property
    def word_ids(self) -> list[int | None]:
        return _or_none(self._rows.part("word_ids", self._index))

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        return self._rows.part("offsets", self._index)

    def token_to_sequence(self, token_index: Index) -> int | None:
        inside = -len(self) <= token_index < len(self)
        return self.sequence_ids[token_index] if inside else None

    def token_to_word(self, token_index: Index) -> int | None:
        return None if self.token_to_sequence(token_index) is None else self.word_ids[token_index]

    def token_to_chars(self, token_index: Index) -> Span | None:
        if self.token_to_sequence(token_index) is None:
            return None
        return Span(*self.offsets[token_index])

    def char_to_token(self, char_pos: Index, sequence_index: Index = 0) -> int | None:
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
        token = self.char_to_token(char_pos, sequence_index)
        return None if token is None else self.word_ids[token]

    def word_to_tokens(self, word_index: Index, sequence_index: Index = 0) -> Span | None:
        words: list[int | None] = self.word_ids
        tokens = [
            token
            for token, word in enumerate(words)
            if word == word_index and self.sequence_ids[token] == sequence_index
        ]
        return Span(tokens[0], tokens[-1] + 1) if tokens else None

    def word_to_chars(self, word_index: Index, sequence_index: Index = 0) -> Span | None:
        tokens = self.word_to_tokens(word_index, sequence_index)
        if tokens is None:
            return None
        return Span(self.offsets[tokens.start][0], self.offsets[tokens.end - 1][1])


def _or_none(numbers: list[Any]) -> list[int | None]:
    none: cython.Py_ssize_t = NONE
    return [None if cython.cast(cython.Py_ssize_t, one) == none else one for one in numbers]
