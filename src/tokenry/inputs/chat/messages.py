# cython: annotation_typing=False
# (or Cython would take `str` to mean no subclass of it)
"""Turns a call's messages, tools and variables into the plain data that a template may see."""

from collections.abc import Mapping
from inspect import isfunction, ismethod
from typing import Any

import cython
import msgspec

from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.inputs.chat.functions import tool_schema
from tokenry.inputs.chat.origins import from_message, traced
from tokenry.inputs.chat.records import from_sharegpt
from tokenry.inputs.samples import listed

Message = dict[str, Any]

ASSISTANT_ROLES = ("assistant", "model")
TOOL_ROLES = ("tool", "function", "ipython", "observation")
# Templates build tokens from a role, as in '<|' + role + '|>', so the usual roles are trusted.
ROLES = {
    role: traced(role) for role in ("system", "developer", "user", *ASSISTANT_ROLES, *TOOL_ROLES)
}
# The parts of a message that are traced. A tool's turn may repeat the NAME that was called.
CALL, NAME, TEXT = "call", "name", "text"

REASONING = ("reasoning_content", "thinking", "reasoning")
_TEXTS = frozenset(["content", "value", "tool_plan", *REASONING])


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
    if getattr(value, "dtype", None) == "O":  # how pandas holds a list
        return value.tolist()
    return value.item() if getattr(value, "shape", None) == () else f"<{type(value).__name__}>"


def prepared_messages(messages: object) -> list[Message]:
    """The messages as dicts, prepared as in transformers.

    Fields that are None are left out, and reasoning is given under each of its usual names.
    """
    if isinstance(messages, Mapping):
        raise ArgumentTypeError("messages must be a list, even if there is just one")
    if isinstance(messages, str):
        raise ArgumentTypeError("messages must be a list like [{'role': 'user', 'content': 'Hi'}]")
    prepared = []
    for index, given in enumerate(plain(listed(messages, "messages"))):
        if not isinstance(given, dict):
            raise ArgumentTypeError(
                f"messages[{index}] must be like {{'role': 'user', 'content': 'Hi'}}, "
                f"not {given!r:.60}"
            )
        if "from" in given and given.get("role") is None:
            given = from_sharegpt(given)
        message = {key: value for key, value in given.items() if value is not None}
        if reasoning := [message[key] for key in REASONING if key in message]:
            message = {"thinking": reasoning[0], **message, "reasoning_content": reasoning[0]}
        if str(message.get("role")) in ROLES:
            message["role"] = ROLES[message["role"]]
        prepared.append(message)
    return prepared


def usual_role(message: Message) -> str:
    """A message's role, or "user" for one that is not among ROLES."""
    role = message.get("role")
    return role if isinstance(role, str) and role in ROLES else "user"


def traced_message(message: Message, index: int) -> Message:
    """A copy of a message, in which what it says and calls is known to come from it."""
    result = message.copy()
    for key in _TEXTS.intersection(message):
        result[key] = from_message(message[key], (index, TEXT))
    if isinstance(calls := message.get("tool_calls"), list) and calls:
        result["tool_calls"] = [_traced_call(call, index, call is calls[-1]) for call in calls]
    return result


@cython.cfunc
def _traced_call(call: object, index: int, is_last: bool) -> object:
    """The last name shows how far the calls reach, even if they have no arguments."""
    if not isinstance(call, dict):
        return call
    parts = {"arguments": CALL, "name": NAME} if is_last else {"arguments": CALL}
    result = call | {k: from_message(call[k], (index, parts[k])) for k in parts if k in call}
    if "function" in call:
        result["function"] = _traced_call(call["function"], index, is_last)
    return result


def prepared_tools(tools: object) -> list[dict[str, Any]] | None:
    """The tools' JSON schemas as a list of dicts, or None if there are no tools."""
    if tools is None:
        return None
    if isinstance(tools, Mapping):
        raise ArgumentTypeError("tools must be a list, even if there is just one")
    given = listed(tools, "tools")
    schemas: list[Any] = plain(
        [tool_schema(t) if isfunction(t) or ismethod(t) else t for t in given]
    )
    for index, schema in enumerate(schemas):
        if not isinstance(schema, dict):
            raise ArgumentTypeError(
                f"tools[{index}] must be a dict with the tool's JSON schema, or a function, "
                f"not {schema!r:.60}"
            )
    return schemas


def with_tag(message: Message, field: str, tag: str) -> Message:
    """A copy of a message with a tag after the text in a field, which is a string or has parts."""
    value = message.get(field)
    if isinstance(value, str):
        # Reasoning has been copied under several names, and the template may read any of them.
        names = REASONING if field in REASONING else (field,)
        return message | {name: value + tag for name in names if message.get(name) == value}
    parts = plain(value) if isinstance(value, (list, tuple)) else ()
    texts = [part for part in parts if isinstance(part, dict) and "text" in part]
    if not (texts and isinstance(texts[-1]["text"], str)):
        raise ArgumentError(
            Option("continue_final_message"), f" needs text in the last message's {field}"
        )
    texts[-1]["text"] += tag
    return message | {field: parts}
