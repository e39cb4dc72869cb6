"""Unicode as the reference tokenizers see it, whatever version the interpreter has.

An *edition* is a version of tokenizer.json: "1.0" follows tokenizers 0.23 and "2.0" follows 1.x.
The edition "llama.cpp" is that of GGUF files.
"""

import re

from tokenry.unicode.sets import (
    Ranges,
    complement,
    contains,
    difference,
    intersection,
    ranges_of,
    union,
)
from tokenry.unicode.tables import combining_classes, compositions, mapping, ranges, token_spaces

__all__ = [
    "Ranges",
    "combining_classes",
    "complement",
    "compositions",
    "contains",
    "difference",
    "intersection",
    "mapping",
    "ranges",
    "ranges_of",
    "token_spaces",
    "union",
    "well_formed",
]


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which is how every part of Tokenry reads it."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
