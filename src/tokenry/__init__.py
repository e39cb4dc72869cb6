"""Turn text into tokens and back, with the ids of the reference libraries."""

from tokenry.batch import Batch
from tokenry.errors import (
    ArgumentError,
    ArgumentTypeError,
    ConversionError,
    DecodeError,
    EncodeError,
    FileError,
    FormatError,
    TokenryError,
)
from tokenry.tokenizer import Explanation, Token, Tokenizer, load

__all__ = [
    "ArgumentError",
    "ArgumentTypeError",
    "Batch",
    "ConversionError",
    "DecodeError",
    "EncodeError",
    "Explanation",
    "FileError",
    "FormatError",
    "Token",
    "Tokenizer",
    "TokenryError",
    "load",
]
