"""The errors that Tokenry raises. Each is also the built-in error that fits it."""

from collections.abc import Callable
from typing import NamedTuple, Self


class Option(NamedTuple):
    """An option that a message names, with the value that it advises, if any."""

    name: str
    value: object = None

    def __str__(self) -> str:
        """The option as a keyword in Python. The command shows it as a flag instead."""
        if self.value is None:
            return self.name
        value = f'"{self.value}"' if isinstance(self.value, str) else self.value
        return f"{self.name}={value}"


class TokenryError(Exception):
    """The base of every error that Tokenry raises. Its message is a row of texts and options.

    >>> error = TokenryError("it exists; pass ", Option("force", True))
    >>> str(error), error.option
    ('it exists; pass force=True', 'force')
    """

    def __init__(self, *parts: str | Option) -> None:
        self.parts = parts
        super().__init__(self.describe(str))

    @property
    def option(self) -> str | None:
        """The keyword of the option that the error is about, if there is one."""
        return next((part.name for part in self.parts if isinstance(part, Option)), None)

    def describe(self, spell: Callable[[Option], str]) -> str:
        """The message, with each option as `spell` writes it."""
        return "".join([spell(part) if isinstance(part, Option) else part for part in self.parts])

    def within(self, place: str) -> Self:
        """The same error, with where it arose put before its message."""
        return type(self)(f"{place}: ", *self.parts)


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
