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
from collections.abc import Iterable, Sequence
from functools import lru_cache
from os.path import commonprefix

from tokenry.errors import ArgumentError, Option
from tokenry.inputs.chat.marks import END, PROMPT, Marks
from tokenry.inputs.chat.messages import ASSISTANT_ROLES, TOOL_ROLES, Message, usual_role
from tokenry.inputs.chat.origins import mask_of
from tokenry.inputs.chat.passages import passages_of
from tokenry.inputs.chat.trials import WORD, calling, reasoned, saying
from tokenry.inputs.chat.turns import CUT, Turn, turns_of
from tokenry.inputs.chat.writer import Draft, Writer, learned_among

_NO_NAME = f"{WORD}_unnamed"
_LAST_IDS = 8  # which are enough to hold a closer, and any white space after it


def with_reply(writer: Writer, draft: Draft, ids: Iterable[int]) -> Draft:
    """A chat with some sampled ids after it. The assistant's turn is opened if need be."""
    ids = list(ids)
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
    history, old_text = draft.messages, whole_text(draft)
    if draft.ending == PROMPT and not (new and usual_role(new[0]) in ASSISTANT_ROLES):
        if prompt and not new:
            return draft
        raise ArgumentError("the chat ends with the assistant's prompt, so a reply must come next")
    if draft.sampled is not None:
        history = *history[:-1], _stand_in(writer, draft.sampled, new)
    marks = writer.marks
    old = _window(history) if _is_local(marks) else list(history)
    last, ending = len(old) - 1, PROMPT if prompt else END
    text = writer.render(old + new, prompt)
    mask = mask_of(text)
    turns = turns_of(text, mask, old + new, ending, marks)
    learned = set(learned_among(old + new, len(old)))
    turn = next(turn for turn in turns if turn.message == last)
    if turn.generated and draft.ending != PROMPT:
        cut, is_closed = _after_turn(writer, draft, old_text, text, turn, turn.generated[1])
        if not is_closed and 1 in draft.mask[-1:] + (draft.sampled is not None) * b"\1":
            learned.add(last)
    else:
        cut = _after_ending(writer, draft, old, text)
    if _NO_NAME in (added := str.__str__(text)[cut:]):
        raise ArgumentError("this chat template needs a `name` in each tool's message")

    # A control token that the chat ends with is encoded again, as it may strip the space after it.
    lead = _last_control(writer, draft)
    lead = lead if mask.endswith(lead, 0, cut) else ""
    ids, flags, spans = writer.encode(text, mask, turns, learned, cut - len(lead))
    skipped, size = int(bool(lead)), len(draft.mask)
    moved = [(size + max(a - skipped, 0), size + max(b - skipped, 0)) for a, b in spans[last:]]
    # The chat's last span is the last message's or the prompt's, and goes on in the new ids.
    moved = moved[draft.ending == PROMPT :]
    spans = *draft.spans[:-1], (draft.spans[-1][0], moved[0][1]), *moved[1:]
    ids, flags = draft.ids + ids[4 * skipped :], draft.mask + flags[skipped:]
    return Draft((*history, *new), old_text + added, ids, flags, spans, ending)


def whole_text(draft: Draft) -> str:
    """A chat's text, with that of a reply that it ends with."""
    return draft.text + (draft.sampled or b"").decode(errors="replace")


def _stand_in(writer: Writer, sampled: bytes, new: list[Message]) -> Message:
    """A message in the place of a sampled one. It calls the tools whose results come next."""
    calls = []
    for message in new:
        if usual_role(message) not in TOOL_ROLES:
            break
        [call] = calling()["tool_calls"]
        name = message.get("name") or _only_tool_named(writer, sampled.decode(errors="replace"))
        function = call["function"] | {"name": name}
        calls.append(call | {"id": message.get("tool_call_id", call["id"]), "function": function})
    return calling() | {"tool_calls": calls} if calls else saying("assistant")


