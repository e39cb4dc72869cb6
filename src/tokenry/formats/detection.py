"""Tells a file's format from its content, since tokenizers' files go by all kinds of names."""

import re

import msgspec

from tokenry.errors import FormatError
from tokenry.formats.other_files import describe_json, describe_text
from tokenry.formats.table import FORMATS, Format, JsonFields


def detect(data: bytes) -> Format:
    r"""The format of a file's content. Content that has none is refused, saying what it is.

    >>> detect(b"IQ== 0\nIg== 1\n").description
    'a tiktoken rank file'
    """
    for format in FORMATS:
        if format.start and re.match(format.start, data):
            return format
    if re.match(rb'\s*\{\s*("|\}|\Z)', data):
        return _detect_json(data)
    if re.match(rb"\s*#version", data):
        raise FormatError("a list of merges is half a tokenizer; load the vocab.json beside it")
    if b"\0" in data[:256] or re.match(rb"[\x01-\x08]", data):  # such as ONNX's first tag
        raise FormatError("not a tokenizer: it is a binary file, but not a SentencePiece model")
    return FORMATS[-1]


def _detect_json(data: bytes) -> Format:
    """The format of a JSON object with an unusual start, which takes a pass over all of it."""
    try:
        fields = msgspec.json.decode(data, type=JsonFields)
    except msgspec.DecodeError:
        if kind := describe_text(data):
            raise FormatError(f"not a tokenizer: it is {kind}") from None
        raise
    for format in FORMATS:
        if format.has_fields and format.has_fields(fields):
            return format
    raise FormatError(f"not a tokenizer: it is {describe_json(data, fields)}")
