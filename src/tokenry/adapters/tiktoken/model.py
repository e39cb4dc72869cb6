"""Stands in for `tiktoken.model`."""

from tokenry.adapters.errors import MissingKeyError
from tokenry.adapters.tiktoken.core import Encoding, get_encoding
from tokenry.formats.ranks.models import MODEL_PREFIX_TO_ENCODING, MODEL_TO_ENCODING, encoding_of

__all__ = [
    "MODEL_PREFIX_TO_ENCODING",
    "MODEL_TO_ENCODING",
    "encoding_for_model",
    "encoding_name_for_model",
]


def encoding_name_for_model(model_name: str) -> str:
    """The name of the encoding that a model such as "gpt-4o" uses."""
    if name := encoding_of(model_name):
        return name
    raise MissingKeyError(
        f"the model {model_name!r:.200} is not known; pass the name of its encoding to get_encoding"
    )


def encoding_for_model(model_name: str) -> Encoding:
    """The encoding that a model such as "gpt-4o" uses."""
    return get_encoding(encoding_name_for_model(model_name))
