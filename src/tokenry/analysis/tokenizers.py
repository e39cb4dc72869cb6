"""The tokenizers that a call names, and their tokens in a form that a person can read."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from tokenry.errors import ArgumentTypeError
from tokenry.spec import decoders
from tokenry.tokenizer import Tokenizer, load

One = Tokenizer | str | os.PathLike[str]  # a tokenizer, or what `load` takes
Several = One | Iterable[One] | Mapping[str, One]


def by_name(tokenizers: Several) -> dict[str, Tokenizer]:
    """Load the tokenizers, and return them by name. One that has no name gets a number."""
    if isinstance(tokenizers, Mapping):
        return {str(name): loaded(one) for name, one in tokenizers.items()}
    alone = isinstance(tokenizers, str) or not isinstance(tokenizers, Iterable)
    return {
        f"tokenizer {number}" if isinstance(one, Tokenizer) else str(one): loaded(one)
        for number, one in enumerate([tokenizers] if alone else tokenizers, 1)  # type: ignore[arg-type]
    }


def loaded(tokenizer: object) -> Tokenizer:
    """Return a tokenizer as it is, or load it from its name or path."""
    if isinstance(tokenizer, str | os.PathLike):
        return load(tokenizer)
    if not isinstance(tokenizer, Tokenizer):
        kind = type(tokenizer).__name__
        raise ArgumentTypeError(f"a tokenizer must be a Tokenizer, a name or a path, not {kind}")
    return tokenizer


def labeller(tokenizer: Tokenizer) -> Callable[[int], str]:
    """Return a function that gives an id's token in a form that a person can read.

    That is its spelling or, in a byte-level vocabulary, the text that it stands for.
    """
    if any(isinstance(step, decoders.ByteLevel) for step in tokenizer.spec.decoders or ()):
        return cache(lambda id: tokenizer.id_to_bytes(id).decode(errors="backslashreplace"))
    return cache(tokenizer.id_to_token)
