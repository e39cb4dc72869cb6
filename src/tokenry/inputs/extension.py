"""Adds tokens to a spec, for `Tokenizer.with_tokens`."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from tokenry.engine.engine import Engine
from tokenry.errors import ArgumentError, ArgumentTypeError
from tokenry.inputs.samples import listed
from tokenry.spec import AddedToken, Spec

_FLAGS = ("special", "normalized", "single_word", "lstrip", "rstrip")


def with_tokens(engine: Engine, tokens: Iterable[object], special: bool) -> Spec:
    """The spec with more added tokens. A known token keeps its id, and new ones follow the last."""
    added = {token.content: token for token in engine.spec.added}
    size = len(engine.tokens)
    normalizes = engine.spec.edition != "llama.cpp"  # which finds added tokens in the raw text
    for index, given in enumerate(listed(tokens, "tokens")):
        content, flags = _fields(given, f"tokens[{index}]")
        flags["special"] = special or flags.get("special", False)
        if old := added.get(content):
            # A control token stays one, so that no text gains a way to spell it.
            added[content] = replace(old, **flags | {"special": flags["special"] or old.special})
            continue
        id = engine.ids.get(content)
        if id is None or (not flags["special"] and _means_other_bytes(engine, id, content)):
            id, size = size, size + 1
        flags.setdefault("normalized", normalizes and not flags["special"])
        added[content] = AddedToken(id, content, **flags)
    return replace(engine.spec, added=tuple(added.values()))


def _means_other_bytes(engine: Engine, id: int, content: str) -> bool:
    """Whether a token's id decodes to something else: a byte-level "é" stands for the byte E9."""
    return (
        engine.tables.byte_level
        and not content.isascii()
        and engine.decoder.token_bytes(id) != content.encode()
    )


def _fields(given: Any, place: str) -> tuple[str, dict[str, Any]]:
    """The text and the flags of a token that is given as a str, a dict or an object."""
    if isinstance(given, str):
        fields = {"content": given}
    elif isinstance(given, Mapping):
        fields = dict(given)
    else:
        fields = {
            name: getattr(given, name) for name in ("content", *_FLAGS) if hasattr(given, name)
        }
    content = fields.pop("content", None)
    if not isinstance(content, str):
        raise ArgumentTypeError(f"{place} must be a str or have a content, not {given!r:.60}")
    if not content:
        raise ArgumentError(f"{place} is empty")
    for name, value in fields.items():
        if name not in _FLAGS or not isinstance(value, bool):
            raise ArgumentError(
                f"{place} has {name}={value!r:.60}; the flags, each True or False, are "
                + ", ".join(_FLAGS)
            )
    return str.__str__(content), fields
