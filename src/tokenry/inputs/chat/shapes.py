"""Gives each message the shape that a template can read.

OpenAI's API allows several: content may be a string, a list of parts or absent, and a call's
arguments a dict or a JSON string. Most templates read one, and on another they fail, drop the text
or print Python's syntax. Trial chats show which. A shape that works is left as it is.
"""

import json
from collections.abc import Callable
from functools import cache

from tokenry.errors import ArgumentError
from tokenry.inputs.chat.messages import ASSISTANT_ROLES, TOOL_ROLES, Message, usual_role
from tokenry.inputs.chat.trials import KEY, OTHER_WORD, WORD, calling, saying

# The forms of content that is all text.
_STRING, _PART, _PARTS = "string", "part", "parts"
_TEXT_TYPES = ("text", "input_text", "output_text")


class Shapes:
    """`render` gives the text of a trial chat, or "" if the template fails."""

    def __init__(self, render: Callable[[list[Message]], str]) -> None:
        self._render = render
        self._form = cache(self._choose_form)
        self._filling = cache(self._choose_filling)
        self._takes_no_calls = cache(self._try_no_calls)
        self._printed_arguments = cache(self._try_arguments)

    def fitted(self, message: Message) -> Message:
        """The message itself, or a copy with the same meaning."""
        role, calls = usual_role(message), message.get("tool_calls")
        content = message.get("content")
        if isinstance(content, str):
            if self._form(role, _STRING) != _STRING:
                message = message | {"content": _parts(content)}
        elif content is None:
            message = message | self._filling(role, bool(calls))
        elif _is_text_parts(content):
            given = _PART if len(content) == 1 else _PARTS
            text = "".join([part["text"] for part in content])
            form = self._form(role, given, text.startswith(('{"', "{\n", "[")))
            if form != given or any(part["type"] != "text" for part in content):
                message = message | {"content": text if form == _STRING else _parts(text)}
        if calls == [] and not self._takes_no_calls():
            return {key: value for key, value in message.items() if key != "tool_calls"}
        if isinstance(calls, list):
            message = message | {"tool_calls": [self._fitted_call(call) for call in calls]}
        return message

    def _choose_form(self, role: str, given: str, is_json: bool = False) -> str:
        """The first form in which the template shows some text, and does not quote it again."""
        first = json.dumps({KEY: WORD}) if is_json else WORD
        both = first + OTHER_WORD
        contents = {_STRING: both, _PART: _parts(both), _PARTS: _parts(first, OTHER_WORD)}
        for form in given, _STRING, _PART:
            text = self._render_among(saying(role, contents[form]))
            if first in text and OTHER_WORD in text and f"'{first}" not in text:
                return form
        return given

    def _fillings(self, role: str) -> list[Message]:
        """What a message with no content may be given instead."""
        return [{}, {"content": self.fitted(saying(role, ""))["content"]}, {"content": None}]

    def _choose_filling(self, role: str, has_calls: bool) -> Message:
        message = calling({KEY: WORD}) if has_calls else saying(role)
        message.pop("content", None)
        if has_calls:
            message["tool_calls"] = [self._fitted_call(call) for call in message["tool_calls"]]

        def faults(filling: Message) -> tuple[bool, bool, bool, int]:
            text = self._render_among(message | filling)
            fails_as_history = role in ASSISTANT_ROLES and not self._render(
                [user := self.fitted(saying("user")), message | filling, user]
            )
            return not text, fails_as_history, WORD not in text, text.count("None")

        return min(self._fillings(role), key=faults)

    def _try_no_calls(self) -> bool:
        answer = self.fitted(saying("assistant", WORD))
        return WORD in self._render_among(answer | {"tool_calls": []})

    def _fitted_call(self, call: object) -> object:
        if not isinstance(call, dict):
            return call
        if isinstance(function := call.get("function"), dict):
            return call | {"function": self._fitted_call(function)}
        arguments = call.get("arguments")
        as_string = isinstance(arguments, str)
        if self._reads_arguments(as_string) or not self._reads_arguments(not as_string):
            return call
        if isinstance(arguments, dict):
            return call | {"arguments": json.dumps(arguments, ensure_ascii=False)}
        if not isinstance(arguments, str):
            return call
        try:
            return call | {"arguments": json.loads(arguments.strip() or "{}")}
        except (ValueError, RecursionError) as error:
            if WORD in self._printed_arguments(True):  # models do write broken JSON
                return call
            raise ArgumentError(
                f"the arguments of a call to {call.get('name')!r:.60} are not JSON: {error}"
            ) from None

    def _reads_arguments(self, as_string: bool) -> bool:
        text = self._printed_arguments(as_string)
        return WORD in text and f"'{KEY}'" not in text and f'\\"{KEY}\\"' not in text

    def _try_arguments(self, as_string: bool) -> str:
        message = calling(json.dumps({KEY: WORD}) if as_string else {KEY: WORD})
        texts = [self._render_among(message | each) for each in self._fillings("assistant")]
        return next((text for text in texts if WORD in text), "")

    def _render_among(self, message: Message) -> str:
        """The text of the shortest chat that a message can be in."""
        role = message["role"]
        if role == "user":
            return self._render([message])
        user = self.fitted(saying("user"))
        if role in ("system", "developer"):
            return self._render([message, user])
        if role in TOOL_ROLES:
            return self._render([user, self.fitted(calling()), message])
        return self._render([user, message])


def _parts(*texts: str) -> list[dict[str, str]]:
    return [{"type": "text", "text": text} for text in texts]


def _is_text_parts(content: object) -> bool:
    return isinstance(content, list) and all(
        isinstance(part, dict)
        and part.get("type") in _TEXT_TYPES
        and isinstance(part.get("text"), str)
        for part in content
    )
