"""The errors and warnings of Tokenry. Each is also the built-in one that fits it.

A message that advises an option holds it as an `Option`, and not as text. Python then shows the
keyword, and the command shows the flag. To add words to an error, pass on its `parts`.
"""

from collections.abc import Callable
from typing import NamedTuple, Self


class Option(NamedTuple):
    """An option that a message names. As a string it is written as in Python.

    >>> print(Option("threads"), Option("on_unknown", "skip"), Option("field", "..."))
    threads on_unknown="skip" field="..."
    """

    name: str
    """The keyword of the option in Python."""
    value: object = None
    """The value that is advised, "..." for one that the user must choose, or None."""

    def __str__(self) -> str:
        if self.value is None:
            return self.name
        value = f'"{self.value}"' if isinstance(self.value, str) else self.value
        return f"{self.name}={value}"


Message = tuple[str | Option, ...]


def spelled(message: Message, spell: Callable[[Option], str] = str) -> str:
    """Return a message as one string, with each option as `spell` writes it."""
    return "".join([spell(part) if isinstance(part, Option) else part for part in message])


class _WithOptions(Exception):
    """What errors and warnings share: a message that is made of texts and options."""

    parts: Message
    """The texts and options that make up the message, in order."""

    def __init__(self, *parts: str | Option) -> None:
        self.parts = parts
        super().__init__(self.describe(str))

    @property
    def option(self) -> str | None:
        """The keyword of the first option that the message names, or None if it names none."""
        return next((part.name for part in self.parts if isinstance(part, Option)), None)

    def describe(self, spell: Callable[[Option], str]) -> str:
        """Return the message, with each option as `spell` writes it."""
        return spelled(self.parts, spell)

    def within(self, place: str) -> Self:
        """Return a copy whose message starts with the place where it arose, such as a file."""
        return type(self)(f"{place}: ", *self.parts)


class TokenryWarning(_WithOptions, UserWarning):
    """A warning whose message may name options, as an error's does."""


class TokenryError(_WithOptions):
    """The base of every error that Tokenry raises.

    >>> error = TokenryError("it exists; pass ", Option("force", True))
    >>> str(error), error.option
    ('it exists; pass force=True', 'force')
    """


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
