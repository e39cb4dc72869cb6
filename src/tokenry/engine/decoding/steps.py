"""What each decoder does to the tokens of one text, which may arrive a few at a time.

Within a token, a byte that is not yet part of a character is a lone surrogate, as the
`surrogateescape` error handler writes it.
"""

import re
from collections.abc import Callable
from itertools import groupby

import cython

from tokenry.engine.decoding.table import spell

_HEX_DIGITS = "0123456789abcdefABCDEF"
_BYTES = {
    f"<0x{high}{low}>": bytes.fromhex(high + low).decode("ascii", "surrogateescape")
    for high in _HEX_DIGITS
    for low in _HEX_DIGITS
}
_CLEANUP = {
    " .": ".",
    " ?": "?",
    " !": "!",
    " ,": ",",
    " ' ": "'",
    " n't": "n't",
    " 'm": "'m",
    " do not": " don't",
    " 's": "'s",
    " 've": "'ve",
    " 're": "'re",
}
_AFTER_SPACE = cython.declare(str, "".join({spaced[1] for spaced in _CLEANUP}))


class Step:
    """One decoder at work on one text. This one changes nothing, as Fuse needs."""

    opening = True  # until the text's first token has passed

    def middle(self, tokens: list[str]) -> list[str]:
        """What each token becomes when it is far from both ends of a text."""
        return tokens

    def first(self, token: str) -> str:
        return self.middle([token])[0]

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        """The tokens that are settled now; `final` ends the text and releases the rest."""
        if self.opening and tokens:
            self.opening = False
            rest = self.middle(tokens[1:]) if len(tokens) > 1 else []
            return [self.first(tokens[0]), *rest]
        return tokens and self.middle(tokens)


class Spaces(Step):
    """What a tokenizer with no decoder does."""

    def middle(self, tokens: list[str]) -> list[str]:
        return [" " + token for token in tokens]

    def first(self, token: str) -> str:
        return token


class ByteLevel(Step):
    def middle(self, tokens: list[str]) -> list[str]:
        return [spell(token, True).decode("utf-8", "surrogateescape") for token in tokens]


class Bytes(Step):
    """ByteFallback just before the tokens are joined, where a run of bytes needs no gathering."""

    def middle(self, tokens: list[str]) -> list[str]:
        return [_BYTES.get(token, token) for token in tokens]


class ByteRuns(Bytes):
    """ByteFallback anywhere else: a run of bytes becomes one token, and so does each bad byte."""

    def __init__(self) -> None:
        self.run: list[str] = []

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        settled = []
        for token in tokens:
            if token in _BYTES:
                self.run.append(token)
            else:
                settled += [*self._end_run(), token]
        return settled + self._end_run() if final else settled

    def _end_run(self) -> list[str]:
        if not self.run:
            return []
        data = spell("".join(self.middle(self.run)), False)
        self.run = []
        return re.findall(
            "[\udc80-\udcff]|[^\udc80-\udcff]+", data.decode(errors="surrogateescape")
        )


class WordPiece(Step):
    def __init__(self, prefix: str, cleanup: bool) -> None:
        self.prefix, self.cleanup = prefix, cleanup

    def middle(self, tokens: list[str]) -> list[str]:
        prefix: str = self.prefix
        words = [
            token[len(prefix) :] if token.startswith(prefix) else " " + token for token in tokens
        ]
        return _clean_up(words) if self.cleanup else words

    def first(self, token: str) -> str:
        return _clean_up([token])[0] if self.cleanup else token


class Metaspace(Step):
    def __init__(self, replacement: str, prepend_scheme: str) -> None:
        self.replacement, self.prepend_scheme = replacement, prepend_scheme

    def middle(self, tokens: list[str]) -> list[str]:
        return [token.replace(self.replacement, " ") for token in tokens]

    def first(self, token: str) -> str:
        space = " " if self.prepend_scheme == "never" else ""
        return token.replace(self.replacement, space)


