"""tiktoken's treatment of a text before it is encoded: surrogates and special tokens.

The engine cannot find these special tokens, since several may share an id, as in o200k_harmony.
"""

import re
from collections.abc import Collection, Iterable, Set
from functools import lru_cache
from typing import Literal

from tokenry.errors import ArgumentError, ArgumentTypeError

Allowed = Literal["all"] | Set[str]
Disallowed = Literal["all"] | Collection[str]
Patterns = tuple[re.Pattern[str] | None, re.Pattern[str] | None]  # the allowed, and the disallowed

NONE: frozenset[str] = frozenset()


def mended(text: str) -> str:
    """Join each pair of surrogates into its character."""
    if not isinstance(text, str):
        raise ArgumentTypeError(f"a text must be a str, not {type(text).__name__}")
    if not text.isascii():
        try:
            text.encode("utf-16")  # the quickest way to look for a surrogate
        except UnicodeEncodeError:
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


class SpecialTokens:
    def __init__(self, tokens: Iterable[str]) -> None:
        self._all = frozenset(tokens)

    def split(self, text: str, allowed: Allowed, disallowed: Disallowed) -> list[str]:
        """Segments, with an allowed token between each two. A disallowed token is an error."""
        if allowed == "all":
            allowed = self._all
        elif not isinstance(allowed, (frozenset, set)):
            raise ArgumentTypeError(
                f'allowed_special must be "all" or a set of tokens, not {allowed!r:.60}'
            )
        named = None if disallowed == "all" else frozenset(disallowed or NONE)
        wanted, refused = _patterns(self._all, frozenset(allowed), named)
        text = mended(text)
        if refused and (found := refused.search(text)):
            raise ArgumentError(
                f"the text holds the disallowed special token {found[0]!r}; to encode it as that "
                f"token pass allowed_special={{{found[0]!r}}}, or to encode it as ordinary text "
                "pass disallowed_special=()"
            )
        return wanted.split(text) if wanted else [text]


@lru_cache(maxsize=256)
def _patterns(
    special: frozenset[str], allowed: frozenset[str], disallowed: frozenset[str] | None
) -> Patterns:
    refused = special - allowed if disallowed is None else disallowed
    return _any_of(special & allowed), _any_of(refused)


def _any_of(tokens: frozenset[str]) -> re.Pattern[str] | None:
    """`re` scans for the prefix that the tokens share, such as `<|`, and tries them only there."""
    longest_first = sorted(tokens, key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first))})") if tokens else None
