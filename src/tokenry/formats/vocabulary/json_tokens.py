"""Reads a JSON object of tokens and their ids. The plain version is:

    ids = json.loads(raw)
    tokens = sorted(ids, key=ids.get)

A large dict takes five times as long to make as its keys do. But nearly every file lists its tokens
in the order of their ids, so the keys alone say everything. One pass checks that the values count
up from 0, and deletes them:

    {"a": 0, "b": 1}    becomes    ["a","b"]

The JSON decoder then reads that list. Any other object is read in the plain way.

The pass relies on the text being well-formed JSON, which the decoder has checked. It rewrites a
copy in place, which is safe because it never writes ahead of where it reads.
"""

import cython
import msgspec
from cython.cimports.tokenry.spec.packer import Packer

from tokenry.forking import cached_property
from tokenry.formats.finding.files import inside
from tokenry.spec.base import require
from tokenry.spec.models import Tokens, tokens_by_id


class JsonVocabulary:
    """The `tokens` by id, and a `packer` for their merges. Of a repeated key, the last counts."""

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
        """A Packer that holds no merges yet."""
        return Packer(self.tokens)

    @cached_property
    def ids(self) -> dict[str, int]:
        """The id of each token. It is built only if something needs it."""
        return {token: id for id, token in enumerate(self.tokens) if token is not None}


def _keys_in_order(raw: msgspec.Raw) -> bytearray | None:
    """The JSON list of an object's keys, or None unless its values are 0, 1, 2 and so on."""
    keys = bytearray(raw)  # rewritten in place
    text: cython.p_uchar = keys
    size: cython.Py_ssize_t = 1  # of the list so far
    count: cython.Py_ssize_t = 0  # of the entries so far, which the next value must equal
    number: cython.Py_ssize_t = 0  # the value so far; it stops growing once it is past `count`
    quoted: cython.bint = False  # inside a key
    escaped: cython.bint = False  # right after a backslash
    in_value: cython.bint = False
    at: cython.Py_ssize_t
    for at in range(1, len(keys)):
        byte: cython.uchar = text[at]
        text[size] = byte  # every byte is copied, and `size` moves on past those that stay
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