class BPE(Step):
    def __init__(self, suffix: str) -> None:
        self.suffix = suffix
        self.held: list[str] = []  # the latest token, which gets no space if it is the last

    def middle(self, tokens: list[str]) -> list[str]:
        return [token.replace(self.suffix, " ") for token in tokens]

    @cython.wraparound(True)
    def feed(self, tokens: list[str], final: bool) -> list[str]:
        tokens = self.held + tokens
        self.held = [] if final else tokens[-1:]
        last = [token.replace(self.suffix, "") for token in tokens[-1:] if final]
        return self.middle(tokens[:-1]) + last


class CTC(Step):
    def __init__(self, pad_token: str, word_delimiter_token: str, cleanup: bool) -> None:
        self.pad_token, self.word_delimiter_token = pad_token, word_delimiter_token
        self.cleanup = cleanup
        self.previous: list[str] = []

    def middle(self, tokens: list[str]) -> list[str]:
        tokens = [token.replace(self.pad_token, "") for token in tokens]
        if not self.cleanup:
            return tokens
        return [token.replace(self.word_delimiter_token, " ") for token in _clean_up(tokens)]

    @cython.wraparound(True)
    def feed(self, tokens: list[str], final: bool) -> list[str]:
        distinct = [token for token, _ in groupby(self.previous + tokens)]
        new, self.previous = distinct[len(self.previous) :], distinct[-1:]
        return [token for token in self.middle(new) if token]


class Replace(Step):
    """Replaces a text that is not empty."""

    def __init__(self, literal: str, content: str) -> None:
        self.literal, self.content = literal, content

    def middle(self, tokens: list[str]) -> list[str]:
        return [token.replace(self.literal, self.content) for token in tokens]


class Rewrite(Step):
    """Passes each token through a function, such as one that replaces a pattern's matches."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self.function = function

    def middle(self, tokens: list[str]) -> list[str]:
        return [self.function(spell(token, False).decode(errors="replace")) for token in tokens]


class Strip(Step):
    def __init__(self, content: str, start: int, stop: int) -> None:
        self.content, self.start, self.stop = content, start, stop

    def middle(self, tokens: list[str]) -> list[str]:
        return [self.strip_end(self.strip_start(token, self.start)) for token in tokens]

    def strip_start(self, text: str, most: int) -> str:
        return text[:most].lstrip(self.content) + text[most:]

    def strip_end(self, text: str) -> str:
        return text[: max(len(text.rstrip(self.content)), len(text) - self.stop)]


class SentencePiece(Step):
    def __init__(
        self,
        unknown: str | None,
        unk_surface: str,
        add_dummy_prefix: bool,
        remove_extra_whitespaces: bool,
    ) -> None:
        self.unknown, self.unk_surface = unknown, unk_surface
        self.remove_extra_whitespaces = remove_extra_whitespaces
        self.opening = add_dummy_prefix or remove_extra_whitespaces

    def middle(self, tokens: list[str]) -> list[str]:
        unknown, surface = self.unknown, self.unk_surface
        return [surface if token == unknown else token.replace("▁", " ") for token in tokens]

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        texts = self.middle(tokens)
        for i, token in enumerate(tokens):
            if not self.opening:
                break
            spaced = token.startswith("▁") and token != self.unknown
            texts[i] = texts[i][spaced:]
            self.opening = not texts[i] and (self.remove_extra_whitespaces or not spaced)
        return texts


@cython.cfunc
def _clean_up(tokens: list[str]) -> list[str]:
    """Close up English punctuation within each token."""
    return [_close_up(token) if _is_spaced(token) else token for token in tokens]


@cython.cfunc
def _is_spaced(token: str) -> cython.bint:
    """Whether a rule could apply, which spares most of a vocabulary from trying each."""
    after_space = False
    for character in token:
        if after_space and character in _AFTER_SPACE:
            return True
        after_space = character == " "
    return False


@cython.cfunc
def _close_up(token: str) -> str:
    for spaced, closed in _CLEANUP.items():
        token = token.replace(spaced, closed)
    return token
