"""Unicode as the reference tokenizers see it, whatever version the interpreter has.

An *edition* is a version of tokenizer.json: "1.0" follows tokenizers 0.23 and "2.0" follows 1.x.
"""

from tokenry.engine.unicode.sets import (
    Ranges,
    complement,
    contains,
    difference,
    intersection,
    ranges_of,
    union,
)
from tokenry.engine.unicode.tables import combining_classes, compositions, mapping, ranges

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
    "union",
]
