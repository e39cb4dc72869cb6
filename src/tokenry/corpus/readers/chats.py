"""Chats as documents: each is the compact JSON of the record that `Tokenizer.chat` takes.

So a chat goes wherever a text does, whichever format it came from. The JSON leaves out the other
fields, such as an id, so that copies of a chat are the same document.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from tokenry.corpus.items import RecordFault
from tokenry.corpus.options import DEFAULT_FIELD
from tokenry.corpus.readers.records import (
    ABSENT,
    is_chat,
    is_message,
    kind_of,
    missing_field,
    value_of,
    with_fields,
)
from tokenry.errors import ArgumentTypeError, Option
from tokenry.inputs.chat.records import EXTRAS, FIELDS, LISTS, is_answer

NO_CHAT = "there is no field 'messages' or 'conversations', nor 'prompt' with 'completion'"


def chat_of(record: object, field: str) -> str | RecordFault:
    """Return the document of a parsed record, or what is wrong with it.

    A record is a list of messages or an object. `field` may name a part of it that is either.

    >>> chat_of({"id": 7, "dialog": [{"role": "user", "content": "Hi"}]}, "dialog")
    '{"messages":[{"role":"user","content":"Hi"}]}'
    """
    if isinstance(record, list):
        if record and is_chat(record[0]):
            advice = "; give ", Option("input_format", "json")
            return RecordFault("the record is an array of records, not a chat", advice)
        record = {"messages": record}
    elif not isinstance(record, dict):
        return RecordFault(f"the record is {kind_of(record)}, not a chat")
    elif field != DEFAULT_FIELD or not is_chat(record):
        record = _named_chat(record, field)
        if isinstance(record, RecordFault):
            return record
    chat = {key: value for key in FIELDS if (value := record.get(key)) is not None}
    for key in LISTS:
        if key in chat:
            chat[key] = _unquoted(chat[key])
    return _json(chat)


def _named_chat(record: dict[str, Any], field: str) -> dict[str, Any] | RecordFault:
    """Return the record of the chat that lies in a field, with the tools that lie beside it."""
    value = _unquoted(value_of(record, field))
    beside = {key: record.get(key) for key in EXTRAS}
    is_completion = (
        is_answer(value[0]) if isinstance(value, list) and value else isinstance(value, str)
    )
    if is_completion and field != DEFAULT_FIELD and record.get("prompt") is not None:
        return beside | {"prompt": record["prompt"], "completion": value}
    if isinstance(value, list):
        return beside | {"messages": value}
    if is_chat(value):
        return beside | dict(value)
    if is_message(record):
        return RecordFault('the record is one message; put a whole chat in {"messages": [...]}')
    if field == DEFAULT_FIELD:
        return with_fields(NO_CHAT, (key for key, each in record.items() if each is not None))
    if value is ABSENT:
        return missing_field(field, record)
    return with_fields(f"the field {field!r} is {kind_of(value)}, not a chat", record)


def _unquoted(value: Any) -> Any:
    """Parse a string of JSON, which is how tables often hold messages of several shapes."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return from_json(value)
    return value


def chat_of_json(text: str, field: str) -> str | RecordFault:
    """Return the document of a record that came as a string, or what is wrong with it."""
    try:
        return chat_of(from_json(text), field)
    except (ValueError, RecursionError) as error:
        return RecordFault(f"the record is not valid JSON ({getattr(error, 'msg', error)})")


def record_as_json(record: object, field: str) -> str:
    """Return JSON for a record in memory. Of the fields that are not read, it has only names."""
    if isinstance(record, Mapping):
        read = {*FIELDS, field, field.partition(".")[0]}
        record = {str(key): value if key in read else 0 for key, value in record.items()}
    try:
        return _json(record)
    except (TypeError, RecursionError) as error:
        raise ArgumentTypeError(f"a chat must be data that JSON could hold: {error}") from None


def from_json(text: str) -> Any:
    """Parse JSON. Only the standard parser takes NaN, or half of a surrogate pair."""
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError):
        return json.loads(text)


def _json(value: object) -> str:
    try:
        return msgspec.json.encode(value, enc_hook=_listed).decode()
    except UnicodeEncodeError:  # half of a surrogate pair
        return json.dumps(value, separators=(",", ":"), default=_listed)


def _listed(value: Any) -> Any:
    """Turn an array of NumPy's, which is how pandas holds a list of messages, into a list."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it has a {type(value).__name__}")
    return value.tolist()
