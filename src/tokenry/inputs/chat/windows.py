"""Picks the few old messages that a template needs in order to write new ones."""

from collections.abc import Sequence
from functools import lru_cache

from tokenry.inputs.chat.marks import Marks
from tokenry.inputs.chat.messages import ASSISTANT_ROLES, Message
from tokenry.inputs.chat.passages import end_of
from tokenry.inputs.chat.trials import saying


def window(history: Sequence[Message], marks: Marks) -> list[Message]:
    """Some messages after which new ones get the same text as after the whole history."""
    return _recent(history) if _is_local(marks) else list(history)


def _recent(history: Sequence[Message]) -> list[Message]:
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
    """Tell whether the recent messages are enough. They are not if turns or calls are numbered."""
    user, answer, result = saying("user"), saying("assistant"), saying("tool")
    call = marks.calls()[0]
    for history, new in (
        ([user, answer, user, answer], [user, answer, user]),
        ([user, call, result, answer, user, call, result, call], [result, call, result]),
        ([user, call, result, call], [result]),
    ):
        texts = [(marks.render(old + new, True), len(old)) for old in (history, _recent(history))]
        if len({text[end_of(text, count - 1) :] for text, count in texts if text}) > 1:
            return False
    return True
