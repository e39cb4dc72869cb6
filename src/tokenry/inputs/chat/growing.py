"""Appends to a chat without changing its ids.

The ids so far may be a model's own spelling, and a template may rewrite earlier turns when later
ones come. So a chat is never encoded again. The new messages are rendered after the last few old
ones, with a stand-in for a sampled reply, and only the text from the old ones' end is kept:

    the chat   ... <|im_start|>assistant  It is 4.
    rendered   ... <|im_start|>assistant  STAND-IN  <|im_end|> <|im_start|>user Thanks <|im_end|>
    appended                                        <|im_end|> <|im_start|>user Thanks <|im_end|>
"""

import re
from array import array
from collections.abc import Iterable

from tokenry.errors import ArgumentError, ArgumentTypeError
from tokenry.inputs.chat.joints import after_ending, after_turn, last_control
from tokenry.inputs.chat.losses import first_loss
from tokenry.inputs.chat.marks import END, PROMPT
from tokenry.inputs.chat.messages import ASSISTANT_ROLES, TOOL_ROLES, Message, usual_role
from tokenry.inputs.chat.origins import mask_of
from tokenry.inputs.chat.trials import WORD, saying
from tokenry.inputs.chat.turns import CUT, turns_of
from tokenry.inputs.chat.windows import window
from tokenry.inputs.chat.writer import Draft, Writer, learned_among

_NO_NAME = f"{WORD}_unnamed"


def with_reply(writer: Writer, draft: Draft, ids: Iterable[int]) -> Draft:
    """A chat with some sampled ids after it. The assistant's turn is opened if need be."""
    ids = ids.tolist() if hasattr(ids, "tolist") else ids
    ids = list(ids) if isinstance(ids, Iterable) and not isinstance(ids, (str, bytes)) else ids
    if not isinstance(ids, list) or (ids and isinstance(ids[0], list)):
        raise ArgumentTypeError(f"a reply is one row of ids, such as [5, 8], not {ids!r:.60}")
    said = b"".join(map(writer.engine.decoder.token_bytes, ids))
    if draft.ending == CUT and usual_role(draft.messages[-1]) not in ASSISTANT_ROLES:
        raise ArgumentError("only an assistant's message can go on with a reply")
    if draft.ending == END:
        draft = with_messages(writer, draft, [], prompt=True)
    messages = draft.messages + (saying("assistant"),) * (draft.ending == PROMPT)
    start, mask = draft.spans[-1][0], draft.mask + b"\1" * len(ids)
    spans = *draft.spans[:-1], (start, len(mask))
    packed, said = draft.ids + array("i", ids).tobytes(), (draft.sampled or b"") + said
    return Draft(messages, draft.text, packed, mask, spans, CUT, said)


def with_messages(writer: Writer, draft: Draft, new: list[Message], prompt: bool) -> Draft:
    """A chat with some messages after it, and the prompt if asked. An open turn is closed."""
    if draft.ending == PROMPT and not (new and usual_role(new[0]) in ASSISTANT_ROLES):
        if prompt and not new:
            return draft
        raise ArgumentError("the chat ends with the assistant's prompt, so a reply must come next")
    history = draft.messages
    if draft.sampled is not None:
        history = *history[:-1], _stand_in(writer, draft.sampled, new)
    old = window(history, writer.marks)
    last, ending = len(old) - 1, PROMPT if prompt else END
    text = writer.render(old + new, prompt)
    mask = mask_of(text)
    learned = set(learned_among(old + new, len(old)))
    turns = turns_of(text, mask, old + new, ending, writer.marks, learned)
    turn = next(turn for turn in turns if turn.message == last)
    if turn.generated and draft.ending != PROMPT:
        cut, was_closed = after_turn(writer, draft, str.__str__(text), turn, turn.generated[1])
        if not was_closed and (draft.sampled is not None or draft.mask.endswith(b"\1")):
            learned.add(last)  # a closer is learned with the turn that it ends
    else:
        cut = after_ending(writer, draft, old, text)
    if _NO_NAME in (added := str.__str__(text)[cut:]):
        raise ArgumentError("this chat template needs a `name` in each tool's message")

    # A control token that the chat ends with is encoded again, as it may strip the space after it.
    lead = last_control(writer, draft)
    lead = lead if mask.endswith(lead, 0, cut) else ""
    ids, flags, spans = writer.encode(text, mask, turns, learned, cut - len(lead))
    skipped, size = int(bool(lead)), len(draft.mask)
    moved = [(size + max(a - skipped, 0), size + max(b - skipped, 0)) for a, b in spans[last:]]
    # The chat's last span is the last message's or the prompt's, and goes on in the new ids.
    moved = moved[draft.ending == PROMPT :]
    spans = *draft.spans[:-1], (draft.spans[-1][0], moved[0][1]), *moved[1:]
    ids, flags = draft.ids + ids[4 * skipped :], draft.mask + flags[skipped:]
    loss = first_loss(text, turns, old + new, len(old))
    return Draft(
        (*history, *new), draft.whole_text() + added, ids, flags, spans, ending, None, loss
    )


def _stand_in(writer: Writer, sampled: bytes, new: list[Message]) -> Message:
    """A message in the place of a sampled one. It calls the tools whose results come next."""
    model, calls = writer.marks.calls()[0], []
    for message in new:
        if usual_role(message) not in TOOL_ROLES:
            break
        [call] = model["tool_calls"]
        name = message.get("name") or _only_tool_named(writer, sampled.decode(errors="replace"))
        function = call["function"] | {"name": name}
        calls.append(call | {"id": message.get("tool_call_id", call["id"]), "function": function})
    return model | {"tool_calls": calls} if calls else saying("assistant")


def _only_tool_named(writer: Writer, reply: str) -> str:
    functions = [tool.get("function", tool) for tool in writer.tools or ()]
    names = {str(function.get("name")) for function in functions if isinstance(function, dict)}
    named = [name for name in names if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", reply)]
    return named[0] if len(named) == 1 else _NO_NAME
