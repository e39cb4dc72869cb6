"""The errors that Tokenry raises. Each is also the built-in error that fits it."""


class TokenryError(Exception):
    """The base of every error that Tokenry raises."""


class ArgumentError(TokenryError, ValueError):
    """A call was given a value that it cannot use."""


class ArgumentTypeError(TokenryError, TypeError):
    """A call was given a value of the wrong type."""


class FormatError(TokenryError, ValueError):
    """A file or tokenizer is damaged, unsupported or past a stated limit."""


class FileError(TokenryError, OSError):
    """A file or download could not be found, read or written."""


class ConversionError(TokenryError, ValueError):
    """The wanted format cannot reproduce this tokenizer exactly."""


class EncodeError(TokenryError, ValueError):
    """The tokenizer cannot spell a text."""


class DecodeError(TokenryError, ValueError):
    """An id is not in the vocabulary."""


class MissingPackageError(TokenryError, ImportError):
    """A feature needs an optional package that is not installed."""
