"""Reads and writes normalizers, pre-tokenizers and decoders, as version 1.0 spells them."""

import binascii
from typing import Any, Generic, NamedTuple, TypeVar, assert_never

import msgspec

from tokenry.errors import FormatError
from tokenry.formats.finding.files import inside
from tokenry.formats.tokenizer_json.nodes import (
    Node,
    field,
    flatten,
    sequence,
    type_of,
    unsupported,
)
from tokenry.formats.tokenizer_json.oniguruma import to_oniguruma
from tokenry.spec import Pattern, decoders, normalizers, splitters
from tokenry.spec.base import Part, require

Step = TypeVar("Step", bound=Part)


class Stage(NamedTuple, Generic[Step]):
    """How the file spells the steps of one stage."""

    key: str  # the field of the file that holds the stage
    members: str  # the field in which a Sequence lists its steps
    types: dict[str, type[Step]]  # the spec's class for each `type`; their fields' names agree
    type_by_field: dict[str, str]  # for a step with no `type`: a field that gives it away


NORMALIZERS = Stage[normalizers.Normalizer](
    "normalizer",
    "normalizers",
    {
        "BertNormalizer": normalizers.Bert,
        "Bert": normalizers.Bert,
        "ByteLevel": normalizers.ByteLevel,
        "Lowercase": normalizers.Lowercase,
        **dict.fromkeys(["NFC", "NFD", "NFKC", "NFKD"], normalizers.Unicode),
        "Nmt": normalizers.Nmt,
        "Precompiled": normalizers.Precompiled,
        "Prepend": normalizers.Prepend,
        "Replace": normalizers.Replace,
        "Strip": normalizers.Strip,
        "StripAccents": normalizers.StripAccents,
    },
    {
        "clean_text": "BertNormalizer",
        "strip_left": "Strip",
        "precompiled_charsmap": "Precompiled",
        "pattern": "Replace",
        "prepend": "Prepend",
    },
)
SPLITTERS = Stage[splitters.Splitter](
    "pre_tokenizer",
    "pretokenizers",
    {
        "BertPreTokenizer": splitters.Bert,
        "ByteLevel": splitters.ByteLevel,
        "CharDelimiterSplit": splitters.CharDelimiterSplit,
        "Digits": splitters.Digits,
        "FixedLength": splitters.FixedLength,
        "Metaspace": splitters.Metaspace,
        "Punctuation": splitters.Punctuation,
        "Split": splitters.Split,
        "UnicodeScripts": splitters.UnicodeScripts,
        "Whitespace": splitters.Whitespace,
        "WhitespaceSplit": splitters.WhitespaceSplit,
    },
    {},
)
DECODERS = Stage[decoders.Decoder](
    "decoder",
    "decoders",
    {
        "BPEDecoder": decoders.BPE,
        "ByteFallback": decoders.ByteFallback,
        "ByteLevel": decoders.ByteLevel,
        "CTC": decoders.CTC,
        "Fuse": decoders.Fuse,
        "Metaspace": decoders.Metaspace,
        "Replace": decoders.Replace,
        "Strip": decoders.Strip,
        "WordPiece": decoders.WordPiece,
    },
    {
        "suffix": "BPEDecoder",
        "prefix": "WordPiece",
        "word_delimiter_token": "CTC",
        "pattern": "Replace",
        "start": "Strip",
    },
)

# A file may leave these to the spec's defaults. Any other missing field is damage.
_OPTIONAL = {
    ("Bert", "strip_accents"),
    ("ByteLevel", "use_regex"),
    ("FixedLength", "length"),
    ("Metaspace", "prepend_scheme"),
    ("Metaspace", "split"),
    ("Punctuation", "behavior"),
}


def read_stage(stage: Stage[Step], node: Node | None) -> tuple[Step, ...]:
    """The steps of a stage, in order."""
    with inside(stage.key):
        return tuple(read_step(stage, step) for step in flatten(node, stage.members))


def read_step(stage: Stage[Step], node: Node) -> Step:
    """One step, from a node that is not a Sequence."""
    name = type_of(node, stage.type_by_field)
    if name not in stage.types:
        raise unsupported(name)
    part = stage.types[name]
    with inside(name):
        fields = node | _respelled(name, node) | {"type": part.__name__}
        for key in part.__struct_fields__:
            present = key in fields or (part.__name__, key) in _OPTIONAL
            require(present, f"the field `{key}` is missing")
        return msgspec.convert(fields, part)


def _respelled(name: str, node: Node) -> dict[str, Any]:
    """The fields that the file and the spec spell differently."""
    match name:
        case "NFC" | "NFD" | "NFKC" | "NFKD":
            return {"form": name}
        case "Replace" | "Split":
            return {"pattern": _pattern(field(node, "pattern", Node))}
        case "Precompiled":
            return {"charsmap": _unbase64(field(node, "precompiled_charsmap", str))}
        case "Metaspace":
            require(
                node.get("add_prefix_space") is not False or node.get("prepend_scheme") == "never",
                'add_prefix_space is false, so prepend_scheme must be "never"',
            )
            return {"split": True} if node.get("split") is None else {}
    return {}


def _pattern(node: Node) -> Pattern:
    match list(node.items()):
        case [("String", str(source))]:
            return Pattern(source, "literal")
        case [("Regex", str(source) | {"pattern": str(source), "syntax": "oniguruma"})]:
            return Pattern(source, "oniguruma")
        case [("Regex", {"pattern": str(source), "syntax": "fancy_regex"})]:
            return Pattern(source, "tiktoken")
    raise FormatError("a pattern must be one `String`, or one `Regex` in a known syntax")


def _unbase64(text: str) -> bytes:
    try:
        return binascii.a2b_base64(text, strict_mode=True)
    except ValueError as error:
        raise FormatError(f"precompiled_charsmap is not base64: {error}") from None


def write_stage(stage: Stage[Step], steps: tuple[Step, ...] | None) -> Node | None:
    """The node for the steps of a stage, or None if there is no such stage."""
    if steps is None:
        return None
    return sequence([_write_step(stage, step) for step in steps], stage.members)


def _write_step(stage: Stage[Step], step: Step) -> Node:
    name = next(name for name, part in stage.types.items() if part is type(step))
    node = {"type": name} | msgspec.structs.asdict(step)
    match step:
        case normalizers.Unicode(form):
            return {"type": form}
        case normalizers.Precompiled(charsmap):
            return {"type": name, "precompiled_charsmap": charsmap}  # msgspec writes base64
        case normalizers.Replace(pattern) | decoders.Replace(pattern) | splitters.Split(pattern):
            return node | {"pattern": _write_pattern(pattern)}
        case splitters.ByteLevel() | decoders.ByteLevel():
            # The reference wants all the fields wherever ByteLevel stands, used or not.
            unused = {"add_prefix_space": True, "trim_offsets": True, "use_regex": True}
            return {"type": name} | unused | node
    return node


def _write_pattern(pattern: Pattern) -> Node:
    match pattern.dialect:
        case "literal":
            return {"String": pattern.source}
        case "oniguruma":
            return {"Regex": pattern.source}
        case "tiktoken":
            return {"Regex": to_oniguruma(pattern.source)}
        case _:
            assert_never(pattern.dialect)
