"""Turns a call's messages, tools and variables into the plain data that a template may see."""

from collections.abc import Mapping
from typing import Any

import msgspec

from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.inputs.chat.trust import trusted
from tokenry.inputs.samples import listed

# Templates build tokens from a role, as in '<|' + role + '|>', so the usual roles are trusted.
ROLES = {
    role: trusted(role)
    for role in (
        *("system", "developer", "user", "assistant", "model"),
        *("tool", "function", "ipython", "observation"),
    )
}
_REASONING = ("reasoning_content", "thinking", "reasoning")


def plain(value: object) -> Any:
    """A copy of a value in JSON's types, so that a template cannot call its objects' methods."""
    try:
        return msgspec.to_builtins(value, enc_hook=_simpler)
    except (TypeError, RecursionError, UnicodeError) as error:
        raise ArgumentTypeError(f"a chat must be data that JSON could hold: {error}") from None


def _simpler(value: Any) -> object:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "model_dump"):  # pydantic's, such as the replies of API clients
        return value.model_dump()
    return value.item() if getattr(value, "shape", None) == () else f"<{type(value).__name__}>"


def prepared_messages(messages: object) -> list[dict[str, Any]]:
    """The messages as dicts, prepared as in transformers.

    Fields that are None are left out, and reasoning is given under each of its usual names.
    """
    prepared = []
    for index, given in enumerate(plain(listed(messages, "messages"))):
        if not isinstance(given, dict):
            raise ArgumentTypeError(
                f"messages[{index}] must be like {{'role': 'user', 'content': 'Hi'}}, "
                f"not {given!r:.60}"
            )
        message = {key: value for key, value in given.items() if value is not None}
        if reasoning := [message[key] for key in _REASONING if key in message]:
            message = {"thinking": reasoning[0], **message, "reasoning_content": reasoning[0]}
        if str(message.get("role")) in ROLES:
            message["role"] = ROLES[message["role"]]
        prepared.append(message)
    if not prepared:
        raise ArgumentError("a chat needs at least one message")
    return prepared


def prepared_tools(tools: object) -> list[dict[str, Any]] | None:
    """The tools' JSON schemas as a list of dicts, or None if there are no tools."""
    if tools is None:
        return None
    schemas: list[Any] = plain(listed(tools, "tools"))
    for index, schema in enumerate(schemas):
        if not isinstance(schema, dict):
            raise ArgumentTypeError(
                f"tools[{index}] must be a dict with the tool's JSON schema, not {schema!r:.60}"
            )
    return schemas


def append_to_last(messages: list[dict[str, Any]], field: str, tag: str) -> None:
    """Put a tag after the text in a field of the last message, which is a string or has parts."""
    message = messages[-1]
    value = message.get(field)
    if isinstance(value, str):
        # Reasoning has been copied under several names, and the template may read any of them.
        for name in _REASONING if field in _REASONING else (field,):
            if message.get(name) == value:
                message[name] = value + tag
        return
    parts = value if isinstance(value, (list, tuple)) else ()
    texts = [part for part in parts if isinstance(part, dict) and "text" in part]
    if not (texts and isinstance(texts[-1]["text"], str)):
        raise ArgumentError(
            Option("continue_final_message"), f" needs text in the last message's {field}"
        )
    texts[-1]["text"] += tag
