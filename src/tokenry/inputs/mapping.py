"""ModelInputs, the result of `tok(...)`."""

from typing import Any, Self

from tokenry.errors import ArgumentError
from tokenry.inputs.row import Row, Span
from tokenry.inputs.rows import Rows


class ModelInputs(dict[str, Any]):
    """A dict of a model's keyword arguments, such as `input_ids`, which are also attributes.

    Its look-ups go between tokens, words and characters. As in transformers, each takes an index in
    the first row, or a row and an index in that row, and gives None where there is nothing.
    `sequence_index` is 1 for the second text of a pair. Offsets are computed on first use.

    >>> inputs = tokenry.load("google-bert/bert-base-uncased")("Hello tday")
    >>> inputs.tokens()
    ['[CLS]', 'hello', 'td', '##ay', '[SEP]']
    >>> inputs.char_to_token(9), inputs.word_to_chars(1)
    (3, Span(start=6, end=10))
    """

    _rows: Rows | None = None
    _last: tuple[int, Row] | None = None  # loops over one row's tokens are the usual case

    @classmethod
    def of(cls, values: dict[str, Any], rows: Rows | None) -> Self:
        """Inputs with these values, whose look-ups read `rows`."""
        inputs = cls(values)
        inputs._rows = rows
        return inputs

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no {name!r}; the keys are {list(self)}")
        return self[name]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the values, so that a batch sent to another process takes no tokenizer."""
        return type(self), (dict(self),)

    def copy(self) -> Self:
        """A shallow copy, whose look-ups still work."""
        return self.of(self, self._rows)

    __copy__ = copy

    def to(self, device: Any, *, non_blocking: bool = False) -> Self:
        """Move the PyTorch tensors to a device, in place."""
        for key, value in self.items():
            if hasattr(value, "to"):
                self[key] = value.to(device=device, non_blocking=non_blocking)
        return self

    def row(self, batch_index: int = 0) -> Row:
        """One row, with its ids, offsets and look-ups."""
        if self._rows is None:
            raise ArgumentError("a pickle or deep copy holds only the values; look up before it")
        count, last = len(self._rows), self._last
        if not -count <= batch_index < count:
            raise ArgumentError(f"there is no row {batch_index} among {count}")
        if last is None or last[0] != batch_index:
            last = self._last = batch_index, Row(self._rows, int(batch_index) % count)
        return last[1]

    def tokens(self, batch_index: int = 0) -> list[str | None]:
        """The tokens of a row, as the vocabulary spells them."""
        return self.row(batch_index).tokens

    def word_ids(self, batch_index: int = 0) -> list[int | None]:
        """The word of each token in a row. Padding and the template's tokens have None."""
        return self.row(batch_index).word_ids.copy()

    def sequence_ids(self, batch_index: int = 0) -> list[int | None]:
        """0 for the first text's tokens, 1 for the second's, and None for the rest."""
        return self.row(batch_index).sequence_ids.copy()

    def token_to_sequence(self, index: int, /, token_index: int | None = None) -> int | None:
        """The text that a token belongs to: 0 for the first, and 1 for the second."""
        row, token = self._place(index, token_index)
        return row.token_to_sequence(token)

    def token_to_word(self, index: int, /, token_index: int | None = None) -> int | None:
        """The word that a token belongs to."""
        row, token = self._place(index, token_index)
        return row.token_to_word(token)

    def token_to_chars(self, index: int, /, token_index: int | None = None) -> Span | None:
        """The span of a token in its text."""
        row, token = self._place(index, token_index)
        return row.token_to_chars(token)

    def char_to_token(
        self, index: int, /, char_index: int | None = None, sequence_index: int = 0
    ) -> int | None:
        """The index of the first token that holds a character."""
        row, char = self._place(index, char_index)
        return row.char_to_token(char, sequence_index)

    def char_to_word(
        self, index: int, /, char_index: int | None = None, sequence_index: int = 0
    ) -> int | None:
        """The word that holds a character."""
        row, char = self._place(index, char_index)
        return row.char_to_word(char, sequence_index)

    def word_to_tokens(
        self, index: int, /, word_index: int | None = None, sequence_index: int = 0
    ) -> Span | None:
        """The range of the tokens that make up a word."""
        row, word = self._place(index, word_index)
        return row.word_to_tokens(word, sequence_index)

    def word_to_chars(
        self, index: int, /, word_index: int | None = None, sequence_index: int = 0
    ) -> Span | None:
        """The span of a word in its text."""
        row, word = self._place(index, word_index)
        return row.word_to_chars(word, sequence_index)

    def _place(self, first: int, second: int | None) -> tuple[Row, int]:
        return (self.row(), first) if second is None else (self.row(first), second)
