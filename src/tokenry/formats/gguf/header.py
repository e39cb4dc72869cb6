"""Reads the header of a GGUF file, and nothing of the weights after it. All is little-endian:

    "GGUF", version: u32, number of tensors: u64, number of fields: u64
    each field:   key: string, type: u32, value
    a string:     size: u64, UTF-8
    an array:     type of its items: u32, count: u64, the items

No field says where the header ends, so the file arrives in blocks until the last field is whole.
Each count and size is checked against the file's size before anything is read or made for it.
"""

import struct
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from tokenry.errors import FormatError
from tokenry.formats.finding.files import MAX_FILE_SIZE, inside
from tokenry.formats.gguf import arrays
from tokenry.spec.base import MAX_VOCAB_SIZE, require
from tokenry.spec.models import Tokens

T = TypeVar("T", str, int, bool)

MAX_FIELDS = 65_536
_STRING, _ARRAY = 8, 9
# The letter by which `struct` knows each of the other types.
_LETTERS = dict(zip((*range(8), 10, 11, 12), "BbHhIif?Qqd", strict=True))
_LEAST_TENSOR, _LEAST_FIELD, _LEAST_STRING = 24, 13, 8  # the bytes that each must take
_TENSOR_COUNT = slice(8, 16)


class _Field(NamedTuple):
    type: int  # of the value, or of an array's items
    length: int | None  # of an array
    start: int
    end: int


class Header:
    """The fields of a header, each decoded when it is wanted. One that is absent gives None."""

    def __init__(self, data: bytes) -> None:
        self._data, self._fields = data, _Scanner([data], None).fields()

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __contains__(self, key: str) -> bool:
        return key in self._fields

    def get(self, key: str, kind: type[T]) -> T | None:
        """The value of a field that is not an array."""
        if (field := self._fields.get(key)) is None:
            return None
        value: object = None
        if field.length is None and field.type == _STRING:
            with inside(key):
                value = arrays.read_strings(self._data, field.start, 1)[0]
        elif field.length is None:
            (value,) = struct.unpack_from(f"<{_LETTERS[field.type]}", self._data, field.start)
        if type(value) is not kind:
            raise FormatError(f"{key} must be one {kind.__name__}")
        return value

    def numbers(self, key: str, letters: str) -> "memoryview[Any] | None":
        """An array whose type is one of those that `struct` knows by these letters."""
        if (field := self._fields.get(key)) is None:
            return None
        letter: Any = _LETTERS.get(field.type, "s")
        require(field.length is not None and letter in letters, f"{key} has the wrong type")
        return memoryview(self._data)[field.start : field.end].cast(letter)

    def tokens(self, key: str) -> list[str]:
        """An array of strings, which the file must have."""
        start, count = self._strings(key)
        require(count <= MAX_VOCAB_SIZE, f"{key} has more than {MAX_VOCAB_SIZE:,} items, the limit")
        with inside(key):
            return arrays.read_strings(self._data, start, count)

    def merges(self, key: str, tokens: Tokens) -> bytes:
        """An array of merges, which the file must have, packed."""
        start, count = self._strings(key)
        with inside(key):
            return arrays.read_merges(self._data, start, count, tokens)

    def _strings(self, key: str) -> tuple[int, int]:
        require(key in self._fields, f"{key} is missing")
        field = self._fields[key]
        if field.type != _STRING or field.length is None:
            raise FormatError(f"{key} must be an array of strings")
        return field.start, field.length


def read_header(blocks: Iterable[bytes], size: int | None) -> bytes:
    """The start of a file of `size` bytes, up to the end of its fields. A pipe's size is None."""
    scanner = _Scanner(blocks, size)
    scanner.fields()
    return bytes(memoryview(scanner.data)[: scanner.at])


def without_tensors(header: bytes) -> bytes:
    """A header as a whole GGUF file, which has the same fields and no weights."""
    return header[: _TENSOR_COUNT.start] + bytes(8) + header[_TENSOR_COUNT.stop :]


class _Scanner:
    """Finds where each field lies. `data` is what has been read, and `at` the place in it."""

    def __init__(self, blocks: Iterable[bytes], size: int | None) -> None:
        self._blocks, self._size = iter(blocks), size
        self.data, self.at = bytearray(), 0

    def fields(self) -> dict[str, _Field]:
        magic, version, tensors, count = self._take("<4sIQQ", "the header")
        require(magic == b"GGUF", "not a GGUF file: it does not start with GGUF")
        require(version & 0xFFFF, "big-endian GGUF is not supported; use the little-endian file")
        require(version in (2, 3), f"version {version} of GGUF is not supported; 2 and 3 are")
        self._require_room(tensors * _LEAST_TENSOR, f"the list of {tensors:,} tensors")
        self._require_room(count * _LEAST_FIELD, f"the list of {count:,} fields")
        require(count <= MAX_FIELDS, f"{count:,} fields are past the limit of {MAX_FIELDS:,}")
        fields: dict[str, _Field] = {}
        for number in range(1, count + 1):
            start = self.at + _LEAST_STRING
            self._skip_strings(1, f"the key of field {number}")
            key = self.data[start : self.at].decode(errors="replace")
            require(key, f"field {number} has no key, so the file is damaged; download it again")
            require(key not in fields, f"the field {key!r:.80} is there twice")
            fields[key] = self._value(f"the field {key!r:.80}")
        return fields

    def _value(self, what: str) -> _Field:
        (type,), length = self._take("<I", what), None
        if type == _ARRAY:
            type, length = self._take("<IQ", what)
        start, count = self.at, 1 if length is None else length
        if type == _STRING:
            self._skip_strings(count, what)
        elif type in _LETTERS:
            self._skip(count * struct.calcsize(f"<{_LETTERS[type]}"), what)
        else:
            kind = "arrays as its items" if type == _ARRAY else f"the unknown type {type}"
            raise FormatError(f"{what} has {kind}")
        return _Field(type, length, start, self.at)

    def _skip_strings(self, count: int, what: str) -> None:
        while count:
            self._fill(count * _LEAST_STRING, what)
            self.at, count = arrays.skip_strings(self.data, self.at, count)
            if count:  # the next string runs past what has been read
                self._skip(self._take("<Q", what)[0], what)
                count -= 1

    def _take(self, layout: str, what: str) -> tuple[Any, ...]:
        start = self.at
        self._skip(struct.calcsize(layout), what)
        return struct.unpack_from(layout, self.data, start)

    def _skip(self, size: int, what: str) -> None:
        self._fill(size, what)
        self.at += size

    def _fill(self, size: int, what: str) -> None:
        """Read on until `size` bytes follow the place."""
        self._require_room(size, what)
        limit = f"the limit of {MAX_FILE_SIZE >> 20} MiB for a header"
        require(self.at + size <= MAX_FILE_SIZE, f"{what} runs past {limit}")
        while len(self.data) < self.at + size:
            if (block := next(self._blocks, None)) is None:
                raise _cut_short(what)
            self.data += block

    def _require_room(self, size: int, what: str) -> None:
        if self._size is not None and self.at + size > self._size:
            raise _cut_short(what)


def _cut_short(what: str) -> FormatError:
    return FormatError(
        f"{what} runs past the end of the file, which is cut short or damaged; download it again"
    )
