# cython: annotation_typing=False
# (or Cython would take `str` to mean no subclass of it)
"""Renders and encodes messages under the options of one call."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import cython

from tokenry.engine.engine import allowed_tokens
from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.inputs.chat.losses import first_loss
from tokenry.inputs.chat.marks import END, PROMPT, Marks
from tokenry.inputs.chat.messages import (
    ASSISTANT_ROLES,
    Message,
    plain,
    prepared_messages,
    prepared_tools,
    with_tag,
)
from tokenry.inputs.chat.origins import mask_of
from tokenry.inputs.chat.positions import Positions
from tokenry.inputs.chat.records import Record, read_record
from tokenry.inputs.chat.templates import Templates
from tokenry.inputs.chat.turns import CUT, Turn, turns_of
from tokenry.inputs.keywords import Keywords

Span = tuple[int, int]

# Keywords of transformers' call or of our others, which a template would silently ignore.
_NOT_VARIABLES = frozenset(
    [
        "tokenize",
        "return_dict",
        "return_assistant_tokens_mask",
        "learn",
        *Keywords.__struct_fields__,
    ]
) - {"verbose"}
_TAG = "END_OF_THE_FINAL_MESSAGE "  # its space shows whether the template trims a message


class Draft(NamedTuple):
    """All that a chat consists of. It is plain data, which pickles hold.

    `ids` are 32-bit numbers, and `mask` has a byte for each. If the `ending` is the PROMPT, that
    has the last of the `spans`. If it is a CUT, the last message may go on.
    """

    messages: tuple[Message, ...]
    text: str
    ids: bytes
    mask: bytes
    spans: tuple[Span, ...]
    ending: str
    sampled: bytes | None = None  # the last message in UTF-8, if it came as ids; `text` lacks it
    loss: str = ""  # what the template left out of the messages that came last

    def whole_text(self) -> str:
        """The text, with that of a reply that the chat ends with."""
        return self.text + (self.sampled or b"").decode(errors="replace")


class Writer:
    """A template with its tools and variables, and the options for encoding its text."""

    def __init__(
        self,
        templates: Templates,
        tools: Iterable[object] | None,
        chat_template: str | None,
        allow_special: object,
        on_unknown: str,
        variables: dict[str, Any],
    ) -> None:
        if strays := _NOT_VARIABLES.intersection(variables):
            raise ArgumentTypeError("this call takes no ", Option(min(strays)))
        self.engine, self.tools = templates.engine, prepared_tools(tools)
        self._variables, self._on_unknown = plain(variables), on_unknown
        self._template = templates.compiled(templates.source(chat_template, tools is not None))
        self.encoder = self._template.encoder
        if isinstance(allow_special, bool):
            allow_special = self.encoder.controls if allow_special else ()
        self._allowed = allowed_tokens(allow_special, self.encoder.controls)

    def options(self) -> tuple[Any, ...]:
        """The arguments, after the first, that make this writer again."""
        source, allowed = self._template.source, sorted(self._allowed)
        return self.tools, source, allowed, self._on_unknown, self._variables

    @property
    def marks(self) -> Marks:
        """How the template opens and closes turns."""
        return self._template.marks(self.tools is not None, self._variables)

    def render(self, messages: list[Message], prompt: bool, continued: bool | str = False) -> str:
        """The traced text of some messages. `continued` is `continue_final_message`."""
        variables = self._variables | {"tools": self.tools, "add_generation_prompt": prompt}
        if not continued:
            return self._template.render(messages, variables)
        if prompt:
            options = Option("add_generation_prompt"), " or ", Option("continue_final_message")
            raise ArgumentError("pass ", *options, ", not both")
        field = continued if isinstance(continued, str) else "content"
        tagged = [*messages[:-1], with_tag(messages[-1], field, _TAG)]
        text = self._template.render(tagged, variables)
        if (end := text.rfind(_TAG.strip())) < 0:
            raise ArgumentError(
                f"the chat template leaves out the last message's {field}, so it cannot go on"
            )
        return text[: end if text.startswith(_TAG, end) else len(text[:end].rstrip())]

    def ids(self, messages: list[Message], prompt: bool, continued: bool | str) -> list[int]:
        """The ids of a chat."""
        text = self.render(messages, prompt, continued)
        return self.encoder.encode(text, self._trusted(text, mask_of(text)), self._on_unknown)

    def draft(self, record: Record, prompt: bool, continued: bool | str, learn: object) -> Draft:
        """A whole chat."""
        messages, ending = record.messages, CUT if continued else PROMPT if prompt else END
        if learn not in ("all", "last"):
            raise ArgumentError(Option("learn"), f' must be "all" or "last", not {learn!r:.60}')
        learned = set(learned_among(messages, record.given)[-1 if learn == "last" else 0 :])
        text = self.render(messages, prompt, continued)
        mask = mask_of(text)
        turns = turns_of(text, mask, messages, ending, self.marks, learned)
        encoded, loss = self.encode(text, mask, turns, learned), first_loss(text, turns, messages)
        return Draft(tuple(messages), str.__str__(text), *encoded, ending, None, loss)

    def encode(
        self, text: str, mask: str, turns: list[Turn], learned: Container[int], cut: int = 0
    ) -> tuple[bytes, bytes, tuple[Span, ...]]:
        """The ids, the mask and the spans of a chat's text from some place on."""
        trusted = self._trusted(text, mask)
        ids, positions = self.encoder.encode_from(cut, text, trusted, self._on_unknown)
        flags, starts, done = bytearray(len(ids)), [], 0
        for turn in turns:
            starts.append(done := max(done, positions.before(turn.start)))
            if turn.generated:
                first, done = _generated_ids(turn, turn.generated, positions, done)
                if turn.message in learned:
                    flags[first:done] = b"\1" * (done - first)
        spans: dict[int, Span] = {}
        for turn, start, end in zip(turns, starts, [*starts[1:], len(ids)], strict=True):
            spans[turn.message] = spans.get(turn.message, (start,))[0], end
        return ids.tobytes(), bytes(flags), tuple([spans[at] for at in range(len(spans))])

    def _trusted(self, text: str, mask: str) -> str:
        return (
            self.encoder.placeholders.trusting(text, mask, self._allowed) if self._allowed else mask
        )


