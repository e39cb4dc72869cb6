"""Reads chats as datasets store them: OpenAI's `messages`, ShareGPT, or prompt and completion."""

import json
from typing import Any, NamedTuple

from tokenry.errors import ArgumentError, ArgumentTypeError

LISTS = ("messages", "conversations")  # either holds a whole chat
EXTRAS = ("system", "tools", "chat_template_kwargs")
FIELDS = (*LISTS, "prompt", "completion", *EXTRAS)

_SHAREGPT_ROLES = {
    "human": "user",
    "gpt": "assistant",
    "function_call": "assistant",
    "observation": "tool",
    "function_response": "tool",
}


class Record(NamedTuple):
    """The first `given` messages are a prompt, from which nothing is learned."""

    messages: Any
    tools: Any
    variables: dict[str, Any]
    given: int = 0


def read_record(record: dict[str, Any]) -> Record:
    """The chat in a record. A field that is None is absent, and one may hold a JSON string."""
    tools = _field(record, "tools") or None
    variables = _field(record, "chat_template_kwargs") or {}
    if not isinstance(variables, dict):
        raise ArgumentTypeError(f"chat_template_kwargs must be a dict, not {variables!r:.60}")
    variables = {name: value for name, value in variables.items() if value is not None}
    system = _messages(record, "system", "system") if record.get("system") else []
    for name in LISTS:
        if isinstance(messages := _field(record, name), list):
            first = messages[0] if messages and isinstance(messages[0], dict) else {}
            has_system = "system" in (first.get("role"), first.get("from"))
            return Record(messages if has_system else system + messages, tools, variables)
        if messages is not None:
            raise ArgumentTypeError(f"{name} must be a list, not {messages!r:.60}")
    if record.get("prompt") is None:
        if "role" in record:
            raise ArgumentTypeError("messages must be a list, even if there is just one")
        raise ArgumentError(
            "a chat's record needs `messages`, `conversations`, or `prompt` with `completion`; "
            f"this one has {list(record)!r:.200}"
        )
    prompt = system + _messages(record, "prompt", "user")
    completion = _messages(record, "completion", "assistant")
    return Record(prompt + completion, tools, variables, len(prompt))


def from_sharegpt(message: dict[str, Any]) -> dict[str, Any]:
    """A message like {"from": "human", "value": "Hi"}, with a role and content too."""
    speaker = str(message["from"])
    message = {"role": _SHAREGPT_ROLES.get(speaker, speaker), **message}
    if speaker != "function_call":
        return {"content": message.get("value"), **message}
    calls = _field(message, "value")
    calls = calls if isinstance(calls, list) else [calls]
    return {"tool_calls": [{"type": "function", "function": call} for call in calls], **message}


def _messages(record: dict[str, Any], name: str, role: str) -> list[Any]:
    value = record.get(name)
    if isinstance(value, str):
        return [{"role": role, "content": value}]
    if not isinstance(value, list | None):
        raise ArgumentTypeError(f"{name} must be a str or a list of messages, not {value!r:.60}")
    return value or []


def _field(record: dict[str, Any], name: str) -> Any:
    value = record.get(name)
    try:
        return json.loads(value.strip() or "null") if isinstance(value, str) else value
    except (ValueError, RecursionError) as error:
        raise ArgumentError(f"{name} is a string that is not JSON: {error}") from None
