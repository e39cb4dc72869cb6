"""Taking one field from many JSON records, without the GIL. The plain version is:

    [json.loads(record)[field] for record in records]

The library yyjson does the parsing. It is strict, and checks the UTF-8 too. Whatever it refuses is
left to `json_records`, which either reads it after all or says what is wrong with it.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import cython
from cython.cimports.libc.string import memcpy, memset, strcmp
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.strings import String
from cython.cimports.tokenry.native.types import i64p, isize, u8p, u32
from cython.cimports.tokenry.native.views import TextViews, add_view, view_at
from cython.cimports.tokenry.native.yyjson import (
    YYJSON_PADDING_SIZE,
    YYJSON_READ_ALLOW_INF_AND_NAN,
    YYJSON_READ_INSITU,
    YYJSON_READ_NUMBER_AS_RAW,
    JsonDocument,
    JsonValue,
    yyjson_doc_free,
    yyjson_doc_get_root,
    yyjson_doc_get_val_count,
    yyjson_equals_strn,
    yyjson_get_len,
    yyjson_get_raw,
    yyjson_get_str,
    yyjson_is_str,
    yyjson_obj_iter,
    yyjson_obj_iter_get_val,
    yyjson_obj_iter_init,
    yyjson_obj_iter_next,
    yyjson_read_opts,
)

# A longer record is left out, since the parser may need twelve times its size.
LONGEST = cython.declare(cython.const[isize], 4 << 20)


class Fields(NamedTuple):
    """What `fields` finds in some records."""

    texts: Any  # TextViews, with one for each record
    odd: Sequence[int]  # the indexes of the records that gave no text, and so have an empty one
    strings: Sequence[int]  # those of the records that are strings, each of which is its own text


def fields(records: TextViews, field: str) -> Fields:
    """Return the text of each record's `field`.

    >>> from tokenry.native.views import TextViews
    >>> records = TextViews()
    >>> for record in b'{"a": {"b": "caf\\\\u00e9"}}', b'{"a": 1}', b'"tea"':
    ...     records.append(record)
    >>> list(map(list, fields(records, "a.b")))
    [['café', '', 'tea'], [1], [2]]
    """
    names: TextViews = _names(field)
    texts: TextViews = TextViews()
    memory: Buffer = Buffer(1)
    scratch: Buffer = Buffer(1)
    odd: Buffer = Buffer(8)
    strings: Buffer = Buffer(8)
    is_string: cython.bint = False
    texts.owners.append(memory)
    size: isize = 0
    at: isize
    with cython.nogil:
        for at in range(records.items.length):
            size += view_at(records, at).size
        # No text is longer than its record, so the memory never moves.
        end: u8p = cython.cast(u8p, room(memory, size))
        room(texts.items, records.items.length)
        for at in range(records.items.length):
            size = _copy_text(view_at(records, at), names, scratch, end, cython.address(is_string))
            if size < 0:
                cython.cast(i64p, push(odd))[0] = at
                size = 0
            elif is_string:
                cython.cast(i64p, push(strings))[0] = at
            add_view(texts, end, size)
            end += size
    return Fields(texts, memoryview(odd).cast("q"), memoryview(strings).cast("q"))


@lru_cache
def _names(field: str) -> TextViews:
    """Return a field's whole name, and then the steps of the path that it spells."""
    names = TextViews()
    for name in field, *field.split("."):
        names.append(name.encode(errors="surrogatepass"))
    return names


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-2, check=False)
def _copy_text(
    record: String,
    names: TextViews,
    scratch: Buffer,
    target: u8p,
    is_string: cython.pointer[cython.bint],
) -> isize:
    """Parse a record in `scratch`, copy its text to `target`, and return the size or else -1.

    If there is a text, `is_string` is set to whether it is the record itself.
    """
    if record.size > LONGEST:
        return -1
    copy = cython.cast(cython.p_char, room(scratch, record.size + YYJSON_PADDING_SIZE))
    memcpy(copy, record.data, record.size)
    memset(copy + record.size, 0, YYJSON_PADDING_SIZE)
    flags: u32 = YYJSON_READ_INSITU | YYJSON_READ_ALLOW_INF_AND_NAN | YYJSON_READ_NUMBER_AS_RAW
    document: JsonDocument = yyjson_read_opts(copy, record.size, flags, cython.NULL, cython.NULL)
    value: JsonValue = yyjson_doc_get_root(document)
    is_string[0] = yyjson_is_str(value)
    if not is_string[0]:
        value = _field(value, names)
    size: isize = -1
    if yyjson_is_str(value) and _has_pythons_numbers(document):
        size = yyjson_get_len(value)
        memcpy(target, yyjson_get_str(value), size)
    yyjson_doc_free(document)
    return size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _has_pythons_numbers(document: JsonDocument) -> cython.bint:
    """Python's JSON has NaN, Infinity and -Infinity. yyjson also takes others, such as `inf`."""
    at: isize
    for at in range(cython.cast(isize, yyjson_doc_get_val_count(document))):
        value: JsonValue = yyjson_doc_get_root(document) + at
        number: cython.p_const_char = yyjson_get_raw(value)
        is_word: cython.bint = number != cython.NULL and number[yyjson_get_len(value) - 1] > ord(
            "9"
        )
        if is_word and (
            strcmp(number, "NaN") and strcmp(number, "Infinity") and strcmp(number, "-Infinity")
        ):
            return False
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _field(record: JsonValue, names: TextViews) -> JsonValue:
    """Return the field that has the whole name or, failing that, the one at the end of the path."""
    value: JsonValue = _member(record, view_at(names, 0))
    step: isize
    if not value:
        value = record
        for step in range(1, names.items.length):
            value = _member(value, view_at(names, step))
    return value


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _member(value: JsonValue, name: String) -> JsonValue:
    """Return an object's member, or NULL. As in Python, the last of several with a name counts."""
    found: JsonValue = cython.NULL
    keys = cython.declare(yyjson_obj_iter)
    yyjson_obj_iter_init(value, cython.address(keys))
    key: JsonValue = yyjson_obj_iter_next(cython.address(keys))
    while key:
        if yyjson_equals_strn(key, cython.cast(cython.p_char, name.data), name.size):
            found = yyjson_obj_iter_get_val(key)
        key = yyjson_obj_iter_next(cython.address(keys))
    return found