def _only_tool_named(writer: Writer, reply: str) -> str:
    functions = [tool.get("function", tool) for tool in writer.tools or ()]
    names = {str(function.get("name")) for function in functions if isinstance(function, dict)}
    named = [name for name in names if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", reply)]
    return named[0] if len(named) == 1 else _NO_NAME


def _window(history: Sequence[Message]) -> list[Message]:
    """The system's messages, the assistant's last with all after it, and the user's before that."""
    places = range(len(history))
    answer = next((at for at in places[::-1] if history[at].get("role") in ASSISTANT_ROLES), 0)
    question = next((at for at in places[:answer][::-1] if history[at].get("role") == "user"), None)
    if question is None:
        return list(history)
    opening = next(at for at in places if history[at].get("role") not in ("system", "developer"))
    return [*history[:opening], history[question], *history[answer:]]


@lru_cache
def _is_local(marks: Marks) -> bool:
    """Tell whether a turn's text is the same after a window as after the whole history.

    It is not if the template numbers the turns or the calls.
    """
    user, answer, call, result = saying("user"), saying("assistant"), calling(), saying("tool")
    for history, new in (
        ([user, answer, user, answer], [user, answer, user]),
        ([user, call, result, answer, user, call, result, call], [result, call, result]),
    ):
        texts = [(marks.render(old + new, True), len(old)) for old in (history, _window(history))]
        if len({text[_end_of(text, count - 1) :] for text, count in texts if text}) > 1:
            return False
    return True


def _end_of(text: str, message: int) -> int:
    """Where the last passage of a message ends, or 0 if it has none."""
    return max((p.end for p in passages_of(text) if p.message == message), default=0)


def _after_turn(
    writer: Writer, draft: Draft, old_text: str, text: str, turn: Turn, closed_at: int
) -> tuple[int, bool]:
    """Where to go on in a new text after an assistant's turn, and whether that had been closed."""
    marks, text = writer.marks, str.__str__(text)
    start = turn.closing
    if turn.passage and text[turn.passage.end : start].isspace() and not turn.passage.has_calls:
        start = turn.passage.end
    control, placeholders = (
        _last_control(writer, draft, after_space=True),
        writer.encoder.placeholders,
    )
    # The chat may end with a part of the closer, all of it, or some of the next header too.
    for cut in reversed(marks.boundaries(text, start, turn.ceiling)):
        tokens = placeholders.token_pattern.findall(text, start, cut)
        wanted = [token for token in tokens if token in writer.encoder.controls]
        if old_text.endswith(text[start:cut]) and _ends_with(writer, draft, wanted):
            if cut >= closed_at or not control or control in _inner_tokens(marks) + wanted:
                return cut, cut >= closed_at
            break
    # A model may end its turn with another token than the history shows.
    if not control or control in _inner_tokens(marks) and control != text[start:closed_at].strip():
        return start, False
    if marks.ends_at_header():
        return turn.closing, True
    space = old_text[len(old_text.rstrip()) :]
    return closed_at + len(commonprefix([space, text[closed_at : turn.ceiling]])), True


@lru_cache
def _inner_tokens(marks: Marks) -> list[str]:
    """The units that the assistant generates before it ends a turn."""
    units = []
    for message in reasoned(calling()), reasoned(saying("assistant")):
        chat = [saying("user"), message]
        text = marks.render(chat, False)
        try:
            [*_, turn] = turns_of(text, mask := mask_of(text), chat, END, marks)
        except ArgumentError:
            continue
        found = marks.units(mask[slice(*turn.generated or (0, 0))])
        units += found if marks.ends_at_header() else found[:-1]
    return [unit.text for unit in units]


def _after_ending(writer: Writer, draft: Draft, old: list[Message], text: str) -> int:
    """Where to go on in a new text after what the template wrote at the end of the chat."""
    if draft.ending == CUT:
        return _end_of(text, len(old) - 1)
    before = writer.render(old, draft.ending == PROMPT)
    ending, start = before[_end_of(before, len(old) - 1) :], _end_of(text, len(old) - 1)
    if not text.startswith(ending, start):
        raise ArgumentError(
            f"the chat ends with {ending[-60:]!r}, which this template does not put before what "
            "comes next; pass these messages together with those before, and ",
            Option("add_generation_prompt"),
            " with them",
        )
    return start + len(ending)


def _last_ids(draft: Draft) -> list[int]:
    return memoryview(draft.ids).cast("i")[-_LAST_IDS:].tolist()


def _ends_with(writer: Writer, draft: Draft, controls: list[str]) -> bool:
    """Tell whether a chat's last ids have these control tokens, and not just their text."""
    return all(writer.encoder.ids[token] in _last_ids(draft) for token in controls)


def _last_control(writer: Writer, draft: Draft, after_space: bool = False) -> str:
    """The control token that a chat ends with, or "". White space may be allowed after it."""
    for id in reversed(_last_ids(draft)):
        token = writer.engine.decoder.token_bytes(id).decode(errors="replace")
        if writer.encoder.ids.get(token) == id:
            return token
        if not (after_space and token.isspace()):
            break
    return ""
