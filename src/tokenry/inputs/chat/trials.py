"""The messages of the trial chats, from which we learn how a template behaves."""

from tokenry.inputs.chat.messages import ROLES, Message

# Words that no template writes by itself.
WORD, OTHER_WORD, KEY = "Quokka", "Wombat", "numbat"
THINKING = "<think>\nHmm\n</think>\n\nHello"  # reasoning, as many datasets have it
TOOL = {
    "type": "function",
    "function": {
        "name": "look_up",
        "description": "Look a word up.",
        "parameters": {
            "type": "object",
            "properties": {"word": {"type": "string", "description": "The word."}},
            "required": ["word"],
        },
    },
}
_CALL_ID = "call00001"  # some templates insist on nine letters and digits


def saying(role: str, content: object = "Hello") -> Message:
    """A message in one of the usual roles. That of a tool answers the message from `calling`."""
    message = {"role": ROLES[role], "content": content}
    return message | {"name": "look_up", "tool_call_id": _CALL_ID} if role == "tool" else message


def calling(arguments: object = None) -> Message:
    """An assistant's message that calls TOOL, and says nothing."""
    function = {"name": "look_up", "arguments": arguments or {"word": "Hello"}}
    call = {"id": _CALL_ID, "type": "function", "function": function}
    return {"role": ROLES["assistant"], "tool_calls": [call]}


def reasoned(message: Message) -> Message:
    """The message with reasoning."""
    return message | {"reasoning_content": "Hmm", "thinking": "Hmm"}
