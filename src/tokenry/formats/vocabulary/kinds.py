"""The types of token that a SentencePiece `.model` has, and that GGUF took from it."""

from enum import IntEnum


class Kind(IntEnum):
    """The type of a token, as the files number it."""

    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6
