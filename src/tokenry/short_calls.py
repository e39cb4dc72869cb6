"""The two methods of a Tokenizer that are quick enough for a Python frame to slow them down."""

# mypy: disable-error-code="no-any-return"
# (mypy cannot follow a cimport)

from collections.abc import Iterable
from typing import Literal

import cython
from cython.cimports.tokenry.engine.engine import Encoder

Text = str | bytes
AllowSpecial = bool | Iterable[str]
OnUnknown = Literal["error", "skip"]


@cython.nonecheck(True)
@cython.cclass
class ShortCalls:
    """The compiled base of Tokenizer. The encoder checks the arguments, and Cython does not."""

    _encoder: Encoder

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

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
        return self._encoder.encode_one(text, add_special_tokens, allow_special, on_unknown, True)
