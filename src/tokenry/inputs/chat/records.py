"""Reads chats as datasets store them: OpenAI's `messages`, ShareGPT, or prompt and completion."""

import json
from typing import Any, NamedTuple

from tokenry.errors import ArgumentError, ArgumentTypeError

LISTS = ("messages", "conversations")  # either holds a whole chat
EXTRAS = ("system", "tools", "chat_template_kwargs")
FIELDS = (*LISTS, "prompt", "completion", *EXTRAS)

_SHAREGPT_ROLES = {
    "human": "user",
    **dict.fromkeys(["gpt", "chatgpt", "bing", "bard", "function_call"], "assistant"),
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
    messages, given = _chat_in(record)
    first = messages[0] if messages and isinstance(messages[0], dict) else {}
    if record.get("system") and "system" not in (first.get("role"), first.get("from")):
        system = _messages(record, "system", "system")
        messages, given = system + messages, len(system) + given
    return Record(messages, tools, variables, given)


def _chat_in(record: dict[str, Any]) -> tuple[list[Any], int]:
    """A record's messages, and how many of them are a prompt."""
    prompt = _whole_chat(record)
    if prompt is None:
        prompt = _prompt(record)
    elif not record.get("completion") or (prompt and is_answer(prompt[-1])):
        return prompt, 0
    return prompt + _messages(record, "completion", "assistant"), len(prompt)


def _whole_chat(record: dict[str, Any]) -> list[Any] | None:
    """The first of the LISTS that a record has."""
    for name in LISTS:
        if isinstance(messages := _field(record, name), list):
            return messages
        if messages is not None:
            raise ArgumentTypeError(f"{name} must be a list, not {messages!r:.60}")
    return None


def _prompt(record: dict[str, Any]) -> list[Any]:
    """The prompt that a record must have if it has none of the LISTS."""
    if record.get("prompt") is not None:
        return _messages(record, "prompt", "user")
    if "role" in record:
        raise ArgumentTypeError("messages must be a list, even if there is just one")
    raise ArgumentError(
        "a chat's record needs `messages`, `conversations`, or `prompt` with `completion`; "
        f"this one has {list(record)!r:.200}"
    )


def is_answer(message: object) -> bool:
    """Whether a value is a message of the assistant, in OpenAI's shape or in ShareGPT's."""
    if not isinstance(message, dict):
        return False
    speaker = str(message.get("role") or message.get("from"))
    return _SHAREGPT_ROLES.get(speaker, speaker) in ("assistant", "model")


def from_sharegpt(message: dict[str, Any]) -> dict[str, Any]:
    """A message like {"from": "human", "value": "Hi"}, with a role and content too."""
    speaker = str(message["from"]).strip().lower()
    message = {"role": _SHAREGPT_ROLES.get(speaker, speaker), **message}
    if speaker != "function_call":
        return {"content": message.get("value"), **message}
    calls = _field(message, "value")
    calls = calls if isinstance(calls, list) else [calls]
    return {"tool_calls": [{"type": "function", "function": call} for call in calls], **message}


def _messages(record: dict[str, Any], name: str, role: str) -> list[Any]:
    value = _listed(record.get(name))
    if isinstance(value, str):
        return [{"role": role, "content": value}]
    if not isinstance(value, list | None):
        raise ArgumentTypeError(f"{name} must be a str or a list of messages, not {value!r:.60}")
    return value or []


def _field(record: dict[str, Any], name: str) -> Any:
    value = _listed(record.get(name))
    try:
        return json.loads(value.strip() or "null") if isinstance(value, str) else value
    except (ValueError, RecursionError) as error:
        raise ArgumentError(f"{name} is a string that is not JSON: {error}") from None


def _listed(value: Any) -> Any:
    """pandas holds a list as an array."""
    return value.tolist() if hasattr(value, "tolist") else value
