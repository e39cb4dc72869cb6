"""Checks of the numbers and choices that a call is given."""

from collections.abc import Sequence
from operator import index
from typing import Any, TypeVar

from tokenry.errors import ArgumentError, ArgumentTypeError
from tokenry.spec.base import MAX_COUNT

T = TypeVar("T")


def whole_number(name: str, value: Any, least: int = 0) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise ArgumentTypeError(f"{name} must be a whole number, not {value!r:.60}")
    if not least <= value <= MAX_COUNT:
        raise ArgumentError(f"{name} must be from {least} to {MAX_COUNT}, not {value}")
    return index(value)


def one_of(name: str, value: object, choices: Sequence[T]) -> T:
    if value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ArgumentError(f"{name} must be one of {listed}; not {value!r:.60}")
    return choices[choices.index(value)]
