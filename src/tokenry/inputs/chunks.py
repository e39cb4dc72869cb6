"""Dividing a text into chunks that each fit a budget of tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from tokenry.engine.engine import Engine
from tokenry.errors import ArgumentError, ArgumentTypeError
from tokenry.inputs import breaks
from tokenry.inputs.arguments import whole_number

CONTEXT = 64  # the characters past a limit that may decide what kind of break lies before it


class Chunk(NamedTuple):
    """`text` is `start:end` of the whole, and `count` is how many ids it encodes to by itself."""

    text: str
    start: int
    end: int
    count: int  # type: ignore[assignment]  # it hides tuple.count


class Chunker:
    """Offsets suggest where a chunk ends, and encoding it alone decides: its edges can differ."""

    def __init__(
        self,
        engine: Engine,
        max_tokens: int,
        overlap: int,
        add_special_tokens: bool,
        allow_special: object,
        on_unknown: str,
    ) -> None:
        self._engine = engine
        self._options = engine.options(False, allow_special, on_unknown)
        self._arguments = False, allow_special, on_unknown
        self._fixed = engine.encoder.count("", add_special_tokens, False, "error")
        self._budget = whole_number("max_tokens", max_tokens, self._fixed + 1) - self._fixed
        self._overlap = whole_number("overlap", overlap)
        if overlap >= self._budget:
            raise ArgumentError(
                f"overlap={overlap} must be less than the {self._budget} tokens that "
                f"max_tokens={max_tokens} leaves beside {self._fixed} special tokens"
            )
        self._guess = 5 * self._budget  # of the characters that fill the budget

    def chunks(self, text: str) -> Iterator[Chunk]:
        if not isinstance(text, str):
            raise ArgumentTypeError(f"the text to chunk must be a str, not {type(text).__name__}")
        start = done = 0
        while done < len(text):
            # The overlap gives way before a grapheme does.
            chunk = self._fit(text, start, done) or self._fit(text, done, done)
            chunk = chunk or self._fit_characters(text, done)
            yield chunk
            done = chunk.end
            start = done - self._shared(text, chunk) if self._overlap else done

    def _fit(self, text: str, start: int, done: int) -> Chunk | None:
        """The chunk from `start` to the best break after `done`, if a grapheme more fits."""
        limit = self._reach(text, start)
        while limit > done:
            end = limit
            if limit < len(text):
                window = text[start : limit + CONTEXT]
                end = start + breaks.last_break(window, done - start, limit - start)
            if end <= done:
                break
            if chunk := self._chunk(text, start, end):
                return chunk
            limit = start + min(self._starts(text[start:end])[self._budget], end - start - 1)
        # A token that did not fit can be longer than a grapheme that does.
        window = text[done : done + self._guess + CONTEXT]
        return self._chunk(text, start, done + breaks.grapheme_at(window, 0)[1])

    def _fit_characters(self, text: str, start: int) -> Chunk:
        """As much of a grapheme as fits."""
        for end in range(max(self._reach(text, start), start + 1), start, -1):
            if chunk := self._chunk(text, start, end):
                return chunk
        raise ArgumentError(
            f"the character {text[start]!r} at {start} does not fit in max_tokens="
            f"{self._budget + self._fixed}; it needs {self._count(text[start]) + self._fixed}"
        )

    def _reach(self, text: str, start: int) -> int:
        """Where the first token past the budget starts."""
        size = self._guess
        while len(starts := self._starts(text[start : start + size])) <= self._budget:
            if start + size >= len(text):
                return len(text)
            size *= 2
        self._guess = starts[self._budget] * 5 // 4 + CONTEXT
        return start + starts[self._budget]

    def _shared(self, whole: str, chunk: Chunk) -> int:
        """How many of a chunk's last characters the next one repeats."""
        text, starts = chunk.text, self._starts(chunk.text)
        place = max(starts[max(len(starts) - self._overlap, 0)], 1) if starts else len(text)
        cuts_word = breaks.is_inside_word(whole, chunk.end)
        while True:
            word: int = breaks.first_word_start(text, place)
            # A word that is too long for any chunk is cut anyway, so its overlap starts inside it.
            inside = cuts_word and word == len(text)
            place = breaks.grapheme_at(text, place - 1)[1] if inside else word
            if self._count(text[place:]) <= self._overlap:
                return len(text) - place
            place += 1

    def _chunk(self, text: str, start: int, end: int) -> Chunk | None:
        part = text[start:end]
        count = self._count(part)
        return Chunk(part, start, end, count + self._fixed) if count <= self._budget else None

    def _count(self, text: str) -> int:
        return self._engine.encoder.count(text, *self._arguments)

    def _starts(self, text: str) -> memoryview:
        result = self._engine.encode_batch([text], self._options, 1, aligned=True)
        return memoryview(result.offsets).cast("q")[::2]
