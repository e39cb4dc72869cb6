"""Reads and writes post-processors.

A file may chain several, and a spec has one template. So reading runs the chain on a placeholder
for each text, and the template is what comes out.
"""

from typing import Annotated, Literal

import msgspec

from tokenry.formats.finding.files import inside
from tokenry.formats.tokenizer_json.nodes import (
    Node,
    field,
    flatten,
    sequence,
    type_of,
    unsupported,
)
from tokenry.spec import Spec
from tokenry.spec.base import MAX_STEPS, require
from tokenry.spec.template import Fixed, Layout, Template, Text, Trim

# As in `tokenizers`, a processor turns a list of encodings into another. At first each is one text.
Encodings = list[Layout]

_TYPE_BY_FIELD = {"sep": "BertProcessing", "single": "TemplateProcessing"}


class _Reference(msgspec.Struct):
    id: str
    type_id: int


class _Special(msgspec.Struct):
    ids: Annotated[list[int], msgspec.Meta(max_length=MAX_STEPS)]


_Piece = Annotated[
    dict[Literal["Sequence", "SpecialToken"], _Reference], msgspec.Meta(min_length=1, max_length=1)
]
_Pieces = Annotated[list[_Piece], msgspec.Meta(max_length=MAX_STEPS)]


class _TemplateProcessing(msgspec.Struct):
    single: _Pieces
    pair: _Pieces
    special_tokens: dict[str, _Special]


def read_template(node: Node | None) -> Template:
    """The template that does what a file's `post_processor` does."""
    with inside("post_processor"):
        steps = [(_type_of(step), step) for step in flatten(node, "processors")]
        trims = tuple(
            Trim(field(step, "add_prefix_space", bool))
            for name, step in steps
            if name in ("ByteLevel", "RobertaProcessing") and field(step, "trim_offsets", bool)
        )
        return Template(
            _layout(steps, [(Text(0),)]), _layout(steps, [(Text(0),), (Text(1, 1),)]), trims
        )


def _type_of(node: Node) -> str:
    name = type_of(node, _TYPE_BY_FIELD)
    if name in ("BertProcessing", "RobertaProcessing"):
        # The reference tells these two apart by their fields, whatever the type says.
        roberta = "trim_offsets" in node and "add_prefix_space" in node
        return "RobertaProcessing" if roberta else "BertProcessing"
    if name not in ("ByteLevel", "TemplateProcessing"):
        raise unsupported(name)
    return name


def _layout(steps: list[tuple[str, Node]], texts: Encodings) -> Layout:
    """Run the processors on some texts, both with and without their special tokens."""
    full, bare = texts, texts
    for name, node in steps:
        with inside(name):
            full, bare = _run(name, node, full, True), _run(name, node, bare, False)
            size = sum(map(len, full))
            require(size <= MAX_STEPS, f"{size} places are past the limit of {MAX_STEPS}")
    layout = sum(full, ())
    require(
        tuple(slot for slot in layout if isinstance(slot, Text)) == sum(bare, ()),
        "processors that arrange the texts differently without special tokens are not supported",
    )
    return layout


def _run(name: str, node: Node, encodings: Encodings, specials: bool) -> Encodings:
    """What one processor makes of the encodings. `specials` says whether it adds its tokens."""
    if name == "ByteLevel":
        return encodings
    if name == "TemplateProcessing":
        return _fill(msgspec.convert(node, _TemplateProcessing), encodings, specials)
    cls, sep = (field(node, key, tuple[str, int])[1] for key in ("cls", "sep"))
    roberta = name == "RobertaProcessing"
    if roberta:
        encodings = [_retyped(encoding, 0) for encoding in encodings]
    if not specials:
        return encodings
    return [(Fixed(cls), *first, Fixed(sep)) for first in encodings[:1]] + [
        (Fixed(sep), *later, Fixed(sep)) if roberta else (*later, Fixed(sep, type_id=1))
        for later in encodings[1:]
    ]


def _fill(template: _TemplateProcessing, encodings: Encodings, specials: bool) -> Encodings:
    require(len(encodings) in (1, 2), "it cannot follow a template that has more than two parts")
    texts = dict(zip("AB", encodings, strict=False))
    filled: Encodings = []
    for piece in template.single if len(texts) == 1 else template.pair:
        [(kind, named)] = piece.items()
        known = texts if kind == "Sequence" else template.special_tokens
        require(named.id in known, f"it names the {kind} {named.id!r:.80}, which it is not given")
        if kind == "Sequence":
            filled.append(_retyped(texts[named.id], named.type_id))
        elif specials:
            ids = template.special_tokens[named.id].ids
            filled.append(tuple(Fixed(id, named.type_id) for id in ids))
    return filled


def _retyped(encoding: Layout, type_id: int) -> Layout:
    return tuple(
        Text(slot.sequence, type_id) if isinstance(slot, Text) else Fixed(slot.id, type_id)
        for slot in encoding
    )


def write_template(spec: Spec) -> Node | None:
    """The `post_processor` for a spec's template, or None if it does nothing."""
    template = spec.template
    steps: list[Node] = [
        {"type": "ByteLevel", "add_prefix_space": trim.add_prefix_space, "trim_offsets": True}
        for trim in template.trims
    ]
    if template != Template(trims=template.trims):
        steps.append(_write_layouts(template, spec.tokens()))
    return sequence(steps, "processors") if steps else None


def _write_layouts(template: Template, tokens: list[str | None]) -> Node:
    ids = sorted({slot.id for slot in template.single + template.pair if isinstance(slot, Fixed)})
    distinct = len({tokens[id] for id in ids}) == len(ids)  # a Unigram token may have two ids
    names = {id: tokens[id] if distinct else str(id) for id in ids}

    def piece(slot: Text | Fixed) -> Node:
        if isinstance(slot, Text):
            return {"Sequence": {"id": "AB"[slot.sequence], "type_id": slot.type_id}}
        return {"SpecialToken": {"id": names[slot.id], "type_id": slot.type_id}}

    return {
        "type": "TemplateProcessing",
        "single": [piece(slot) for slot in template.single],
        "pair": [piece(slot) for slot in template.pair],
        "special_tokens": {
            name: {"id": name, "ids": [id], "tokens": [tokens[id]]} for id, name in names.items()
        },
    }
