"""Stands in for `import tiktoken`.

>>> from tokenry.adapters import tiktoken
>>> tiktoken.get_encoding("o200k_base").encode("Anyhow, she's seen")
[11865, 8923, 11, 31211, 6177]
"""

from tokenry.adapters.tiktoken import load, model
from tokenry.adapters.tiktoken.core import Encoding, get_encoding, list_encoding_names
from tokenry.adapters.tiktoken.model import encoding_for_model, encoding_name_for_model

__all__ = [
    "Encoding",
    "encoding_for_model",
    "encoding_name_for_model",
    "get_encoding",
    "list_encoding_names",
    "load",
    "model",
]
