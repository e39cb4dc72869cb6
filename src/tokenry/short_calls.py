"""The methods of a Tokenizer that are quick enough for a Python frame to slow them down."""

# mypy: disable-error-code="no-any-return"
# (mypy cannot follow a cimport)

from collections.abc import Iterable
from typing import Any, Literal

import cython
from cython.cimports.cpython.object import PyObject
from cython.cimports.tokenry.engine.engine import Encoder
from cython.cimports.tokenry.native.threads import (
    FREE_THREADED,
    call_borrowed,
    defer_counting,
    thread_number,
)

from tokenry.batch import Batch
from tokenry.engine.engine import Result
from tokenry.inputs.columns import Column, texts_and_nulls
from tokenry.native.sharing import lasting

Text = str | bytes
AllowSpecial = bool | Iterable[str]
OnUnknown = Literal["error", "skip"]

BUSY = cython.declare(cython.const[cython.int], 10_000)


@cython.nonecheck(True)
@cython.cclass
class ShortCalls:
    """The compiled base of Tokenizer. The encoder checks the arguments, and Cython does not."""

    _engine = cython.declare(object, visibility="readonly")
    _encoder: Encoder
    _decode: object  # the decoder's method, from the first call on
    _maker: cython.size_t  # the thread that made this
    _calls: cython.int  # by other threads, up to BUSY

    def __init__(self, engine: Any) -> None:
        self._engine, self._encoder, self._maker = engine, engine.encoder, thread_number()

    @cython.annotation_typing(False)
    def encode(
        self,
        text: Text,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> list[int]:
        """The ids of a text. Nothing is truncated or padded.

        >>> bert = tokenry.load("google-bert/bert-base-uncased")
        >>> bert.encode("Hello world"), bert.encode("Hello world", add_special_tokens=False)
        ([101, 7592, 2088, 102], [7592, 2088])
        """
        self._count_call()
        return self._encoder.encode_one(text, add_special_tokens, allow_special, on_unknown, False)

    @cython.annotation_typing(False)
    def count(
        self,
        text: Text,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> int:
        """How many ids `encode` gives for a text, without making their list.

        >>> tokenry.load("openai-community/gpt2").count("Hello world")
        2
        """
        self._count_call()
        return self._encoder.encode_one(text, add_special_tokens, allow_special, on_unknown, True)

    @cython.annotation_typing(False)
    def encode_batch(
        self,
        texts: Iterable[Text] | Column,
        offsets: bool = False,
        threads: int | None = None,
        *,
        add_special_tokens: bool = True,
        allow_special: AllowSpecial = False,
        on_unknown: OnUnknown = "error",
    ) -> Batch:
        """The ids of many texts, in one flat array. With `offsets`, their spans and words too.

        It runs on every core, or on `threads` of them. A long text is divided among them too.
        `texts` may be a column of Arrow, pandas or Polars, whose nulls stay null.

        >>> tokenry.load("openai-community/gpt2").encode_batch(["Hello world", "Hi"]).tolist()
        [[15496, 995], [17250]]
        """
        options = self._encoder.special_tokens.options(
            add_special_tokens, allow_special, on_unknown
        )
        texts, nulls = (texts, None) if type(texts) is list else texts_and_nulls(texts)
        if offsets:
            return Batch.of(self._engine.encode_batch(texts, options, threads, True), nulls)
        return Batch.of(self._encoder.encode_batch(texts, options, threads, Result), nulls)

    @cython.annotation_typing(False)
    def decode(self, ids: Iterable[int], skip_special_tokens: bool = True) -> str:
        """The text of some ids, which may be a list, an array or a tensor.

        Bytes that are not UTF-8 become U+FFFD. An id that has no token is a `DecodeError`.

        >>> gpt2 = tokenry.load("openai-community/gpt2")
        >>> gpt2.decode([17250, 50256]), gpt2.decode([17250, 50256], skip_special_tokens=False)
        ('Hi', 'Hi<|endoftext|>')
        """
        if self._decode is None:
            self._find_decoder()
        self._count_call()
        decode = cython.cast(cython.pointer[PyObject], self._decode)
        return call_borrowed(decode, ids, skip_special_tokens, cython.NULL)

    @cython.cfunc
    def _find_decoder(self) -> cython.int:
        decode = self._engine.decoder.decode
        with cython.critical_section(self):
            if self._decode is None:  # calls borrow it, so it is never replaced
                self._decode = decode
        return 0

    @cython.cfunc
    @cython.final
    @cython.inline
    @cython.exceptval(check=False)
    def _count_call(self) -> cython.void:
        """Once other threads have made BUSY calls, spare them the tokenizer's reference count.

        That leaves its freeing to the garbage collector, which is why it is not done for them all.
        """
        if FREE_THREADED and self._calls < BUSY and thread_number() != self._maker:
            self._calls += 1  # a count that another thread overwrites only delays this
            if self._calls >= BUSY:
                defer_counting(self)


lasting(ShortCalls.encode, ShortCalls.count, ShortCalls.decode)
