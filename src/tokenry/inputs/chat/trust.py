"""Strings that remember which of their characters a template wrote itself.

A template sees the real text, so its tests and searches work as they do in transformers. Whatever
is not followed here gives a plain `str`, which is nobody's own: a gap loses a token, never forges.
"""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from jinja2 import TemplateError
from markupsafe import Markup, escape

FOREIGN = "\0"
MAX_CHARACTERS = 1 << 25

_OWN_RUN = re.compile(f"[^{FOREIGN}]+")
_HTML_PART = re.compile(r"""[^&<>'"]+|.""")


class Own(str):
    """`_mask` is the text with FOREIGN for each character that came from elsewhere.

    The underscore hides it from templates.
    """

    _mask = ""

    def __getitem__(self, index: Any) -> str:
        return own(super().__getitem__(index), mask_of(self)[index])

    def __str__(self) -> str:
        return own(str.__str__(self), self._mask) if isinstance(self, Markup) else self


class _OwnMarkup(Own, Markup):  # type: ignore[misc]
    """What the filter `safe` makes of own text."""


def own(text: str, mask: str | None = None) -> Own:
    check_size(len(text))
    plain = str.__str__(text)
    result = _OwnMarkup(plain) if isinstance(text, Markup) else Own(plain)
    result._mask = plain if mask is None else mask
    return result


def check_size(size: int) -> None:
    if size > MAX_CHARACTERS:
        raise TemplateError(f"it makes a text or list past the limit of {MAX_CHARACTERS} items")


def mask_of(text: str) -> str:
    return getattr(text, "_mask", "") or FOREIGN * len(text)


def add(left: str, right: str) -> Own:
    if isinstance(left, Markup) or isinstance(right, Markup):
        joined = join([_escaped(left), _escaped(right)])
        return own(Markup(joined), joined._mask)
    return own(left + right, mask_of(left) + mask_of(right))


def _escaped(text: str) -> str:
    """Jinja escapes what is added to a safe text, and models were trained on the result."""
    if isinstance(text, Markup):
        return text
    parts = (text[match.start() : match.end()] for match in _HTML_PART.finditer(text))
    return join(part if escape(part) == part else escape(part) for part in parts)


def written(value: object) -> str:
    """A value as a template prints it. A number may be part of a token, as in <|image_1|>."""
    return own(str(value)) if type(value) is int else str(value)


def join(parts: Iterable[object]) -> Own:
    texts, size = [], 0
    for text in map(written, parts):
        texts.append(text)
        check_size(size := size + len(text))
    return own("".join(texts), "".join(map(mask_of, texts)))


class Tracer:
    """Follows own text through a string function, by running it again on stand-ins.

    Each added token has a placeholder that nobody can guess. It is made of digits, which
    normalizers, changes of case and JSON leave alone.
    """

    def __init__(self, ids: Mapping[str, int]) -> None:
        secret = "".join(secrets.choice("0123456789") for _ in range(24))
        self.placeholders = {token: f"{secret}{id:07}" for token, id in ids.items()}
        self._tokens = {placeholder: token for token, placeholder in self.placeholders.items()}
        self._placeholder = re.compile(f"({secret}[0-9]{{7}})")
        longest_first = sorted(filter(str.strip, ids), key=len, reverse=True)
        self._token = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def tokens_in(self, text: str) -> list[str]:
        """The added tokens that are wholly a text's own."""
        return self._token.findall(mask_of(text))

    def hide(self, text: str, tokens: frozenset[str] | None = None) -> str:
        """A plain text with placeholders for its own tokens, or for those among `tokens`."""
        plain, done = str.__str__(text), 0
        parts: list[str] = []
        for match in self._token.finditer(mask_of(text)):
            if tokens is None or match[0] in tokens:
                parts += plain[done : match.start()], self.placeholders[match[0]]
                done = match.end()
        return "".join([*parts, plain[done:]])

    def call(self, function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """The function's result, with its own text marked. The first argument is its subject."""
        result = function(*arguments, **keywords)
        if isinstance(result, Own) or not _is_text(result) or not _holds_own(arguments):
            return result
        subject, *rest = arguments
        # Masks follow tokens that are built from parts, as by `format`. Placeholders follow whole
        # tokens through functions that read the text, as `replace` and `split` do.
        for stand_ins, restore in (
            (_each(_masked, arguments), _by_mask),
            (_each(self._hidden, arguments), self._by_placeholders),
            ((_each(self._hidden, subject), *rest), self._by_placeholders),
        ):
            with suppress(Exception):  # what the function makes of stand-ins may be anything
                return _paired(restore, result, function(*stand_ins, **keywords))
        if isinstance(subject, str) and any(t in str(result) for t in self.tokens_in(subject)):
            raise TemplateError("it rewrites its control tokens in a way that cannot be followed")
        return result

    def _hidden(self, value: object) -> object:
        return self.hide(value) if isinstance(value, Own) else value

    def _by_placeholders(self, text: str, hidden: str) -> str:
        parts = self._placeholder.split(hidden)
        parts[1::2] = [own(self._tokens[placeholder]) for placeholder in parts[1::2]]
        if (restored := join(parts)) != text:
            raise ValueError
        return own(text, restored._mask) if len(parts) > 1 else text


def _by_mask(text: str, mask: str) -> str:
    runs = list(_OWN_RUN.finditer(mask))
    if len(mask) != len(text) or not all(text.startswith(run[0], run.start()) for run in runs):
        raise ValueError
    return own(text, str.__str__(mask)) if runs else text


def _masked(value: object) -> object:
    return value if value is None or isinstance(value, int) else mask_of(str(value))


def _each(change: Callable[[object], object], value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_each(change, item) for item in value)
    return change(value)


def _paired(restore: Callable[[str, str], str], result: Any, shadow: Any) -> Any:
    if isinstance(result, str):
        return restore(result, shadow)
    return type(result)(restore(*pair) for pair in zip(result, shadow, strict=True))


def _is_text(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(isinstance(item, str) for item in value)
    return isinstance(value, str)


def _holds_own(values: Iterable[Any]) -> bool:
    return any(isinstance(v, Own) or (type(v) in (list, tuple) and _holds_own(v)) for v in values)


def settled(value: Any) -> Any:
    """A value that can be read twice."""
    return list(value) if isinstance(value, Iterator) else value
