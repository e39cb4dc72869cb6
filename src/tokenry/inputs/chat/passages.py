"""Finds where a rendered chat shows the messages' own text."""

from dataclasses import dataclass

from tokenry.inputs.chat.messages import NAME, TEXT
from tokenry.inputs.chat.origins import Origin, runs_of


@dataclass(slots=True)
class Passage:
    """A stretch that starts and ends with one message's text, and holds no other message's.

    A message usually has one. It has none if the template leaves it out or it has no text, and
    several if the template puts other messages inside it.
    """

    message: int
    start: int
    end: int
    has_calls: bool = False


def passages_of(text: str) -> list[Passage]:
    """The passages of a rendered chat, in the text's order."""
    runs, names, at = [], set[Origin](), 0
    for origin, length in runs_of(text):
        if origin[0] >= 0 and origin not in names:
            runs.append((origin, at, at + length))
            if origin[1] == NAME:
                names.add(origin)
        at += length
    # An empty run matters only for a message that shows nothing else.
    shown = {message for (message, _), start, end in runs if start < end}
    passages: list[Passage] = []
    for (message, part), start, end in runs:
        if start == end and message in shown:
            continue
        if not passages or passages[-1].message != message:
            passages.append(Passage(message, start, end))
        passages[-1].end = end
        passages[-1].has_calls |= part != TEXT
    return passages


def end_of(text: str, message: int) -> int:
    """Where the last passage of a message ends, or 0 if it has none."""
    return max((p.end for p in passages_of(text) if p.message == message), default=0)
