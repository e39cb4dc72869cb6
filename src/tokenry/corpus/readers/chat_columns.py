"""Chats in the columns of Arrow arrays, which is what PyArrow makes of Parquet and Arrow files."""

from collections.abc import Callable
from typing import Any

from tokenry.corpus.items import Block, RecordFault
from tokenry.corpus.options import DEFAULT_FIELD, ChatReading, Reading
from tokenry.corpus.readers.chats import NO_CHAT, chat_of, from_json
from tokenry.corpus.readers.columns import Column, TextColumn, find, refusal
from tokenry.corpus.readers.records import is_chat, with_fields
from tokenry.corpus.sources.identity import file_errors
from tokenry.inputs.chat.records import FIELDS


def column_for(name: str, schema: Any, reading: Reading) -> Column:
    """Return what reads a file's documents, which are texts or else chats."""
    return (ChatColumns if isinstance(reading, ChatReading) else TextColumn)(name, schema, reading)


class ChatColumns(Column):
    """The columns that make up a chat, such as `messages` and `tools`, as one column of structs."""

    def __init__(self, name: str, schema: Any, reading: Reading) -> None:
        from pyarrow import struct

        self.name, self._field = name, reading.field
        wanted = set(FIELDS)
        if reading.field != DEFAULT_FIELD:
            path, _ = find(name, list(schema), reading)
            self._field = ".".join(path)
            wanted.add(path[0])
        elif not is_chat(dict.fromkeys(schema.names, True)):
            if DEFAULT_FIELD not in schema.names:
                raise refusal(name, with_fields(NO_CHAT, schema.names))
            wanted.add(DEFAULT_FIELD)
        self._fields = [field for field in schema if field.name in wanted]
        self.paths = [[field.name] for field in self._fields]
        if len(self._fields) > len(wanted.intersection(schema.names)):
            raise refusal(name, RecordFault("two of a chat's columns have the same name"))
        self._as_in_json = _converter(struct(self._fields))

    def of(self, batch: Any) -> Any:
        """Return the chats' columns in a batch of rows, as one array."""
        from pyarrow import StructArray

        names = [field.name for field in self._fields]
        return StructArray.from_arrays([batch.column(name) for name in names], names)

    def block(self, arrays: list[Any], first: int) -> Block:
        """Make a block of the chats in some arrays, from row `first` on."""
        with file_errors("read", self.name):
            chats = [chat for array in arrays for chat in self._chats(array)]
        return Block.of(self.name, enumerate(chats, first))

    def _chats(self, array: Any) -> list[str | RecordFault]:
        """Return each row's chat. If one cannot be converted, go through the rows one by one."""
        try:
            return [chat_of(self._as_in_json(row), self._field) for row in array.to_pylist()]
        except (ValueError, RecursionError) as error:
            if len(array) > 1:
                return [self._chats(array[row : row + 1])[0] for row in range(len(array))]
            expected = "UTF-8" if isinstance(error, UnicodeError) else "valid JSON"
            return [RecordFault(f"a value in the row is not {expected}")]


def _converter(kind: Any) -> Callable[[Any], Any]:
    """Return a function that makes a value of this Arrow type, not null, what it was as JSON.

    A struct has every field that any row has. So one tool gets all the others' parameters as nulls,
    which a template would write out. They are dropped.
    """
    from pyarrow import types

    if types.is_struct(kind):
        fields = {field.name: _converter(field.type) for field in kind}
        return lambda row: {key: fields[key](each) for key, each in row.items() if each is not None}
    if types.is_map(kind):
        value = _converter(kind.item_type)
        return lambda pairs: {key: None if each is None else value(each) for key, each in pairs}
    if types.is_dictionary(kind):
        return _converter(kind.value_type)
    if hasattr(kind, "value_type"):  # any kind of list
        item = _converter(kind.value_type)
        return lambda items: [None if each is None else item(each) for each in items]
    if getattr(kind, "extension_name", None) == "arrow.json":
        return from_json
    return bytes.decode if "binary" in str(kind) else lambda value: value
