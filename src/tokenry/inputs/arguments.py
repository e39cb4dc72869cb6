"""Checks of the numbers, choices and lists that a call is given."""

from collections.abc import Iterable, Mapping, Sequence
from operator import index
from typing import Any, TypeVar, cast

from tokenry.errors import ArgumentError, ArgumentTypeError, Option

LARGEST = 2**31 - 1  # of the numbers that compiled code takes

T = TypeVar("T")


def integer(name: str, value: Any) -> int:
    """The value of the option `name` as an int. It may be one of NumPy's, but not a bool."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise ArgumentTypeError(Option(name), f" must be a whole number, not {value!r:.60}")
    return index(value)


def whole_number(name: str, value: Any, least: int = 0) -> int:
    """An `integer` from `least` up, which compiled code can take."""
    number = integer(name, value)
    if not least <= number <= LARGEST:
        raise ArgumentError(Option(name), f" must be from {least} to {LARGEST}, not {number}")
    return number


def one_of(name: str, value: object, choices: Sequence[T]) -> T:
    """The value of the option `name`, which must be one of the choices."""
    if value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ArgumentError(Option(name), f" must be one of {listed}; not {value!r:.60}")
    return choices[choices.index(value)]


def several(texts: Any, name: str) -> Iterable[Any]:
    """An iterable of texts, unchanged. A str or a table, which also iterate, is refused."""
    if type(texts) is list:
        return texts
    kind = type(texts)
    if issubclass(kind, Mapping) or hasattr(kind, "columns") or hasattr(kind, "column_names"):
        advice = "; pass one of its columns, such as data['text']"
    elif issubclass(kind, (str, bytes, bytearray)):
        advice = "; put a single text in a list"
    elif not issubclass(kind, Iterable):
        advice = ""
    else:
        return cast(Iterable[Any], texts)
    raise ArgumentTypeError(f"{name} must be a list of texts, not {kind.__name__}{advice}")
