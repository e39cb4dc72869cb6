# cython: annotation_typing=False
# (or Cython would take `str` to mean no subclass of it)
"""Divides a rendered chat into turns, and finds the text that the assistant generates.

The passages say where each message's own text is. Headers and closers are then searched for
between the passages, and only in text that the template wrote. So it does not matter what the
messages say, nor what the template drops from them.
"""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass

import cython
from jinja2 import TemplateError

from tokenry.errors import ArgumentError
from tokenry.inputs.chat.limits import SECONDS, Budget, spend
from tokenry.inputs.chat.marks import PROMPT, Marks
from tokenry.inputs.chat.messages import ASSISTANT_ROLES, Message, usual_role
from tokenry.inputs.chat.passages import Passage, passages_of
from tokenry.inputs.chat.searches import first_match, last_match

CUT = "the cut"  # the chat stops inside its last message, which `continue_final_message` asks for
_LONGEST_HEADER = 200  # characters
_SPACE = re.compile(r"\s*")
_SECONDS = 2 * SECONDS  # as the first search also waits for the trial chats
_IDS_ALONE = "so there can be no mask; encode_chat gives the ids alone"


@dataclass(slots=True)
class Turn:
    """A passage with the template's text around it. It reaches up to the next turn's `start`.

    The prompt at the end of a chat is a turn too, of the message that is yet to come.
    """

    message: int
    role: str
    passage: Passage | None
    start: int = 0
    floor: int = 0  # where the passage before it ends
    ceiling: int = 0  # where the passage after it starts
    generated: tuple[int, int] | None = None  # from its header's end through its closer
    closing: int = 0  # where its closer starts


def turns_of(
    text: str,
    mask: str,
    messages: Sequence[Message],
    ending: str,
    marks: Marks,
    learned: Container[int],
) -> list[Turn]:
    """The turns of a chat, whose `ending` is the END, the PROMPT or a CUT.

    An opening greeting by the assistant may have no header, unless it is among the `learned`.
    """
    try:
        with Budget({"messages": messages}, _SECONDS):
            return _divided(text, mask, messages, ending, marks, learned)
    except TemplateError as error:
        raise ArgumentError(
            f"the search for the turns in the chat template's text was stopped, as {error}; "
            + _IDS_ALONE
        ) from None


@cython.cfunc
def _divided(
    text: str,
    mask: str,
    messages: Sequence[Message],
    ending: str,
    marks: Marks,
    learned: Container[int],
) -> list[Turn]:
    turns = _in_order(passages_of(text), messages, len(text))
    if ending == PROMPT:
        turns.append(Turn(len(messages), PROMPT, None, ceiling=len(text)))
    previous, done, floor = None, 0, 0
    for number, turn in enumerate(turns):
        passage, turn.floor = turn.passage, floor
        limit = passage.start if passage else turn.ceiling
        spend(0)
        if turn.role in ASSISTANT_ROLES or turn.role == PROMPT:
            opened = _open(turn, previous, marks, text, mask, done)
            if opened is None and previous is None and passage and turn.message not in learned:
                opened = passage.start
            if opened is None:
                _leave_out(turn, messages, limit if turn.role == PROMPT else done)
                continue
            done = passage.end if passage else opened
            if turn.role != PROMPT:
                following = _roles_after(turns, number, ending)
                turn.closing, done = _close(turn, following, messages, marks, mask, done)
                turn.generated = opened, done
        else:
            turn.start = _start(turn, previous, marks, mask, done, limit)
            done = passage.end if passage else turn.start
        previous, floor = turn, passage.end if passage else floor
    return turns


@cython.cfunc
def _in_order(passages: list[Passage], messages: Sequence[Message], size: int) -> list[Turn]:
    """A turn for each passage, and one for each message that has none, with their ceilings."""
    shown, turns, waiting = {passage.message for passage in passages}, [], 0
    for passage in [*passages, Passage(len(messages), size, size)]:
        while waiting < passage.message:
            if waiting not in shown:
                turns.append(Turn(waiting, usual_role(messages[waiting]), None))
            waiting += 1
        if passage.message < len(messages):
            turns.append(Turn(passage.message, usual_role(messages[passage.message]), passage))
    for turn in reversed(turns):
        turn.ceiling, size = size, turn.passage.start if turn.passage else size
    return turns


@cython.cfunc
def _open(
    turn: Turn, previous: Turn | None, marks: Marks, text: str, mask: str, start: int
) -> int | None:
    """Set where an assistant's turn starts, and return where its header ends, if it has one."""
    header = marks.header(previous.role if previous else "user")
    if header is None:
        return None
    if previous and previous.generated and marks.ends_at_header():
        start = previous.closing  # its closer is the start of this header
    end = turn.passage.start if turn.passage else turn.ceiling
    match = first_match(header.pattern, mask, start, end)
    if match and turn.passage and not (previous and previous.passage) and match[0]:
        match = last_match(match, end)  # another may be in a preamble
    if match is None:
        return None
    turn.start = match.start() if header.is_own else match.end()
    if turn.passage and header.prompt and match.end() == turn.passage.start:
        match = header.prompt.match(text, match.start(), turn.passage.end) or match
    return match.end()


@cython.cfunc
def _leave_out(turn: Turn, messages: Sequence[Message], place: int) -> None:
    """Accept that a turn has no header, if it has nothing to learn either."""
    if turn.role != PROMPT and (turn.passage or messages[turn.message].get("content")):
        raise _no_mask(turn, "starts")
    turn.start = place


@cython.cfunc
def _roles_after(turns: list[Turn], number: int, ending: str) -> list[str]:
    """What may come next in the text. The template may have left out a turn with no passage."""
    roles = []
    for later in range(number + 1, len(turns)):
        roles.append(turns[later].role)
        if turns[later].passage or turns[later].role in (PROMPT, *ASSISTANT_ROLES):
            return roles
    return [*roles, ending]


@cython.cfunc
def _close(
    turn: Turn,
    following: list[str],
    messages: Sequence[Message],
    marks: Marks,
    mask: str,
    start: int,
) -> tuple[int, int]:
    """Where the text that ends an assistant's turn starts and ends."""
    for role in dict.fromkeys(following):
        if role == CUT:
            return len(mask), len(mask)
        for closer in marks.closers(bool(messages[turn.message].get("tool_calls")), role):
            if match := first_match(closer, mask, start, turn.ceiling):
                return match.span()
    raise _no_mask(turn, "ends")


@cython.cfunc
def _start(turn: Turn, previous: Turn | None, marks: Marks, mask: str, start: int, end: int) -> int:
    """Where the turn of another role than the assistant starts."""
    if previous and previous.generated:
        match = _SPACE.match(mask, start, end)
        return match.end() if match else start
    if turn.passage is None or (previous is None and turn.role != "user"):
        return start
    match = first_match(marks.opener(turn.role), mask, max(start, end - _LONGEST_HEADER), end)
    return match.start() if match else end


def _no_mask(turn: Turn, verb: str) -> ArgumentError:
    return ArgumentError(
        f"the chat template does not show where the assistant's turn {verb} in "
        f"messages[{turn.message}], {_IDS_ALONE}"
    )
