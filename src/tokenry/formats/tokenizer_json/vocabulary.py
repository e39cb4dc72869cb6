"""The JSON object of tokens and their ids to the token of each id, if possible with no `dict`.

A large `dict` takes five times as long to make as its keys do. Nearly every file lists its tokens
in the order of their ids, so the keys alone say everything.
"""

from functools import cached_property

import cython
import msgspec
from cython.cimports.tokenry.spec.packer import Packer

from tokenry.formats.tokenizer_json.nodes import inside
from tokenry.spec.base import require
from tokenry.spec.models import Tokens, tokens_by_id


class Vocab:
    """`raw` is well-formed JSON. A repeated key counts as its last copy."""

    def __init__(self, raw: msgspec.Raw) -> None:
        text = bytes(raw)
        require(text.startswith(b"{"), "`vocab` must be an object of tokens and their ids")
        keys = _keys_in_order(text)
        self.tokens: Tokens = msgspec.json.decode(keys, type=tuple[str, ...]) if keys else ()
        self.packer = self.new_packer()
        if not keys or self.packer.repeats:
            with inside("vocab"):
                self.ids = msgspec.json.decode(text, type=dict[str, int])
            self.tokens = tokens_by_id(self.ids)
            self.packer = self.new_packer()

    def new_packer(self) -> Packer:
        return Packer(self.tokens, range(len(self.tokens)))

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: id for id, token in enumerate(self.tokens) if token is not None}


def _keys_in_order(source: bytes) -> bytearray | None:
    """The JSON list of an object's keys, provided that its values are 0, 1, 2 and so on."""
    keys = bytearray(len(source))
    text: cython.p_const_uchar = source
    out: cython.p_uchar = keys
    size: cython.Py_ssize_t = 1
    count: cython.Py_ssize_t = 0
    number: cython.Py_ssize_t = 0
    quoted: cython.bint = False
    escaped: cython.bint = False
    in_value: cython.bint = False
    at: cython.Py_ssize_t
    for at in range(1, len(source)):
        byte: cython.uchar = text[at]
        out[size] = byte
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
    out[0], out[size - 1] = ord("["), ord("]")
    return keys[:size]
