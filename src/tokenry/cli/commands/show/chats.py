"""`tokenry show --chat`: each chat's tokens, and which of them will be learned."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tokenry.cli.commands.show.layout import TokenLayout
from tokenry.cli.inputs import Inputs, note_skipped
from tokenry.cli.output import Output
from tokenry.corpus.chats import RecordEncoder, template_source
from tokenry.corpus.items import RecordFault, Skipped
from tokenry.errors import FormatError

if TYPE_CHECKING:
    from tokenry import Chat, Tokenizer


def show_chats(
    inputs: Inputs, tokenizer: Tokenizer, keywords: dict[str, Any], as_json: bool, output: Output
) -> None:
    """Write each chat for a person to read, or as a line of JSON."""
    keywords = {**keywords, "chat_template": template_source(keywords["chat_template"])}
    chats = _chats(inputs, RecordEncoder(tokenizer, **keywords))
    if as_json:
        fields = "text", "ids", "mask", "spans"
        output.json({field: getattr(chat, field) for field in fields} for chat in chats)
        return
    layout = TokenLayout(tokenizer, output.is_terminal)
    shown = ("\n".join(layout.chat(chat.ids, chat.mask)) + "\n" for chat in chats)
    output.write(("\n" * (number > 0) + each for number, each in enumerate(shown)), styled=True)


def _chats(inputs: Inputs, encoder: RecordEncoder) -> Iterator[Chat]:
    """Give each document's chat. One that is refused is a bad record, as it is for `shard`."""
    for file, line, document in inputs.documents():
        chat = encoder.encode(document if isinstance(document, str) else "".join(document))
        if not isinstance(chat, RecordFault):
            yield chat
        elif inputs.corpus.reading.skip_bad:
            note_skipped([Skipped(file, line, *chat)])
        else:
            raise FormatError(*Skipped(file, line, *chat).as_error().message())
