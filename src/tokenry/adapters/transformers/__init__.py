"""Real transformers tokenizers, with Tokenry as their backend."""

import os
from typing import Any

from tokenry.adapters.errors import UnsupportedError
from tokenry.adapters.transformers.backend import Backend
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
    """Replace the backend of a transformers tokenizer, in place, and return that tokenizer."""
    definition = getattr(tokenizer, "backend_tokenizer", None)
    if isinstance(definition, Backend):
        return tokenizer
    if definition is None:
        raise UnsupportedError(
            f"{type(tokenizer).__name__} has no `tokenizers` backend to replace; use it as it is"
        )
    backend = Backend(definition)
    backend.compile()  # what is not supported is refused now, and not at the first call
    tokenizer._tokenizer = backend
    # CLIP wraps the `decode` of its backend.
    if wrap := getattr(tokenizer, "_wrap_decode_method_backend_tokenizer", None):
        wrap()
    return tokenizer
