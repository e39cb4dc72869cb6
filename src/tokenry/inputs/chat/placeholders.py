"""Secret stand-ins for the added tokens that a template writes."""

import re
import secrets
from collections.abc import Container, Mapping
from itertools import groupby
from typing import NamedTuple

from tokenry.inputs.chat.origins import mask_of

_SECRET_DIGITS, _ID_DIGITS = 24, 7
WIDTH = _SECRET_DIGITS + _ID_DIGITS
_FEW_TOKENS, _MAX_SHARED = 8, 40  # tokens that are tried in turn; characters that are tried once


class Hidden(NamedTuple):
    """A text with placeholders, the tokens that they stand for, and where each of those ended."""

    text: str
    tokens: list[str]
    ends: list[int]


class Placeholders:
    """A placeholder is random, so that no message can hold one.

    It is made of digits, which normalizers, changes of case and JSON leave alone.
    """

    def __init__(self, ids: Mapping[str, int]) -> None:
        secret = "".join(secrets.choice("0123456789") for _ in range(_SECRET_DIGITS))
        self.of_token = {token: f"{secret}{id:0{_ID_DIGITS}}" for token, id in ids.items()}
        self.tokens = {placeholder: token for token, placeholder in self.of_token.items()}
        self.pattern = re.compile(f"({secret}[0-9]{{{_ID_DIGITS}}})")
        self.token_pattern = re.compile(_longest_of(list(filter(str.strip, ids))) or "(?!)")

    def tokens_in(self, text: str) -> list[str]:
        """The added tokens in a text that the template wrote whole."""
        return self.token_pattern.findall(mask_of(text))

    def hide(self, text: str, mask: str, tokens: Container[str]) -> Hidden:
        """Put a placeholder in a text wherever its mask has one of `tokens`."""
        plain, done = str.__str__(text), 0
        parts: list[str] = []
        found, ends = [], []
        for match in self.token_pattern.finditer(mask):
            if (token := match[0]) in tokens:
                start, end = match.span()
                parts += plain[done:start], self.of_token[token]
                found.append(token)
                ends.append(done := end)
        return Hidden("".join([*parts, plain[done:]]), found, ends)

    def trusting(self, text: str, mask: str, tokens: Container[str]) -> str:
        """A text's mask, with these tokens in it whoever wrote them."""
        parts: list[str] = []
        done = 0
        for match in self.token_pattern.finditer(text):
            if match[0] in tokens:
                parts += mask[done : match.start()], match[0]
                done = match.end()
        return "".join([*parts, mask[done:]])


def _longest_of(tokens: list[str], shared: int = 0) -> str:
    """A pattern for the longest of some tokens, which tries a start that many share only once.

    So thousands of reserved tokens become `<(?:r(?:1>|2>|...))`, and each `<` is cheap.
    """
    if len(tokens) <= _FEW_TOKENS or shared == _MAX_SHARED:
        return "|".join(map(re.escape, sorted(tokens, key=len, reverse=True)))
    groups = groupby(sorted(tokens, reverse=True), lambda token: token[:1])  # "" comes last
    return "|".join(
        f"{re.escape(first)}(?:{_longest_of([token[1:] for token in group], shared + 1)})"
        for first, group in groups
    )
