"""Remembers what a function gives for each token, at the price of one look-up in a dict."""

from collections.abc import Callable

MOST = 1 << 16  # tokens
LONGEST = 64  # characters; a longer token is seldom seen twice, and would hold much memory


class _Memo(dict[str, str]):
    def __init__(self, function: Callable[[str], str]) -> None:
        self.function = function

    def __missing__(self, token: str) -> str:
        result = self.function(token)
        if len(self) >= MOST:
            self.clear()
        if len(token) <= LONGEST:
            self[token] = result
        return result


def remembered(function: Callable[[str], str]) -> Callable[[str], str]:
    return _Memo(function).__getitem__
