"""Encoding a corpus's chats, and telling the fault of one record from that of the whole run."""

import os
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tokenry.corpus.items import RecordFault
from tokenry.corpus.readers.chats import from_json
from tokenry.corpus.sources.identity import file_errors
from tokenry.errors import FormatError, Option, TokenryError, spelled
from tokenry.tokenizer import Tokenizer

if TYPE_CHECKING:
    from tokenry.inputs.chat.chat import Chat

_TRIAL = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
_OPTIONS = ("chat_template", "learn", "allow_special", "on_unknown")


class RecordEncoder:
    """Encodes the documents that `readers.chats` makes, with these options of `Tokenizer.chat`.

    Making one raises the error that every chat would get, such as for a missing template.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        chat_template: str | None,
        learn: str,
        allow_special: object,
        on_unknown: str,
    ) -> None:
        self._tokenizer, self._learn = tokenizer, learn
        self._options: tuple[Any, ...] = None, chat_template, allow_special, on_unknown, {}
        try:
            self._chat(_TRIAL)
        except TokenryError as error:
            # Otherwise the template may only want another chat, such as one with a system message.
            if isinstance(error, FormatError) or error.option in _OPTIONS:
                raise

    def encode(self, document: str) -> "Chat | RecordFault":
        """Return a document's chat, or why it has none. A broken template is still an error."""
        try:
            chat = self._chat(from_json(document))
        except FormatError:
            raise
        except TokenryError as error:
            return _fault(error)
        return RecordFault(chat._draft.loss) if chat._draft.loss else chat

    def _chat(self, record: object) -> "Chat":
        return self._tokenizer._chat(record, self._options, False, False, self._learn)


def _fault(error: TokenryError) -> RecordFault:
    """Divide an error's message before the clause that names an option, which is its advice."""
    texts = tuple(takewhile(lambda part: isinstance(part, str), error.parts))
    reason, _, clause = spelled(texts).rpartition("; ")
    if error.option is None or not reason:
        return RecordFault(str(error))
    return RecordFault(reason, (f"; {clause}", *error.parts[len(texts) :]))


def template_source(template: str | os.PathLike[str] | None) -> str | None:
    """Return the option `chat_template` as `Tokenizer.chat` takes it. A path gives its text."""
    if not isinstance(template, os.PathLike):
        return template
    name = os.fspath(template)
    with file_errors("read", name):
        data = Path(name).read_bytes()
    try:
        source = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise FormatError(f"the chat template {name!r} is not UTF-8; save it so") from None
    if "{" not in source or name.endswith(".json"):
        raise FormatError(
            f"{name!r} is not a Jinja template, which ", Option("chat_template"), " needs"
        )
    return source
