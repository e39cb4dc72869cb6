"""Renders a chat and encodes it.

Each control token that the template wrote is replaced by a secret placeholder. The text then goes
to an encoder that gives a control token's id for its placeholder alone, and never for its text.

The text is encoded whole, since a token's neighbours matter: it may strip the spaces beside it, and
only the first segment may get a prefix space.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from jinja2 import TemplateSyntaxError
from msgspec import UNSET

from tokenry.engine.engine import Encoder, Engine
from tokenry.errors import ArgumentError, ArgumentTypeError, EncodeError, FormatError, Option
from tokenry.inputs.chat.messages import append_to_last, plain, prepared_messages, prepared_tools
from tokenry.inputs.chat.sandbox import Sandbox, failing_line
from tokenry.inputs.chat.trust import Tracer, TrustedText, trusted
from tokenry.inputs.keywords import Keywords

CACHED_TEMPLATES = 16

# Keywords of transformers' call or of our others, which a template would silently ignore.
_NOT_VARIABLES = frozenset(
    ["tokenize", "return_dict", "return_assistant_tokens_mask", *Keywords.__struct_fields__]
) - {"verbose"}
_END = "END_OF_THE_FINAL_MESSAGE "  # its space shows whether the template trims a message
# The roles of some trial chats. The added tokens that a template writes for them mark its turns.
_PROBES = (
    ("user", "assistant", "user"),
    ("system", "user"),
    ("user", "assistant", "tool", "user"),
)
# Of those tokens, a word is no control token, and nor is a tag such as `<think>`.
_LOOKS_LIKE_CONTROL = re.compile(r"(?!.*think)[^\w\s]", re.ASCII)


class ChatTemplate(NamedTuple):
    """A compiled template, and the control tokens that only its own text may give."""

    render: Callable[[dict[str, Any]], TrustedText]
    controls: frozenset[str]


class Chats:
    """One tokenizer's chat templates, each compiled when it is first used."""

    def __init__(self, engine: Engine) -> None:
        self._engine, spec = engine, engine.spec
        self._ids = {token.content: token.id for token in spec.added}
        self._tracer = Tracer(self._ids)
        self._sandbox = Sandbox(self._tracer)
        self._defaults = {role: trusted(token) for role, token in spec.config.roles.items()}
        self._defaults |= dict.fromkeys(("tools", "documents"))  # type: ignore[arg-type]
        self._template = lru_cache(CACHED_TEMPLATES)(self._compile)
        self._encoder = lru_cache(CACHED_TEMPLATES)(self._build_encoder)

    def encode(
        self,
        messages: Iterable[object],
        add_generation_prompt: bool,
        tools: Iterable[object] | None,
        chat_template: str | None,
        continue_final_message: bool | str,
        on_unknown: str,
        variables: dict[str, Any],
    ) -> list[int]:
        """The ids of a chat. `Tokenizer.encode_chat` describes the arguments."""
        if strays := _NOT_VARIABLES.intersection(variables):
            raise ArgumentTypeError(
                "encode_chat gives a list of ids, and takes no ", Option(min(strays))
            )
        template = self._template(self._source(chat_template, tools is not None))
        variables = self._defaults | plain(variables)
        variables["messages"] = prepared_messages(messages)
        variables["tools"] = prepared_tools(tools)
        variables["add_generation_prompt"] = add_generation_prompt
        field = continue_final_message if isinstance(continue_final_message, str) else "content"
        if continue_final_message:
            if add_generation_prompt:
                raise ArgumentError(
                    "pass ",
                    Option("add_generation_prompt"),
                    " or ",
                    Option("continue_final_message"),
                    ", not both",
                )
            append_to_last(variables["messages"], field, _END)
        try:
            text: str = template.render(variables)
        except Exception as error:  # a template can raise whatever Python's operators do
            place = f" at line {line}" if (line := failing_line(error)) else ""
            raise ArgumentError(f"the chat template failed{place}: {str(error)!r:.400}") from None
        if continue_final_message:
            text = _before_end(text, field)
        return self._encode(text, template.controls, on_unknown)

    def _encode(self, text: str, controls: frozenset[str], on_unknown: str) -> list[int]:
        """Encode a rendered chat, and check that its control ids are just those that it trusts."""
        encoder, watched = self._encoder(controls)
        ids = encoder.encode(self._tracer.hide(text, controls), False, False, on_unknown)
        written = [
            id for token in self._tracer.tokens_in(text) if (id := self._ids[token]) in watched
        ]
        if list(filter(watched.__contains__, ids)) != written:
            raise EncodeError(
                "this tokenizer cannot keep the template's control tokens apart from this chat's "
                "text; remove the text that spells one"
            )
        return ids

    def _source(self, asked: object, has_tools: bool) -> str:
        """The Jinja source of the template that a call asks for, or of the model's default."""
        templates = self._engine.spec.config.chat_templates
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

    def _compile(self, source: str) -> ChatTemplate:
        if not source.strip():
            raise FormatError("the chat template is empty; download or save it again")
        try:
            render = self._sandbox.renderer(source)
        except TemplateSyntaxError as error:
            raise FormatError(f"the chat template, line {error.lineno}: {error.message}") from None
        except (RecursionError, SyntaxError, MemoryError):
            raise FormatError("the chat template nests too deeply, or misplaces a break") from None
        special = {token.content for token in self._engine.spec.added if token.special}
        if (listed := self._engine.spec.config.chat_control_tokens) is UNSET:
            markers = set(filter(_LOOKS_LIKE_CONTROL.match, self._markers(render, source)))
        else:
            markers = self._ids.keys() & listed
        return ChatTemplate(render, frozenset(special | markers))

    def _markers(self, render: Callable[[dict[str, Any]], TrustedText], source: str) -> list[str]:
        """The added tokens that a template puts around turns. They need not be special."""
        texts = []
        for roles in _PROBES:
            messages = prepared_messages([{"role": role, "content": "?"} for role in roles])
            with suppress(Exception):  # not every template takes every role
                texts.append(render(self._defaults | {"messages": messages}))
        return [
            token for text in texts or [trusted(source)] for token in self._tracer.tokens_in(text)
        ]

    def _build_encoder(self, controls: frozenset[str]) -> tuple[Encoder, frozenset[int]]:
        """An encoder that finds control tokens by their placeholders, and the ids to check.

        The unknown id is not among those, since any text may give it.
        """
        aliases = {self._ids[token]: self._tracer.placeholders[token] for token in controls}
        return self._engine.aliased(aliases), frozenset(aliases) - {self._engine.spec.model.unk_id}


def _before_end(text: str, field: str) -> str:
    """The rendered text up to the _END that was put after the last message."""
    end = text.rfind(_END.strip())
    if end < 0:
        raise ArgumentError(
            f"the chat template leaves out the last message's {field}, so it cannot go on"
        )
    return text[: end if text.startswith(_END, end) else len(text[:end].rstrip())]
