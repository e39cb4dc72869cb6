"""What every part of a spec has in common."""

import msgspec

from tokenry.errors import FormatError

# Tables are indexed by id, so one stray id must not be able to ask for gigabytes.
MAX_VOCAB_SIZE = 1 << 22
MAX_COUNT = (1 << 31) - 1
MAX_STEPS = 1000  # in one stage, or places in one template


class Part(msgspec.Struct, frozen=True, tag=True):
    """Frozen data that checks itself when it is made, so that the engine can trust it."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise FormatError(problem)


def require_text(text: str, field: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise FormatError(f"{field} holds a lone surrogate, which UTF-8 cannot spell") from None


def require_character(text: str, field: str) -> None:
    require_text(text, field)
    require(len(text) == 1, f"{field} must be one character, not {text!r}")


def require_id(id: int, owner: str) -> None:
    if not 0 <= id < MAX_VOCAB_SIZE:
        raise FormatError(f"{owner} has the id {id}; ids run from 0 to {MAX_VOCAB_SIZE - 1}")


def require_count(number: int, field: str) -> None:
    require(0 <= number <= MAX_COUNT, f"{field} must be from 0 to {MAX_COUNT}, not {number}")


def require_vocab_size(size: int) -> None:
    require(size <= MAX_VOCAB_SIZE, f"there are more than {MAX_VOCAB_SIZE:,} tokens, the limit")
