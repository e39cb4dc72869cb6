"""Stand-ins for `tokenizers.Encoding`, which read the rows of our model inputs."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tokenry.forking import cached_property
from tokenry.inputs.keywords import Padding, Truncation
from tokenry.inputs.row import Row
from tokenry.inputs.rows import Rows
from tokenry.inputs.samples import Samples
from tokenry.spec.models import Unigram

_NUMBERS = "ids", "type_ids", "attention_mask", "special_tokens_mask"
_OTHERS = "tokens", "offsets", "word_ids", "sequence_ids", "n_sequences", "overflowing"


class BatchCall(Struct, dict=True):
    """One call of `encode_batch`, which gives a row for each sample.

    transformers does not tell the backend whether it wants the windows that overflow, so those are
    made only when they are first read.
    """

    texts: tuple[Any, Any]  # each sample's first text, and each one's second
    samples: Samples
    add_special_tokens: bool
    truncation: Truncation | None
    padding: Padding | None

    def encodings(self, with_overflow: bool = False) -> list[Encoding]:
        """The first row of each sample, each followed by its others if `with_overflow`."""
        rows = self.first_windows
        firsts = [Encoding(rows, index, self, index) for index in range(len(rows))]
        if not with_overflow:
            return firsts
        return [row for at, first in enumerate(firsts) for row in (first, *self.overflowing(at))]

    def overflowing(self, sample: int) -> list[Encoding]:
        """The rows of a sample after its first."""
        rows, samples = self.all_windows
        places = range(bisect_left(samples, sample) + 1, bisect_right(samples, sample))
        return [OverflowEncoding(rows, index, self, sample) for index in places]

    @cached_property
    def first_windows(self) -> Rows:
        """The first row of each sample."""
        return Rows(self.samples, self.add_special_tokens, self.truncation, self.padding)

    @cached_property
    def all_windows(self) -> tuple[Rows, list[int]]:
        """All the rows of every sample, and the sample that each comes from."""
        truncation = self.truncation and replace(self.truncation, overflow=True)
        rows = Rows(self.samples, self.add_special_tokens, truncation, self.padding)
        return rows, rows.sample_of_each()


class Encoding(Row):
    """One row, with the attributes that transformers reads from a `tokenizers.Encoding`."""

    def __init__(self, rows: Rows, index: int, call: BatchCall, sample: int) -> None:
        self._rows, self._index, self._call, self._sample = rows, index, call, sample

    @property
    def n_sequences(self) -> int:
        """2 for a pair of texts, and otherwise 1."""
        return 1 + self._call.samples.paired

    @property
    def overflowing(self) -> list[Encoding]:
        """The rows that hold what truncation cut off."""
        truncation = self._call.truncation
        is_full = truncation is not None and len(self) >= truncation.max_length
        return self._call.overflowing(self._sample) if is_full else []

    @property
    def tokens(self) -> list[str | None]:
        """The row's tokens. Unigram's unknown token is shown as the text that it stands for."""
        tokens, model = super().tokens, self._call.samples.engine.spec.model
        for place, id in enumerate(self.ids if isinstance(model, Unigram) else ()):
            if id == model.unk_id and (sequence := self.sequence_ids[place]) is not None:
                text = self._call.texts[sequence][self._sample]
                if isinstance(text, (list, tuple)):  # split into words
                    text = text[self.word_ids[place] or 0]
                tokens[place] = text[slice(*self.offsets[place])]
        return tokens

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the values, so that a batch sent to another process takes no tokenizer."""
        return StoredEncoding, ({name: getattr(self, name) for name in _NUMBERS + _OTHERS},)

    def __repr__(self) -> str:
        return f"Encoding(num_tokens={len(self)}, attributes=[{', '.join(_NUMBERS + _OTHERS)}])"


class OverflowEncoding(Encoding):
    """A row of a sample after its first."""

    @property
    def overflowing(self) -> list[Encoding]:
        """Nothing, since only a sample's first row lists the others."""
        return []


class StoredEncoding(Encoding):
    """An encoding that was pickled or copied."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    def __getattribute__(self, name: str) -> Any:
        return self._values[name] if name in _NUMBERS + _OTHERS else super().__getattribute__(name)

    def __len__(self) -> int:
        return len(self.ids)
