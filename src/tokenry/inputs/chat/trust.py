"""Taint tracking for chats: strings that know which of their characters the template wrote.

The template's literals are trusted, and messages are not. A string carries a mask, which is its
text with each untrusted character replaced by UNTRUSTED, shown here as a dot:

    "<|user|>" + message    text  <|user|>Hi<|end|>
                            mask  <|user|>.........

Control tokens are searched for in the mask, so the `<|end|>` of this message is ordinary text.

The template sees the real text, so its tests and searches work as they do in transformers. An
operation that is not tracked gives a plain `str`, which is wholly untrusted. So a gap in the
tracking can lose a control token, but can never let a message forge one.
"""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from jinja2 import TemplateError
from markupsafe import Markup, escape

UNTRUSTED = "\0"
MAX_CHARACTERS = 1 << 25

_TRUSTED_RUN = re.compile(f"[^{UNTRUSTED}]+")
_HTML_PART = re.compile(r"""[^&<>'"]+|.""")


class TrustedText(str):
    """A string with a `_mask` that shows its trusted characters. Templates cannot see that name."""

    _mask = ""

    def __getitem__(self, index: Any) -> str:
        return trusted(super().__getitem__(index), mask_of(self)[index])

    def __str__(self) -> str:
        return trusted(str.__str__(self), self._mask) if isinstance(self, Markup) else self


class _TrustedMarkup(TrustedText, Markup):  # type: ignore[misc]
    """Trusted text that has been through Jinja's filter `safe`."""


def trusted(text: str, mask: str | None = None) -> TrustedText:
    """The text with a mask. Without one, all of it is trusted."""
    check_size(len(text))
    plain = str.__str__(text)
    result = _TrustedMarkup(plain) if isinstance(text, Markup) else TrustedText(plain)
    result._mask = plain if mask is None else mask
    return result


def check_size(size: int) -> None:
    """Refuse a text or a list that is past the limit, before a template makes it."""
    if size > MAX_CHARACTERS:
        raise TemplateError(f"it makes a text or list past the limit of {MAX_CHARACTERS} items")


def mask_of(text: str) -> str:
    """The mask of any string. That of a plain `str` trusts nothing."""
    return getattr(text, "_mask", "") or UNTRUSTED * len(text)


def add(left: str, right: str) -> TrustedText:
    """What `+` gives for two strings in a template, with their masks joined too."""
    if isinstance(left, Markup) or isinstance(right, Markup):
        joined = join([_escaped(left), _escaped(right)])
        return trusted(Markup(joined), joined._mask)
    return trusted(left + right, mask_of(left) + mask_of(right))


def _escaped(text: str) -> str:
    """A text escaped for HTML, as Jinja does before adding it to a safe one. Models expect that."""
    if isinstance(text, Markup):
        return text
    parts = (text[match.start() : match.end()] for match in _HTML_PART.finditer(text))
    return join(part if escape(part) == part else escape(part) for part in parts)


def written(value: object) -> str:
    """A value as a template prints it. An int is trusted, as it may be part of `<|image_1|>`."""
    return trusted(str(value)) if type(value) is int else str(value)


def join(parts: Iterable[object]) -> TrustedText:
    """The parts as a template prints them, end to end, with their masks."""
    texts, size = [], 0
    for text in map(written, parts):
        texts.append(text)
        check_size(size := size + len(text))
    return trusted("".join(texts), "".join(map(mask_of, texts)))


class Tracer:
    """Carries trust through any function of strings, by running it again on stand-ins.

    To follow `text.upper()`, it also runs `mask.upper()`, and takes that for the result's mask if
    the two agree. Where that fails, it runs the function with a placeholder for each trusted token,
    and sees where those come out.

    A placeholder is random, so that no message can hold one. It is made of digits, which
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
        """The added tokens in a text whose characters are all trusted."""
        return self._token.findall(mask_of(text))

    def hide(self, text: str, tokens: frozenset[str] | None = None) -> str:
        """The text with a placeholder for each trusted token, or only for those among `tokens`."""
        plain, done = str.__str__(text), 0
        parts: list[str] = []
        for match in self._token.finditer(mask_of(text)):
            if tokens is None or match[0] in tokens:
                parts += plain[done : match.start()], self.placeholders[match[0]]
                done = match.end()
        return "".join([*parts, plain[done:]])

    def call(self, function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """Call a function, and give its result a mask. Its first argument is its subject."""
        result = function(*arguments, **keywords)
        if isinstance(result, TrustedText) or not _is_text(result) or not _holds_trusted(arguments):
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
        return self.hide(value) if isinstance(value, TrustedText) else value

    def _by_placeholders(self, text: str, hidden: str) -> str:
        """The text, trusted where `hidden` has placeholders. A ValueError if the two disagree."""
        parts = self._placeholder.split(hidden)
        parts[1::2] = [trusted(self._tokens[placeholder]) for placeholder in parts[1::2]]
        if (restored := join(parts)) != text:
            raise ValueError
        return trusted(text, restored._mask) if len(parts) > 1 else text


def _by_mask(text: str, mask: str) -> str:
    """The text with a mask that a function gave. A ValueError if the two disagree."""
    runs = list(_TRUSTED_RUN.finditer(mask))
    if len(mask) != len(text) or not all(text.startswith(run[0], run.start()) for run in runs):
        raise ValueError
    return trusted(text, str.__str__(mask)) if runs else text


def _masked(value: object) -> object:
    return value if value is None or isinstance(value, int) else mask_of(str(value))


def _each(change: Callable[[object], object], value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_each(change, item) for item in value)
    return change(value)


def _paired(restore: Callable[[str, str], str], result: Any, stand_in: Any) -> Any:
    """Apply `restore` to a result and its stand-in, or to each pair of their items."""
    if isinstance(result, str):
        return restore(result, stand_in)
    return type(result)(restore(*pair) for pair in zip(result, stand_in, strict=True))


def _is_text(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(isinstance(item, str) for item in value)
    return isinstance(value, str)


def _holds_trusted(values: Iterable[Any]) -> bool:
    return any(
        isinstance(v, TrustedText) or (type(v) in (list, tuple) and _holds_trusted(v))
        for v in values
    )


def reusable(value: Any) -> Any:
    """The value, or a list if it is an iterator, since the Tracer calls a function again."""
    return list(value) if isinstance(value, Iterator) else value
