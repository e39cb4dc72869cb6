"""Reads a tokenizer.json, and hands each of its parts to the module that knows that part."""

import codecs
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from tokenry.errors import FormatError
from tokenry.formats.finding.files import bad_json
from tokenry.formats.interface import TokenizerFile
from tokenry.formats.settings.added_tokens import with_stated_tokens
from tokenry.formats.settings.config import configure
from tokenry.formats.settings.model_types import PLAIN
from tokenry.formats.settings.steps import with_stated_steps
from tokenry.formats.settings.templates import with_language, with_stated_roles
from tokenry.formats.tokenizer_json import version2
from tokenry.formats.tokenizer_json.added import AddedFields, read_added
from tokenry.formats.tokenizer_json.models import ModelFields, read_model
from tokenry.formats.tokenizer_json.nodes import Node
from tokenry.formats.tokenizer_json.processors import read_template
from tokenry.formats.tokenizer_json.steps import DECODERS, NORMALIZERS, SPLITTERS, read_stage
from tokenry.spec import AddedToken, Config, Edition, Spec
from tokenry.spec.config import Side
from tokenry.spec.models import Model


class _Sided(msgspec.Struct):
    """The truncation or padding that a file stores, of which we keep only the side."""

    direction: str = "Right"


class _Padding(_Sided):
    pad_token: str | None = None


class _File(msgspec.Struct):
    model: ModelFields
    version: str = "1.0"
    added_tokens: list[AddedFields] = []
    normalizer: Node | None = None
    pre_tokenizer: Node | None = None
    post_processor: Node | None = None
    decoder: Node | None = None
    truncation: _Sided | None = None
    padding: _Padding | None = None
    piece_normalizer: Node | None = None  # this field and the next are new in version 2.0
    role_to_token: dict[str, str] | None = None


def load(file: TokenizerFile) -> Spec:
    """The spec of a tokenizer.json, with its settings applied."""
    settings = file.settings
    if settings.class_name == "llama" and b'"ByteLevel"' in file.data:
        settings = replace(settings, class_name=PLAIN)  # as transformers does, for Llama 3's kin
    spec = read(file.data, settings.family.padding_side)
    settings = replace(settings, padding_side=settings.padding_side or spec.config.padding_side)
    spec = configure(with_stated_tokens(with_stated_steps(spec, settings), settings), settings)
    return with_language(with_stated_roles(spec, settings), settings)


def read(data: bytes, padding_side: Side = "right") -> Spec:
    """Read a tokenizer.json, with `padding_side` unless it stores one.

    Stored truncation and padding give only their sides and the pad token. BPE dropout is ignored.
    """
    try:
        file = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=_File)
        return _spec(file, padding_side)
    except msgspec.ValidationError as error:
        raise FormatError(f"not a valid tokenizer.json: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise FormatError(bad_json(error)) from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply to be a tokenizer") from None


def _spec(file: _File, padding_side: Side) -> Spec:
    edition: Edition
    match file.version:
        case "1.0":
            edition, model = "1.0", read_model(file.model)
            splitters = read_stage(SPLITTERS, file.pre_tokenizer)
            template = read_template(file.post_processor)
        case "2.0":
            edition, model = "2.0", version2.read_model(file.model)
            splitters = version2.read_splitters(
                file.piece_normalizer, file.pre_tokenizer, bool(file.model.byte_level)
            )
            template = version2.read_template(file.post_processor)
        case other:
            raise FormatError(f"version {other!r:.80} is not supported, only 1.0 and 2.0")
    added = read_added(file.added_tokens, model.tokens)
    normalizers = read_stage(NORMALIZERS, file.normalizer)
    decoders = None if file.decoder is None else read_stage(DECODERS, file.decoder)
    if edition == "2.0":
        version2.check_start(normalizers, splitters)
    config = Config(
        roles=_pad_role(file.padding, model, added) | (file.role_to_token or {}),
        padding_side=_side(file.padding) if file.padding else padding_side,
        truncation_side=_side(file.truncation) if file.truncation else "right",
    )
    return Spec(model, added, normalizers, splitters, template, decoders, config, edition)


def _side(stored: _Sided) -> Side:
    return "left" if stored.direction.lower() == "left" else "right"


def _pad_role(
    padding: _Padding | None, model: Model, added: Iterable[AddedToken]
) -> dict[str, str]:
    """The pad token that stored padding names, unless that is a "[PAD]" that does not exist."""
    pad = padding.pad_token if padding else None
    if pad and (any(pad == token.content for token in added) or pad in model.tokens):
        return {"pad_token": pad}
    return {}
