"""Real transformers tokenizers, with Tokenry encoding and decoding for them."""

import os
import warnings
from functools import wraps
from typing import Any

from tokenry.adapters.errors import UnsupportedError
from tokenry.errors import FormatError, TokenryWarning
from tokenry.extras import needs

__all__ = ["adapt", "from_pretrained", "patch_transformers"]


def from_pretrained(
    pretrained_model_name_or_path: str | os.PathLike[str], *inputs: Any, **options: Any
) -> Any:
    """Stands in for `AutoTokenizer.from_pretrained`.

    >>> from_pretrained("openai-community/gpt2")("Hello world").input_ids
    [15496, 995]
    """
    with needs("transformers", "from_pretrained"):
        from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(pretrained_model_name_or_path, *inputs, **options)
    return _adapt(tokenizer, is_loaded=True)


def patch_transformers() -> None:
    """Have every later `AutoTokenizer.from_pretrained` in this process `adapt` what it loads.

    A tokenizer that Tokenry cannot run is returned as it is, with a warning.
    """
    with needs("transformers", "patch_transformers"):
        from transformers import AutoTokenizer

    load = AutoTokenizer.from_pretrained.__func__
    if getattr(load, "adapts", False):
        return

    @wraps(load)
    def load_and_adapt(*arguments: Any, **options: Any) -> Any:
        tokenizer = load(*arguments, **options)
        try:
            _adapt(tokenizer, is_loaded=True)
        except (UnsupportedError, FormatError) as error:
            warnings.warn(f"Tokenry does not run this tokenizer: {error}", TokenryWarning, 2)
        return tokenizer

    vars(load_and_adapt)["adapts"] = True
    AutoTokenizer.from_pretrained = classmethod(load_and_adapt)


def adapt(tokenizer: Any) -> Any:
    """Have Tokenry encode and decode for a transformers tokenizer, and return that tokenizer."""
    return _adapt(tokenizer, is_loaded=False)


def _adapt(tokenizer: Any, is_loaded: bool) -> Any:
    """The cache folder keeps only what `is_loaded` just now, as any other may hold private text."""
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is None:
        raise UnsupportedError(
            f"{type(tokenizer).__name__} has no `tokenizers` backend to take over; use it as it is"
        )
    # These import transformers, which is known to be there only now.
    from tokenry.adapters.transformers.backend import Takeover
    from tokenry.adapters.transformers.engines import Engines

    if takeover := Takeover.of(backend):
        tokenizer._tokenry = takeover
        return tokenizer
    engines = Engines(backend)
    engines.start(keep=is_loaded)  # what is not supported is refused now, and not at the first call
    # A pickle or a copy of the backend is a plain one. Through this attribute, one of the whole
    # tokenizer takes its backend over again.
    tokenizer._tokenry = Takeover(backend, engines)
    # CLIP wraps the `decode` of its backend.
    if wrap := getattr(tokenizer, "_wrap_decode_method_backend_tokenizer", None):
        wrap()
    return tokenizer