def begin(
    templates: Templates,
    chat: Any,
    tools: Iterable[object] | None,
    chat_template: str | None,
    allow_special: object,
    on_unknown: str,
    variables: dict[str, Any],
) -> tuple[Writer, Record]:
    """The writer for a call of `encode_chat` or `chat`, and the chat with its messages prepared."""
    record = read_record(dict(chat)) if isinstance(chat, Mapping) else Record(chat, None, {})
    tools, variables = record.tools if tools is None else tools, variables | record.variables
    writer = Writer(templates, tools, chat_template, allow_special, on_unknown, variables)
    if not (messages := prepared_messages(record.messages)):
        raise ArgumentError("a chat needs at least one message")
    return writer, record._replace(messages=messages)


def learned_among(messages: Sequence[Message], first: int) -> list[int]:
    """The indexes, from the `first` on, of the assistant's messages that have no weight of 0."""
    learned = []
    for index in range(first, len(messages)):
        if messages[index].get("role") in ASSISTANT_ROLES:
            if (weight := messages[index].get("weight", 1)) not in (0, 1):
                raise ArgumentError(f"a message's weight must be 0 or 1, not {weight!r:.60}")
            learned += [index] if weight else []
    return learned


@cython.cfunc
def _generated_ids(turn: Turn, generated: Span, positions: Positions, least: int) -> Span:
    """The ids of a turn's generated text, none of which may spell another message's too."""
    first = max(least, positions.before(generated[0]))
    last = max(first, positions.through(generated[1]))
    if first < last and not positions.through(turn.floor) <= first < last <= positions.before(
        turn.ceiling
    ):
        raise ArgumentError(
            f"a token holds text of messages[{turn.message}] and of its neighbour, since the chat "
            "template puts nothing between them; so there can be no mask"
        )
    return first, last
