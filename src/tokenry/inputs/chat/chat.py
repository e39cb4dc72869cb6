"""Chat, the result of `Tokenizer.chat`."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from tokenry.errors import FormatError, TokenryWarning
from tokenry.forking import cached_property
from tokenry.inputs.chat.growing import with_messages, with_reply
from tokenry.inputs.chat.messages import plain, prepared_messages
from tokenry.inputs.chat.writer import Draft, Writer

PICKLE_VERSION = 1


class Chat:
    """A chat's ids and text, and which ids the assistant generates. It is immutable, and pickles.

    `reply` and `add` give a longer chat, which starts with the same ids.

    >>> smol = tokenry.load("HuggingFaceTB/SmolLM2-135M-Instruct")
    >>> chat = smol.chat([{"role": "user", "content": "Hi"}], add_generation_prompt=True)
    >>> chat = chat.reply(smol.encode("Hello")).add([{"role": "user", "content": "Bye"}])
    >>> chat.text.splitlines()[-3:]
    ['Hello<|im_end|>', '<|im_start|>user', 'Bye<|im_end|>']
    """

    _tokenizer: Any
    _writer: Writer
    _draft: Draft
    _first_ids: Sequence[int]  # those of a shorter chat, which are quicker to copy than to make

    def __init__(
        self, tokenizer: Any, writer: Writer, draft: Draft, first_ids: Sequence[int] = ()
    ) -> None:
        vars(self).update(_tokenizer=tokenizer, _writer=writer, _draft=draft, _first_ids=first_ids)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Chat is immutable; reply and add give a new one")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name)

    @cached_property
    def ids(self) -> list[int]:
        """The ids, as a list that cannot be changed."""
        ids = _FixedList(self._first_ids)
        list.extend(ids, memoryview(self._draft.ids).cast("i")[len(ids) :].tolist())
        return ids

    @cached_property
    def mask(self) -> list[int]:
        """1 for each id that the assistant generates and that is to be learned, or else 0."""
        return _FixedList(self._draft.mask)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each message starts and ends among the ids, with its header and its closer."""
        return _FixedList(self._draft.spans[: len(self._draft.messages)])

    @cached_property
    def text(self) -> str:
        """The text that the template wrote, with that of any replies."""
        return self._draft.whole_text()

    def reply(self, ids: Iterable[int]) -> "Chat":
        """This chat with the ids that a model sampled, just as they are.

        The assistant's turn is opened if need be. A reply right after another goes on with it.
        """
        return self._grown(with_reply(self._writer, self._draft, ids))

    def add(self, messages: Iterable[Any], add_generation_prompt: bool = False) -> "Chat":
        """This chat with more messages. A reply that did not end its turn gets the closer."""
        new = prepared_messages(messages)
        longer = self._grown(with_messages(self._writer, self._draft, new, add_generation_prompt))
        return longer._with_warning()

    def _with_warning(self) -> "Chat":
        """This chat, after warning the caller's caller if the template has left something out."""
        if self._draft.loss:
            warnings.warn(TokenryWarning(self._draft.loss), stacklevel=3)
        return self

    def _grown(self, draft: Draft) -> "Chat":
        return Chat(self._tokenizer, self._writer, draft, vars(self).get("ids", self._first_ids))

    def _as_bytes(self) -> tuple[bytes, bytes]:
        """The ids as 32-bit numbers, and the mask with a byte for each, as shards take them."""
        return self._draft.ids, self._draft.mask

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Chat):
            return NotImplemented
        return (self.ids, self.mask, self.spans) == (other.ids, other.mask, other.spans)

    def __hash__(self) -> int:
        return hash(self._draft.ids)

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self._draft._asdict() | {"messages": plain(self._draft.messages)}
        return _unpickle, (PICKLE_VERSION, self._tokenizer, self._writer.options(), fields)

    def __copy__(self) -> "Chat":
        return self

    def __deepcopy__(self, memo: object) -> "Chat":
        return self

    def __repr__(self) -> str:
        messages, mask = self._draft.messages, self._draft.mask
        return f"<Chat: {len(messages)} messages, {len(mask)} ids, {mask.count(1)} learned>"


class _FixedList(list[Any]):
    """A list that is shared by all who read a chat. Its slices and copies are ordinary lists."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a Chat is immutable; change a copy, such as list(chat.ids)")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)


def _unpickle(
    version: int, tokenizer: Any, options: tuple[Any, ...], fields: dict[str, Any]
) -> Chat:
    """Stored pickles name this function, so it keeps its name and place."""
    if version > PICKLE_VERSION:
        raise FormatError(f"this chat was pickled in format {version}; upgrade Tokenry")
    messages = tuple(prepared_messages(fields["messages"]))
    draft = Draft(**fields)._replace(messages=messages)
    return Chat(tokenizer, Writer(tokenizer._templates, *options), draft)
