"""The fields of SentencePiece's protocol buffer that decide ids and text."""

from enum import IntEnum
from functools import cache
from typing import Any

from tokenry.errors import FormatError


class ModelType(IntEnum):
    """The type of a model, as the file numbers it."""

    UNIGRAM = 1
    BPE = 2
    WORD = 3
    CHAR = 4


# Each message's fields: name, number, type and default. Text is read as bytes, because protobuf's
# implementations disagree on what to do with a string that is not UTF-8.
_MESSAGES: dict[str, list[tuple[str, int, str, str | None]]] = {
    "Piece": [("text", 1, "bytes", None), ("score", 2, "float", None), ("kind", 3, "int32", "1")],
    "Trainer": [
        ("algorithm", 3, "int32", "1"),
        ("vocab_size", 4, "int32", None),
        ("treat_whitespace_as_suffix", 24, "bool", None),
        ("byte_fallback", 35, "bool", None),
        ("unk_id", 40, "int32", None),
        ("bos_id", 41, "int32", None),
        ("eos_id", 42, "int32", None),
        ("pad_id", 43, "int32", None),
        ("unk_surface", 44, "bytes", r" \342\201\207 "),
        ("unk_piece", 45, "bytes", None),
        ("bos_piece", 46, "bytes", None),
        ("eos_piece", 47, "bytes", None),
        ("pad_piece", 48, "bytes", None),
    ],
    "Normalizer": [
        ("charsmap", 2, "bytes", None),
        ("add_dummy_prefix", 3, "bool", "true"),
        ("remove_extra_whitespaces", 4, "bool", "true"),
        ("escape_whitespaces", 5, "bool", "true"),
    ],
    "Model": [
        ("pieces", 1, "Piece", None),
        ("trainer", 2, "Trainer", None),
        ("normalizer", 3, "Normalizer", None),
        ("denormalizer", 5, "Normalizer", None),
    ],
}


def parse(data: bytes) -> Any:
    """The `Model` message in `data`."""
    from google.protobuf.message import DecodeError  # type: ignore[import-untyped, unused-ignore]

    problem = "not a whole SentencePiece model: it is damaged or cut short; download it again"
    try:
        model = _model_class().FromString(data)
    except DecodeError:
        raise FormatError(problem) from None
    # A file that is cut between two pieces still parses, but lacks these fields, which come last.
    if not (model.HasField("trainer") and model.HasField("normalizer")):
        raise FormatError(problem)
    return model


def serialize(**fields: Any) -> bytes:
    """The bytes of a `Model` message, whose parts are given as dicts."""
    data: bytes = _model_class()(**fields).SerializeToString()
    return data


@cache
def _model_class() -> Any:
    """The protobuf class of `Model`, built from _MESSAGES in place of a generated module."""
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory  # type: ignore[import-untyped, unused-ignore]

    file = descriptor_pb2.FileDescriptorProto(name="model.proto", syntax="proto2")
    for message_name, fields in _MESSAGES.items():
        message = file.message_type.add(name=message_name)
        for name, number, kind, default in fields:
            field = message.field.add(name=name, number=number, default_value=default)
            field.label = field.LABEL_REPEATED if name == "pieces" else field.LABEL_OPTIONAL
            if kind in _MESSAGES:
                field.type, field.type_name = field.TYPE_MESSAGE, f".{kind}"
            else:
                field.type = field.Type.Value(f"TYPE_{kind.upper()}")
    # A private pool cannot clash with the copies of this schema that other libraries register.
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Model"))
