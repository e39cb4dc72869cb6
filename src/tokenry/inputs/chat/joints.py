"""Finds the place in a newly rendered text from which it goes on where a chat has stopped."""

from functools import lru_cache

from tokenry.errors import ArgumentError, Option
from tokenry.inputs.chat.marks import END, PROMPT, Marks
from tokenry.inputs.chat.messages import Message
from tokenry.inputs.chat.origins import mask_of
from tokenry.inputs.chat.passages import end_of
from tokenry.inputs.chat.trials import reasoned, saying
from tokenry.inputs.chat.turns import CUT, Turn, turns_of
from tokenry.inputs.chat.writer import Draft, Writer

_LAST_IDS = 8  # which are enough to hold a closer, and any white space after it


def after_turn(
    writer: Writer, draft: Draft, text: str, turn: Turn, closed_at: int
) -> tuple[int, bool]:
    """Where to go on after an assistant's turn, and whether the chat had closed that turn.

    A model may end its turn with another control token than the history shows, such as
    `<|endoftext|>` for `<|im_end|>`. Any will do that the template does not write inside a turn.
    """
    start = turn.closing
    if turn.passage and text[turn.passage.end : start].isspace() and not turn.passage.has_calls:
        start = turn.passage.end
    cut, stop = _overlap(writer, draft, text, start, turn.ceiling), _stop_token(writer, draft)
    if cut >= closed_at and cut > start:
        return cut, True
    is_inner = stop in text[start:cut] or stop in _inner_units(writer.marks)
    if not stop or (is_inner and not text[:closed_at].rstrip().endswith(stop)):
        return cut, False
    # The token that ends a call may also open the tool's answer, which then needs it.
    opens_answer = turn.passage and turn.passage.has_calls and text[closed_at:][:1].isalpha()
    if writer.marks.ends_at_header() or opens_answer:
        return turn.closing, True
    old_text = draft.whole_text()
    space = old_text[len(old_text.rstrip()) :][: turn.ceiling - closed_at]
    while not text.startswith(space, closed_at, turn.ceiling):
        space = space[:-1]
    return closed_at + len(space), True


def after_ending(writer: Writer, draft: Draft, old: list[Message], text: str) -> int:
    """Where to go on after what the template wrote at the end of the `old` messages."""
    start = end_of(text, len(old) - 1)
    if draft.ending == CUT:
        return start
    before = writer.render(old, draft.ending == PROMPT)
    ending = before[end_of(before, len(old) - 1) :]
    if not text.startswith(ending, start):
        raise ArgumentError(
            f"the chat ends with {ending[-60:]!r}, which this template does not put before what "
            "comes next; pass these messages together with those before, and ",
            Option("add_generation_prompt"),
            " with them",
        )
    return start + len(ending)


def last_control(writer: Writer, draft: Draft, before_space: bool = False) -> str:
    """The control token that a chat ends with, or "". White space may be allowed after it."""
    for id in reversed(_last_ids(draft)):
        token = writer.engine.decoder.token_bytes(id).decode(errors="replace")
        if writer.encoder.ids.get(token) == id:
            return token
        if not (before_space and token.isspace()):
            break
    return ""


def _overlap(writer: Writer, draft: Draft, text: str, start: int, end: int) -> int:
    """How far a chat's end repeats a text from `start`: a part of the closer, all, or more.

    A control token counts only if the chat has its id, and not just its spelling.
    """
    old_text = draft.text if draft.sampled is None else draft.sampled.decode(errors="replace")
    ids, encoder = _last_ids(draft), writer.encoder
    for cut in reversed(writer.marks.boundaries(text, start, end)):
        if old_text.endswith(text[start:cut]):
            tokens = encoder.placeholders.token_pattern.findall(text, start, cut)
            if all(encoder.ids[token] in ids for token in tokens if token in encoder.ids):
                return cut
    return start


def _stop_token(writer: Writer, draft: Draft) -> str:
    """The control token that ends a chat's last turn, or "". The end of its header is none."""
    token = last_control(writer, draft, before_space=True)
    if draft.sampled is None:
        return token if draft.ending == END else ""
    return token if token.encode() in draft.sampled else ""


@lru_cache
def _inner_units(marks: Marks) -> list[str]:
    """The units that the assistant generates before it ends a turn."""
    units = []
    for message in marks.calls()[0], saying("assistant"):
        chat = [saying("user"), reasoned(message)]
        text = marks.render(chat, False)
        try:
            [*_, turn] = turns_of(text, mask := mask_of(text), chat, END, marks, ())
        except ArgumentError:
            continue
        found = marks.units(mask[slice(*turn.generated or (0, 0))])
        units += found if marks.ends_at_header() else found[:-1]
    return [unit.text for unit in units]


def _last_ids(draft: Draft) -> list[int]:
    return memoryview(draft.ids).cast("i")[-_LAST_IDS:].tolist()
