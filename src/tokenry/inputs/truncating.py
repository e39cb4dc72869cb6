"""Finds the longest start or end of a text that fits a budget of tokens.

The offsets of a slightly longer part show about where to cut. But a cut text may be spelled
otherwise: with GPT-2, " unbelievab" takes two tokens and " unbelievable" one. So each size near
that place is tried, from the largest down, on the last few tokens' text. The first that seems to
fit is encoded whole, to be sure.
"""

from tokenry.engine.engine import Engine, allowed_tokens
from tokenry.errors import ArgumentTypeError
from tokenry.inputs.arguments import one_of, whole_number
from tokenry.inputs.breaks import grapheme_at

NEAR_TOKENS = 8  # on each side of the cut, whose spelling it may change
NEAR_CHARACTERS = 128  # the most that are tried past it


def truncate(
    engine: Engine,
    text: str,
    max_tokens: int,
    side: str,
    add_special_tokens: bool,
    allow_special: object,
    on_unknown: str,
) -> str:
    """What `Tokenizer.truncate` gives."""
    if not isinstance(text, str):
        raise ArgumentTypeError(f"the text to truncate must be a str, not {type(text).__name__}")
    if not isinstance(allow_special, bool):  # an iterator could be read only once
        allow_special = allowed_tokens(allow_special, engine.tables.special)
    template_size = engine.encoder.count("", add_special_tokens, allow_special, on_unknown)
    budget = whole_number("max_tokens", max_tokens, template_size) - template_size
    kept = _Kept(engine, text, one_of("side", side, ("left", "right")) == "left", allow_special)
    sizes = kept.sizes(budget + NEAR_TOKENS)
    size = len(text)
    known = count = 0  # a size some tokens short of the cut, and about how many those are
    if len(sizes) > budget:
        known, about = sizes[budget - NEAR_TOKENS] if budget > NEAR_TOKENS else 0, sizes[budget]
        count = kept.count(0, about) - kept.count(known, about) if known else 0
        size = min([size, about + NEAR_CHARACTERS, *sizes[budget + NEAR_TOKENS :][:1]])
    while size:
        if len(sizes) <= budget or count + kept.count(min(known, size), size) <= budget:
            if (whole := kept.in_whole_graphemes(size)) < size:
                size = whole
                continue
            if kept.count(0, size, on_unknown) <= budget:
                break
        size -= 1
    return kept.part(0, size)


class _Kept:
    """A text, in which places are counted from the side that is kept."""

    def __init__(self, engine: Engine, text: str, keeps_end: bool, allow_special: object) -> None:
        self._engine, self._text, self._keeps_end = engine, text, keeps_end
        self._allow_special = allow_special

    def part(self, near: int, far: int) -> str:
        """The text between two places."""
        size = len(self._text)
        return (
            self._text[max(size - far, 0) : size - near]
            if self._keeps_end
            else self._text[near:far]
        )

    def count(self, near: int, far: int, on_unknown: str = "skip") -> int:
        """How many tokens a part has. What cannot be spelled matters only once it is kept."""
        part = self.part(near, far)
        count: int = self._engine.encoder.count(part, False, self._allow_special, on_unknown)
        return count

    def sizes(self, wanted: int) -> memoryview | list[int]:
        """How many characters come before each token. There are over `wanted`, or else all.

        The part that is read goes well past those, since its last word may be spelled otherwise:
        BERT takes dozens of tokens for 100 letters, and one unknown token for any more.
        """
        options = self._engine.options(False, self._allow_special, "skip")
        size = 5 * wanted + NEAR_CHARACTERS
        while True:
            part = self.part(0, size)
            result = self._engine.encode_batch([part], options, 1, aligned=True)
            spans = memoryview(result.offsets).cast("q")
            sizes = [len(part) - end for end in spans[::-2]] if self._keeps_end else spans[::2]
            is_enough = len(sizes) > wanted and sizes[wanted] + NEAR_CHARACTERS <= size
            if is_enough or size >= len(self._text):
                return sizes
            size *= 2

    def in_whole_graphemes(self, size: int) -> int:
        """The largest size, up to this one, that divides no grapheme."""
        text = self._text
        if size == len(text):
            return size
        if self._keeps_end:
            return len(text) - _grapheme_at(text, len(text) - size - 1)[1]
        return _grapheme_at(text, size)[0]


def _grapheme_at(text: str, place: int) -> tuple[int, int]:
    """The span of a place's grapheme, found from the text near it if that is enough.

    It is not for a very long grapheme, or among flags, which pair up from the start of their run.
    """
    start, end = max(place - NEAR_CHARACTERS, 0), place + NEAR_CHARACTERS
    first, last = (start + at for at in grapheme_at(text[start:end], place - start))
    is_sure = not start or (first > start and not "🇦" <= text[start] <= "🇿")
    return (first, last) if is_sure and last < end else grapheme_at(text, place)
