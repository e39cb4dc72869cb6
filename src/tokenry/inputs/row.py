"""One row of model inputs, and the ways between its tokens, words and characters."""

from functools import cached_property
from typing import NamedTuple

from tokenry.inputs.rows import NONE, Rows


class Span(NamedTuple):
    start: int
    end: int


class Row:
    """It has the names of `tokenizers.Encoding`. A look-up that finds nothing gives None."""

    def __init__(self, rows: Rows, index: int) -> None:
        self._rows, self._index = rows, index

    def __len__(self) -> int:
        return self._rows.bounds[self._index + 1] - self._rows.bounds[self._index]

    def _numbers(self, column: str) -> list[int]:
        return list(self._rows.part(column, self._index).tolist())

    @property
    def ids(self) -> list[int]:
        return self._numbers("ids")

    @property
    def type_ids(self) -> list[int]:
        return self._numbers("type_ids")

    @property
    def attention_mask(self) -> list[int]:
        return self._numbers("attention_mask")

    @property
    def special_tokens_mask(self) -> list[int]:
        return self._numbers("special_tokens_mask")

    @property
    def tokens(self) -> list[str | None]:
        tokens = self._rows.samples.engine.tokens
        return [tokens[id] if id < len(tokens) else None for id in self.ids]

    @cached_property
    def sequence_ids(self) -> list[int | None]:
        return [None if text == NONE else text for text in self._numbers("sequence_ids")]

    @cached_property
    def word_ids(self) -> list[int | None]:
        return [None if word == NONE else word for word in self._numbers("word_ids")]

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        return list(map(tuple, self._rows.part("offsets", self._index).tolist()))

    def token_to_sequence(self, token_index: int) -> int | None:
        inside = -len(self) <= token_index < len(self)
        return self.sequence_ids[token_index] if inside else None

    def token_to_word(self, token_index: int) -> int | None:
        return None if self.token_to_sequence(token_index) is None else self.word_ids[token_index]

    def token_to_chars(self, token_index: int) -> Span | None:
        if self.token_to_sequence(token_index) is None:
            return None
        return Span(*self.offsets[token_index])

    def char_to_token(self, char_pos: int, sequence_index: int = 0) -> int | None:
        for token, (start, end) in enumerate(self.offsets):
            if start <= char_pos < end and self.sequence_ids[token] == sequence_index:
                return token
        return None

    def char_to_word(self, char_pos: int, sequence_index: int = 0) -> int | None:
        token = self.char_to_token(char_pos, sequence_index)
        return None if token is None else self.word_ids[token]

    def word_to_tokens(self, word_index: int, sequence_index: int = 0) -> Span | None:
        places = enumerate(zip(self.word_ids, self.sequence_ids, strict=True))
        tokens = [token for token, place in places if place == (word_index, sequence_index)]
        return Span(tokens[0], tokens[-1] + 1) if tokens else None

    def word_to_chars(self, word_index: int, sequence_index: int = 0) -> Span | None:
        tokens = self.word_to_tokens(word_index, sequence_index)
        if tokens is None:
            return None
        return Span(self.offsets[tokens.start][0], self.offsets[tokens.end - 1][1])
