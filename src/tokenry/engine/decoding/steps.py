"""What each decoder does to the tokens of one text, which may arrive a few at a time.

Within a token, a byte that is not yet part of a character is a lone surrogate, as the
`surrogateescape` error handler writes it.
"""

import codecs
import re
from itertools import groupby
from string import hexdigits

import cython

from tokenry.engine.decoding.table import spell
from tokenry.patterns import replace
from tokenry.spec import Edition, decoders

# Byte fallback gives one U+FFFD for each bad byte, where "replace" gives one for a cut character.
REPLACE_EACH_BYTE = "tokenry.replace_each_byte"


def _replace_each_byte(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return "\ufffd" * (error.end - error.start), error.end


codecs.register_error(REPLACE_EACH_BYTE, _replace_each_byte)

_BYTES = {
    f"<0x{high}{low}>": bytes.fromhex(high + low).decode("ascii", "surrogateescape")
    for high in hexdigits
    for low in hexdigits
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
    def __init__(self, spec: decoders.WordPiece) -> None:
        self.spec = spec

    def middle(self, tokens: list[str]) -> list[str]:
        prefix: str = self.spec.prefix
        words = [
            token[len(prefix) :] if token.startswith(prefix) else " " + token for token in tokens
        ]
        return _clean_up(words) if self.spec.cleanup else words

    def first(self, token: str) -> str:
        return _clean_up([token])[0] if self.spec.cleanup else token


class Metaspace(Step):
    def __init__(self, spec: decoders.Metaspace) -> None:
        self.spec = spec

    def middle(self, tokens: list[str]) -> list[str]:
        return [token.replace(self.spec.replacement, " ") for token in tokens]

    def first(self, token: str) -> str:
        space = " " if self.spec.prepend_scheme == "never" else ""
        return token.replace(self.spec.replacement, space)


class BPE(Step):
    def __init__(self, spec: decoders.BPE) -> None:
        self.suffix = spec.suffix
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
    def __init__(self, spec: decoders.CTC) -> None:
        self.spec = spec
        self.previous: list[str] = []

    def middle(self, tokens: list[str]) -> list[str]:
        tokens = [token.replace(self.spec.pad_token, "") for token in tokens]
        if not self.spec.cleanup:
            return tokens
        return [token.replace(self.spec.word_delimiter_token, " ") for token in _clean_up(tokens)]

    @cython.wraparound(True)
    def feed(self, tokens: list[str], final: bool) -> list[str]:
        distinct = [token for token, _ in groupby(self.previous + tokens)]
        new, self.previous = distinct[len(self.previous) :], distinct[-1:]
        return [token for token in self.middle(new) if token]


class Replace(Step):
    def __init__(self, spec: decoders.Replace, edition: Edition) -> None:
        self.spec = spec
        self.edition = edition
        self.literal = spec.pattern.source if spec.pattern.dialect == "literal" else ""

    def middle(self, tokens: list[str]) -> list[str]:
        pattern, content = self.spec.pattern, self.spec.content
        if self.literal:
            return [token.replace(self.literal, content) for token in tokens]
        texts = (spell(token, False).decode(errors="replace") for token in tokens)
        return [replace(pattern, text, content, self.edition) for text in texts]


class Strip(Step):
    def __init__(self, spec: decoders.Strip) -> None:
        self.spec = spec

    def middle(self, tokens: list[str]) -> list[str]:
        return [self.strip_end(self.strip_start(token, self.spec.start)) for token in tokens]

    def strip_start(self, text: str, most: int) -> str:
        return text[:most].lstrip(self.spec.content) + text[most:]

    def strip_end(self, text: str) -> str:
        return text[: max(len(text.rstrip(self.spec.content)), len(text) - self.spec.stop)]


class SentencePiece(Step):
    def __init__(self, spec: decoders.SentencePiece, unknown: str | None) -> None:
        self.spec = spec
        self.unknown = unknown
        self.opening = spec.add_dummy_prefix or spec.remove_extra_whitespaces

    def middle(self, tokens: list[str]) -> list[str]:
        unknown, surface = self.unknown, self.spec.unk_surface
        return [surface if token == unknown else token.replace("▁", " ") for token in tokens]

    def feed(self, tokens: list[str], final: bool) -> list[str]:
        texts = self.middle(tokens)
        for i, token in enumerate(tokens):
            if not self.opening:
                break
            spaced = token.startswith("▁") and token != self.unknown
            texts[i] = texts[i][spaced:]
            self.opening = not texts[i] and (self.spec.remove_extra_whitespaces or not spaced)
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
