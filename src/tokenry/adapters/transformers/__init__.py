"""Real transformers tokenizers, with Tokenry encoding and decoding for them."""

import os
from typing import Any

from tokenry.adapters.errors import UnsupportedError
from tokenry.adapters.transformers.backend import Takeover
from tokenry.adapters.transformers.engines import Engines
from tokenry.extras import needs

__all__ = ["adapt", "from_pretrained"]


def from_pretrained(
    pretrained_model_name_or_path: str | os.PathLike[str], *inputs: Any, **options: Any
) -> Any:
    """Stands in for `AutoTokenizer.from_pretrained`.

    >>> from_pretrained("openai-community/gpt2")("Hello world").input_ids
    [15496, 995]
    """
    with needs("transformers", "from_pretrained"):
        from transformers import AutoTokenizer

    return adapt(AutoTokenizer.from_pretrained(pretrained_model_name_or_path, *inputs, **options))


def adapt(tokenizer: Any) -> Any:
    """Have Tokenry encode and decode for a transformers tokenizer, and return that tokenizer."""
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is None:
        raise UnsupportedError(
            f"{type(tokenizer).__name__} has no `tokenizers` backend to take over; use it as it is"
        )
    if takeover := Takeover.of(backend):
        tokenizer._tokenry = takeover
        return tokenizer
    engines = Engines(backend)
    engines.get()  # what is not supported is refused now, and not at the first call
    # A pickle or a copy of the backend is a plain one. Through this attribute, one of the whole
    # tokenizer takes its backend over again.
    tokenizer._tokenry = Takeover(backend, engines)
    # CLIP wraps the `decode` of its backend.
    if wrap := getattr(tokenizer, "_wrap_decode_method_backend_tokenizer", None):
        wrap()
    return tokenizer
