"""A tokenizer's chat templates, compiled, each with what trial chats have shown about it."""

import json
import re
from collections.abc import Callable
from functools import lru_cache, partial
from time import thread_time
from typing import Any

from jinja2 import TemplateSyntaxError
from msgspec import UNSET

from tokenry.engine.engine import Engine
from tokenry.errors import ArgumentError, ArgumentTypeError, FormatError, Option
from tokenry.inputs.chat.encoding import ChatEncoder
from tokenry.inputs.chat.limits import SECONDS, OutOfTime, slowness
from tokenry.inputs.chat.marks import Marks
from tokenry.inputs.chat.messages import ROLES, Message, plain, traced_message
from tokenry.inputs.chat.origins import traced
from tokenry.inputs.chat.placeholders import Placeholders
from tokenry.inputs.chat.sandbox import Sandbox, failing_line
from tokenry.inputs.chat.shapes import Shapes
from tokenry.inputs.chat.tracer import Tracer
from tokenry.inputs.chat.trials import TOOL

MAX_SOURCE = 1 << 17  # characters
CACHED_TEMPLATES = 16
CACHED_MARKS = 64  # for each template, which has some for each setting of its variables

# The roles of some trial chats. The added tokens that a template writes for them mark its turns.
_PLAIN_CHATS = (
    ("user", "assistant", "user"),
    ("system", "user"),
    ("user", "assistant", "tool", "user"),
)
# Of those tokens, a word is no control token, and nor is a tag such as `<think>`.
_LOOKS_LIKE_CONTROL = re.compile(r"(?!.*think)[^\w\s]", re.ASCII)


class Templates:
    """One tokenizer's chat templates, each compiled when it is first used."""

    def __init__(self, engine: Engine) -> None:
        self.engine, spec = engine, engine.spec
        self.placeholders = Placeholders({token.content: token.id for token in spec.added})
        self.defaults: dict[str, Any] = {role: traced(t) for role, t in spec.config.roles.items()}
        self.defaults |= dict.fromkeys(("tools", "documents"))
        self.compiled = lru_cache(CACHED_TEMPLATES)(partial(Template, self))
        self.encoder = lru_cache(CACHED_TEMPLATES)(partial(ChatEncoder, engine, self.placeholders))

    def source(self, asked: object, has_tools: bool) -> str:
        """The Jinja source of the template that a call asks for, or of the model's default."""
        templates = self.engine.spec.config.chat_templates
        if asked is None:
            asked = "tool_use" if has_tools and "tool_use" in templates else "default"
            if not templates:
                raise ArgumentError(
                    "this tokenizer has no chat template; load the model's folder or hub id, "
                    "whose settings hold it, or pass Jinja source as ",
                    Option("chat_template"),
                )
        if not isinstance(asked, str):
            raise ArgumentTypeError(
                Option("chat_template"), f" must be a str, not {type(asked).__name__}"
            )
        if asked not in templates and "{" not in asked:
            raise ArgumentError(
                f"there is no chat template {asked!r:.60}; as ",
                Option("chat_template"),
                f", pass Jinja source or one of the names {sorted(templates)}",
            )
        return templates.get(asked, asked)


