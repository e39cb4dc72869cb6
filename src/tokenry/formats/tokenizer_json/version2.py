"""Reads the parts that version 2.0 spells differently, as the steps of version 1.0."""

from typing import Annotated, Literal, assert_never

import msgspec

from tokenry.formats.finding.files import inside
from tokenry.formats.tokenizer_json import models
from tokenry.formats.tokenizer_json.nodes import Node, field, flatten, unsupported
from tokenry.formats.tokenizer_json.steps import SPLITTERS, read_step
from tokenry.spec import Pattern, normalizers
from tokenry.spec.base import MAX_COUNT, MAX_STEPS, require
from tokenry.spec.models import Model
from tokenry.spec.splitters import (
    GPT2_PATTERN,
    ByteLevel,
    Metaspace,
    PrependScheme,
    Split,
    Splitter,
    WhitespaceSplit,
)
from tokenry.spec.template import Fixed, Layout, Template, Text

_DEFAULTS = {"behavior": "Isolated", "invert": False, "individual_digits": False}
_PREFIX_SPACE = Metaspace(" ", split=False)


class _Metaspace(msgspec.Struct):
    replacement: str
    prepend: PrependScheme
    whitespace_match: Literal["only_space", "any_unicode"]


class _Piece(msgspec.Struct):
    seq: Literal["A", "B"] | None = None
    ids: Annotated[list[int], msgspec.Meta(max_length=MAX_STEPS)] | None = None
    type_id: Annotated[int, msgspec.Meta(le=255)] = 0


def read_model(fields: models.ModelFields) -> Model:
    """The model, with the defaults of version 2.0 filled in."""
    require(fields.type, "model: the field `type` is missing")
    if fields.type == "BPE":
        require(fields.byte_level is not None, "model: the field `byte_level` is missing")
    else:
        fields.byte_level = False
    if fields.max_input_chars_per_word is None:
        fields.max_input_chars_per_word = MAX_COUNT
    return models.read_model(fields)


def read_splitters(
    piece_normalizer: Node | None, pre_tokenizer: Node | None, byte_level: bool
) -> tuple[Splitter, ...]:
    """The splitters. Version 2.0 takes Metaspace and ByteLevel apart, and this rejoins them."""
    with inside("pre_tokenizer"):
        steps = [_splitter(node) for node in flatten(pre_tokenizer, SPLITTERS.members)]
    if piece_normalizer is not None:
        with inside("piece_normalizer"):
            steps = _after_piece_normalizer(piece_normalizer, steps)
    if byte_level:
        use_regex = steps[-1:] == [Split(Pattern(GPT2_PATTERN.source, "tiktoken"))]
        steps = steps[:-1] if use_regex else steps
        add_prefix_space = steps == [_PREFIX_SPACE]
        steps = [*([] if add_prefix_space else steps), ByteLevel(add_prefix_space, use_regex)]
    return tuple(steps)


def _splitter(node: Node) -> Splitter:
    if node.get("type") in ("ByteLevel", "Metaspace"):
        raise unsupported(node["type"])
    return read_step(SPLITTERS, _DEFAULTS | node)


def _after_piece_normalizer(node: Node, steps: list[Splitter]) -> list[Splitter]:
    name = field(node, "type", str)
    if name == "PrefixSpace":
        return [_PREFIX_SPACE, *steps]
    if name != "Metaspace":
        raise unsupported(name)
    fields = msgspec.convert(node, _Metaspace)
    split = steps[:1] == [Split(Pattern(fields.replacement, "literal"), "MergedWithNext")]
    steps = [Metaspace(fields.replacement, fields.prepend, split), *steps[split:]]
    if fields.whitespace_match == "only_space":
        return steps
    require(
        split and fields.prepend == "always",
        'Metaspace with "any_unicode" is supported only where it always prepends its replacement'
        " and the pre-tokenizer first splits before each",
    )
    return [WhitespaceSplit(), *steps]


def check_start(steps: tuple[normalizers.Normalizer, ...], splitters: tuple[Splitter, ...]) -> None:
    """Refuse a Metaspace that marks only the first piece after a normalizer that may remove text.

    The two versions disagree on which piece is first once the start of the text is gone.
    """
    if any(isinstance(step, Metaspace) and step.prepend_scheme == "first" for step in splitters):
        for step in steps:
            require(
                _keeps_start(step),
                f'piece_normalizer: Metaspace with "first" after the normalizer'
                f" {type(step).__name__} is not supported",
            )


def _keeps_start(step: normalizers.Normalizer) -> bool:
    """Whether a normalizer is sure to leave something of a text's first character."""
    match step:
        case normalizers.Replace(pattern, content):
            return pattern.dialect == "literal" and len(pattern.source) == 1 and content != ""
        case normalizers.Strip(strip_left):
            return not strip_left
        case normalizers.Unicode() | normalizers.Lowercase() | normalizers.Prepend():
            return True
        case (
            normalizers.Bert()
            | normalizers.StripAccents()
            | normalizers.Nmt()
            | normalizers.ByteLevel()
            | normalizers.Precompiled()
            | normalizers.SentencePiece()
        ):
            return False
        case _:
            assert_never(step)


def read_template(node: Node | None) -> Template:
    """The template of a version 2.0 `post_processor`."""
    if node is None:
        return Template()
    with inside("post_processor"):
        if (name := field(node, "type", str)) != "TemplateProcessing":
            raise unsupported(name)
        single, pair = (_layout(field(node, key, list[_Piece])) for key in ("single", "pair"))
        return Template(single, pair)


def _layout(pieces: list[_Piece]) -> Layout:
    slots: list[Text | Fixed] = []
    for piece in pieces:
        require(piece.seq or piece.ids is not None, "a piece has neither `seq` nor `ids`")
        if piece.seq:
            slots.append(Text(0 if piece.seq == "A" else 1, piece.type_id))
        else:
            slots += [Fixed(id, piece.type_id) for id in piece.ids or ()]
    return tuple(slots)
