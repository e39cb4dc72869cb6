"""What tiktoken does to a text before encoding: it joins surrogates and finds special tokens.

The engine cannot find these special tokens, since several may share an id, as in o200k_harmony.
"""

import re
from collections.abc import Callable, Collection, Set
from functools import lru_cache
from os.path import commonprefix
from typing import Any, Literal

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_FindChar, PyUnicode_KIND
from cython.cimports.tokenry.native.types import isize, u16, u16p, u32, u32p

from tokenry.errors import ArgumentError, ArgumentTypeError, Option

Allowed = Literal["all"] | Set[str]
Disallowed = Literal["all"] | Collection[str]
Patterns = tuple[re.Pattern[str] | None, re.Pattern[str] | None]  # the allowed, and the disallowed

NONE: frozenset[str] = frozenset()


@cython.cclass
class EncodingBase:
    """The methods of `Encoding` that are compiled, since Python's calls would slow a short text."""

    _encode: Callable[..., list[int]]
    _ids: dict[str, int]
    _all: frozenset[str]
    _prefix: str  # of every special token, such as `<|`

    def __init__(self, encode: Callable[..., list[int]], special: Any) -> None:
        self._encode, self._ids, self._all = encode, dict(special), frozenset(special)
        self._prefix = commonprefix(list(special))  # noqa: RUF071 - these are no paths

    def encode_ordinary(self, text: Any) -> list[int]:
        """The ids of a text, in which special tokens are ordinary text."""
        return self._encode(_with_pairs_joined(text), False, False, "error")

    def encode(
        self, text: Any, *, allowed_special: Allowed = NONE, disallowed_special: Disallowed = "all"
    ) -> list[int]:
        """The ids of a text, in which the `allowed_special` tokens get their own ids.

        Any of the `disallowed_special` tokens, by default all the others, is a `ValueError`.
        """
        return self._encode_parts(self._split(text, allowed_special, disallowed_special))

    @cython.ccall
    def _encode_parts(self, parts: list[str]) -> list[int]:
        ids: list[int] = self._encode(parts[0], False, False, "error")
        at: isize
        for at in range(1, len(parts) - 1, 2):
            ids.append(self._ids[parts[at]])
            ids.extend(self._encode(parts[at + 1], False, False, "error"))
            PyErr_CheckSignals()
        return ids

    @cython.ccall
    def _split(self, given: Any, allowed: Any, disallowed: Any) -> list[str]:
        """The text's segments, with an allowed token between each two of them."""
        if not isinstance(allowed, (frozenset, set)):
            if allowed != "all":
                raise ArgumentTypeError(
                    Option("allowed_special"),
                    f' must be "all" or a set of tokens, not {allowed!r:.60}',
                )
            allowed = self._all
        named = None if disallowed == "all" else frozenset(disallowed or NONE)
        text = _with_pairs_joined(given)
        if not named and not _holds(text, self._prefix):
            return [text]
        wanted, refused = _patterns(self._all, frozenset(allowed), named)
        if refused and (found := refused.search(text)):
            raise ArgumentError(
                f"the text holds the disallowed special token {found[0]!r}; to encode it as that "
                "token pass ",
                Option("allowed_special", {found[0]}),
                ", or to encode it as ordinary text pass ",
                Option("disallowed_special", ()),
            )
        return wanted.split(text) if wanted else [text]


@cython.cfunc
def _holds(text: str, part: str) -> cython.bint:
    """Whether `part in text`. The much quicker search for its first character goes first."""
    return not part or (PyUnicode_FindChar(text, part[0], 0, len(text), 1) >= 0 and part in text)


@cython.cfunc
def _with_pairs_joined(given: Any) -> str:
    """The text as a plain str, with each pair of surrogates joined into its character.

    Python stores a text in 1, 2 or 4 bytes a character, and the first kind has no surrogates. Those
    are D800 to DFFF, which share all but their low 11 bits. The loops have no early exit, so that
    the compiler can turn them into vector instructions.
    """
    if not isinstance(given, str):
        raise ArgumentTypeError(f"a text must be a str, not {type(given).__name__}")
    text: str = given if type(given) is str else str.__str__(given)
    length: isize = len(text)
    data: cython.p_void = PyUnicode_DATA(text)
    narrow: u16 = 0
    wide: u32 = 0
    at: isize
    for at in range(length if PyUnicode_KIND(text) == 2 else 0):
        narrow |= cython.cast(u16p, data)[at] >> 11 == 0xD800 >> 11
    for at in range(length if PyUnicode_KIND(text) == 4 else 0):
        wide |= cython.cast(u32p, data)[at] >> 11 == 0xD800 >> 11
    if narrow or wide:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


@lru_cache(maxsize=256)
def _patterns(
    special: frozenset[str], allowed: frozenset[str], disallowed: frozenset[str] | None
) -> Patterns:
    """A pattern for the allowed tokens, and one for the disallowed. None disallows all others."""
    refused = special - allowed if disallowed is None else disallowed
    return _any_of(special & allowed), _any_of(refused)


def _any_of(tokens: frozenset[str]) -> re.Pattern[str] | None:
    """A pattern for the tokens. `re` tries them only where it finds their shared prefix."""
    longest_first = sorted(tokens, key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first))})") if tokens else None