class Template:
    """A compiled template. Its `encoder` knows the control tokens that only its text may give."""

    def __init__(self, templates: Templates, source: str) -> None:
        self.source, self._templates = source, templates
        self._sandbox = _compile(source, Tracer(templates.placeholders))
        self._trials = _Trials(self._render_as_given)
        self.encoder = templates.encoder(self._controls())
        self._shapes = {
            has_tools: Shapes(partial(self._trials.render, _trial_tools(has_tools)))
            for has_tools in (False, True)
        }
        self._marks = lru_cache(CACHED_MARKS)(self._learn_marks)

    def render(self, messages: list[Message], variables: dict[str, Any]) -> str:
        """The traced text of a chat. Among the variables are `tools` and whether to prompt."""
        fitted = self._shapes[variables["tools"] is not None].fitted
        messages = [traced_message(fitted(message), at) for at, message in enumerate(messages)]
        return self._run({**self._templates.defaults, **variables, "messages": messages})

    def _render_as_given(self, tools: list[Any] | None, messages: list[Message]) -> str:
        return self._run(self._templates.defaults | {"messages": messages, "tools": tools})

    def _run(self, variables: dict[str, Any]) -> str:
        try:
            return self._sandbox.render(variables)
        except Exception as error:  # a template can raise whatever Python's operators do
            place = f" at line {line}" if (line := failing_line(error)) else ""
            cause = re.sub(r"[\w.]*Traced\w*", "str", str(error)[:1000]) or type(error).__name__
            raise ArgumentError(f"the chat template failed{place}: {cause!r:.400}") from None

    def marks(self, has_tools: bool, variables: dict[str, Any]) -> Marks:
        """The headers and closers, which may depend on variables such as `enable_thinking`."""
        return self._marks(has_tools, json.dumps(variables))

    def _learn_marks(self, has_tools: bool, packed_variables: str) -> Marks:
        variables = json.loads(packed_variables) | {"tools": _trial_tools(has_tools)}

        def render(messages: list[Message], prompt: bool) -> str:
            return self.render(messages, variables | {"add_generation_prompt": prompt})

        return Marks(_Trials(render).render, self._templates.placeholders.token_pattern)

    def _controls(self) -> frozenset[str]:
        """The special tokens, and the other added tokens that the template puts around turns."""
        spec, placeholders = self._templates.engine.spec, self._templates.placeholders
        special = frozenset(token.content for token in spec.added if token.special)
        if (listed := spec.config.chat_control_tokens) is not UNSET:
            return special | (placeholders.of_token.keys() & listed)
        chats = [
            [{"role": ROLES[role], "content": "?"} for role in roles] for roles in _PLAIN_CHATS
        ]
        texts = [text for chat in chats if (text := self._trials.render(None, chat))]
        tokens = [
            t for text in texts or [traced(self.source)] for t in placeholders.tokens_in(text)
        ]
        return special.union(filter(_LOOKS_LIKE_CONTROL.match, tokens))


class _Trials:
    """Renders some dozens of trial chats, which together have the time of one real chat."""

    def __init__(self, render: Callable[..., str]) -> None:
        self._render = render
        self._seconds: dict[str, float] = {}  # by chat, as several threads may try the same one

    def render(self, *arguments: Any) -> str:
        """The text of a trial chat, or "" if the template does not take it."""
        times = sorted(self._seconds.copy().values())
        spent = sum(times[:-1])  # the longest is free, as in a `Budget`
        if spent > SECONDS and spent > (limit := SECONDS * slowness()):
            raise FormatError(
                f"the chat template runs past the limit of {limit:.1f} seconds on some short chats"
            )
        start = thread_time()
        try:
            return self._render(*arguments)
        except ArgumentError as error:
            if isinstance(error.__context__, OutOfTime):  # what is learned must not hang on a clock
                raise
            return ""
        finally:
            self._seconds[repr(arguments)] = thread_time() - start


def _trial_tools(has_tools: bool) -> list[Any] | None:
    # A copy, since `{% set tool.name %}` can change a dict.
    return [plain(TOOL)] if has_tools else None


def _compile(source: str, tracer: Tracer) -> Sandbox:
    if not source.strip():
        raise FormatError("the chat template is empty; download or save it again")
    if len(source) > MAX_SOURCE:
        raise FormatError(f"the chat template is past the limit of {MAX_SOURCE} characters")
    try:
        return Sandbox(source, tracer)
    except TemplateSyntaxError as error:
        raise FormatError(f"the chat template, line {error.lineno}: {error.message}") from None
    except ValueError:
        raise FormatError("the chat template has a number past the limit on digits") from None
    except (RecursionError, SyntaxError, MemoryError):
        raise FormatError("the chat template nests too deeply, or misplaces a break") from None
