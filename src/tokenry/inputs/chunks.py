"""Divides a text into chunks that each fit a budget of tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from tokenry.engine.engine import Engine
from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.inputs import breaks
from tokenry.inputs.arguments import whole_number

CONTEXT = 64  # the characters past a limit that may decide what kind of break lies before it


class Chunk(NamedTuple):
    """A part of a text that fits a budget of tokens.

    `text` is the span `start:end` of the whole text. `count` is the number of ids that it encodes
    to by itself, with the template's if the call counts those.
    """

    text: str
    start: int
    end: int
    count: int  # type: ignore[assignment]  # it hides tuple.count


class Chunker:
    """Makes the chunks of one call.

    The offsets of a longer stretch suggest where a chunk can end. But the tokens at its edges may
    change once it stands alone, so each chunk is encoded by itself before it is accepted.
    """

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
        self._template_size = engine.encoder.count("", add_special_tokens, False, "error")
        self._budget = (
            whole_number("max_tokens", max_tokens, self._template_size + 1) - self._template_size
        )
        self._overlap = whole_number("overlap", overlap)
        if overlap >= self._budget:
            raise ArgumentError(
                Option("overlap", overlap),
                f" must be less than the {self._budget} tokens that ",
                Option("max_tokens", max_tokens),
                f" leaves beside {self._template_size} special tokens",
            )
        self._guess = 5 * self._budget  # how many characters fill the budget, updated as it goes

    def chunks(self, text: str) -> Iterator[Chunk]:
        """The chunks of a text, in order."""
        if not isinstance(text, str):
            raise ArgumentTypeError(f"the text to chunk must be a str, not {type(text).__name__}")
        start = done = 0  # where the next chunk starts, and where the last one ended
        while done < len(text):
            # If nothing new fits, drop the overlap. Only if that fails too is a grapheme divided.
            chunk = self._fit(text, start, done) or self._fit(text, done, done)
            chunk = chunk or self._fit_characters(text, done)
            yield chunk
            done = chunk.end
            start = done - self._shared(text, chunk) if self._overlap else done

    def _fit(self, text: str, start: int, done: int) -> Chunk | None:
        """The chunk from `start` to the best break after `done`. None if no grapheme fits."""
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
        # The token that did not fit may be several graphemes long, and the first alone may fit.
        window = text[done : done + self._guess + CONTEXT]
        return self._chunk(text, start, done + breaks.grapheme_at(window, 0)[1])

    def _fit_characters(self, text: str, start: int) -> Chunk:
        """A chunk of as many characters as fit, for a grapheme that is too large by itself."""
        for end in range(max(self._reach(text, start), start + 1), start, -1):
            if chunk := self._chunk(text, start, end):
                return chunk
        raise ArgumentError(
            f"the character {text[start]!r} at {start} does not fit in ",
            Option("max_tokens", self._budget + self._template_size),
            f"; it needs {self._count(text[start]) + self._template_size}",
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
        """The chunk with this span, or None if it takes too many tokens."""
        part = text[start:end]
        count = self._count(part)
        return (
            Chunk(part, start, end, count + self._template_size) if count <= self._budget else None
        )

    def _count(self, text: str) -> int:
        return self._engine.encoder.count(text, *self._arguments)

    def _starts(self, text: str) -> memoryview:
        """Where each token of a text starts."""
        result = self._engine.encode_batch([text], self._options, 1, aligned=True)
        return memoryview(result.offsets).cast("q")[::2]
