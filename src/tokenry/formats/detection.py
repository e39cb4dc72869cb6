"""Telling the formats apart by their content, since their file names are no guide."""

import re
from enum import Enum
from itertools import islice

import msgspec

from tokenry.errors import FormatError
from tokenry.formats.other_files import describe_json, describe_text


class Format(Enum):
    TOKENIZER_JSON = "a tokenizer.json"
    TEKKEN = "a tekken file"
    VOCAB_JSON = "a vocab.json"
    SENTENCEPIECE = "a SentencePiece model"
    RANKS = "a tiktoken rank file"
    VOCAB_TXT = "a vocab.txt"


def detect(data: bytes) -> Format:
    # A model opens with its first piece: the tag is a line feed, but the score's tag is no text.
    if data.startswith(b"\n") and re.search(rb"[\x00\x15\x18]", data[:256]):
        return Format.SENTENCEPIECE
    if re.match(rb'\s*\{\s*("|\}|\Z)', data):
        return _detect_json(data)
    if re.match(rb"\s*(?:[A-Za-z0-9+/=]{4})+[ \t]+\d+[ \t]*(?:[\r\n]|\Z)", data):
        return Format.RANKS
    if re.match(rb"\s*#version", data):
        raise FormatError("a list of merges is half a tokenizer; load the vocab.json beside it")
    if b"\0" in data[:256] or re.match(rb"[\x01-\x08]", data):  # such as ONNX's first tag
        raise FormatError("not a tokenizer: it is a binary file, but not a SentencePiece model")
    return Format.VOCAB_TXT


def _detect_json(data: bytes) -> Format:
    if re.match(rb'\s*\{\s*"version"\s*:\s*"\d+\.\d+"', data):  # a usual start saves a pass
        return Format.TOKENIZER_JSON
    if re.match(rb'\s*\{\s*"config"\s*:\s*\{\s*"pattern"', data):
        return Format.TEKKEN
    try:
        fields = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
    except msgspec.DecodeError:
        if kind := describe_text(data):
            raise FormatError(f"not a tokenizer: it is {kind}") from None
        raise

    def is_object(key: str) -> bool:
        return key in fields and memoryview(fields[key])[0] == ord("{")

    if is_object("model"):
        return Format.TOKENIZER_JSON
    if is_object("config") and "vocab" in fields:
        return Format.TEKKEN
    # A few values that are no ids make a damaged vocabulary, whose reader says what is wrong.
    sample = [bytes(value)[:1].isdigit() for value in islice(fields.values(), 1000)]
    if sum(sample) > 0.9 * len(sample):
        return Format.VOCAB_JSON
    raise FormatError(f"not a tokenizer: it is {describe_json(data, fields)}")
