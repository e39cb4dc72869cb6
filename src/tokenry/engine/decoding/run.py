"""Passing the tokens of one text through a chain."""

from codecs import utf_8_decode
from typing import Any

import cython

from tokenry.engine.decoding.chain import Chain
from tokenry.engine.decoding.joined import joined
from tokenry.engine.decoding.table import spell


@cython.final
@cython.cclass
class Run:
    """A chain at work on one text. How its tokens are divided among calls makes no difference."""

    byte_level: cython.bint
    token_steps: list[Any]
    text_steps: list[Any]
    partial: bytes  # the start of a character
    calls = cython.declare(list, visibility="readonly")  # of `feed`; they make this run again

    def __init__(self, chain: Chain) -> None:
        self.byte_level = chain.byte_level
        self.token_steps = [make() for make in chain.token_steps]
        self.text_steps = [joined(make()) for make in chain.text_steps]
        self.partial, self.calls = b"", []

    @cython.ccall
    def feed(self, tokens: list[str], final: bool) -> bytes:
        """The bytes that are settled now; `final` ends the text and releases the rest."""
        self.calls.append((tokens, final))
        for step in self.token_steps:
            tokens = step.feed(tokens, final)
        if self.byte_level:
            data = b"".join([spell(token, True) for token in tokens])
        else:
            data = spell("".join(tokens), False)
        if not self.text_steps:
            return data
        data = self.partial + data
        text, used = utf_8_decode(data, "surrogateescape", final)
        self.partial = data[used:]
        for text_step in self.text_steps:
            text = text_step.feed(text, final)
        return spell(text, False)

    def open(self, token: str) -> bytes:
        """For a tabular chain: nothing until the text begins, and then all of it so far."""
        data = self.feed([token], False)
        return data + self.feed([], True) if data and self.text_steps else data
