"""The JSON object of tokens and their ids to the token of each id, if possible with no `dict`.

A large `dict` takes five times as long to make as its keys do. Nearly every file lists its tokens
in the order of their ids, so the keys alone say everything.
"""

from collections.abc import Collection

import cython
import msgspec
from cython.cimports.tokenry.spec.packer import Packer

from tokenry.forking import cached_property
from tokenry.formats.tokenizer_json.nodes import inside
from tokenry.spec.base import require
from tokenry.spec.models import Tokens, tokens_by_id


class Vocab:
    """`raw` is well-formed JSON. A repeated key counts as its last copy."""

    def __init__(self, raw: msgspec.Raw) -> None:
        require(memoryview(raw)[0] == ord("{"), "`vocab` must be an object of tokens and their ids")
        keys = _keys_in_order(raw)
        self.tokens: Tokens = msgspec.json.decode(keys, type=tuple[str, ...]) if keys else ()
        self.packer = self.new_packer()
        if not keys or self.packer.repeats:
            with inside("vocab"):
                self.ids = msgspec.json.decode(raw, type=dict[str, int])
            self.tokens = tokens_by_id(self.ids)
            self.packer = self.new_packer()

    def new_packer(self) -> Packer:
        return Packer(self.tokens)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: id for id, token in enumerate(self.tokens) if token is not None}


def ids_among(wanted: Collection[str], tokens: Tokens) -> dict[str, int]:
    """The last id of each wanted token. Their lengths rule out most others without a hash."""
    lengths: cython.ulonglong = 0
    for text in wanted:
        lengths |= cython.cast(cython.ulonglong, 1) << min(len(text), 63)
    found: dict[str, int] = {}
    id: cython.Py_ssize_t
    for id, token in enumerate(tokens):
        if token is not None and lengths >> min(len(token), 63) & 1 and token in wanted:
            found[token] = id
    return found


def _keys_in_order(raw: msgspec.Raw) -> bytearray | None:
    """The JSON list of an object's keys, provided that its values are 0, 1, 2 and so on."""
    keys = bytearray(raw)  # rewritten in place
    text: cython.p_uchar = keys
    size: cython.Py_ssize_t = 1
    count: cython.Py_ssize_t = 0
    number: cython.Py_ssize_t = 0
    quoted: cython.bint = False
    escaped: cython.bint = False
    in_value: cython.bint = False
    at: cython.Py_ssize_t
    for at in range(1, len(keys)):
        byte: cython.uchar = text[at]
        text[size] = byte
        if quoted or (byte == ord('"') and not in_value):
            quoted ^= byte == ord('"') and not escaped
            escaped = byte == ord("\\") and not escaped
            size += 1
        elif ord("0") <= byte <= ord("9") and number <= count:
            number = 10 * number + byte - ord("0")
        elif byte == ord(":"):
            in_value = True
        elif byte in b",}" and number == count:
            size, count, number, in_value = size + 1, count + 1, 0, False
        elif byte > ord(" "):
            return None
    text[0], text[size - 1] = ord("["), ord("]")
    del keys[size:]
    return keys
