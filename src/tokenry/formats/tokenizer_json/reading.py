"""The bytes of a tokenizer.json to a spec."""

import codecs

import msgspec

from tokenry.errors import FormatError
from tokenry.formats.tokenizer_json.added import AddedFields, read_added
from tokenry.formats.tokenizer_json.models import ModelFields, read_model
from tokenry.formats.tokenizer_json.nodes import Node
from tokenry.formats.tokenizer_json.processors import read_template
from tokenry.formats.tokenizer_json.scores import parse_score
from tokenry.formats.tokenizer_json.steps import DECODERS, NORMALIZERS, SPLITTERS, read_stage
from tokenry.spec import Config, Spec


class _Padding(msgspec.Struct):
    pad_token: str | None = None


class _File(msgspec.Struct):
    model: ModelFields
    version: str = "1.0"
    added_tokens: list[AddedFields] = []
    normalizer: Node | None = None
    pre_tokenizer: Node | None = None
    post_processor: Node | None = None
    decoder: Node | None = None
    padding: _Padding | None = None


def read(data: bytes) -> Spec:
    """Read a tokenizer.json. Its stored truncation, padding and BPE dropout are not applied."""
    try:
        return _spec(msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=_File))
    except msgspec.ValidationError as error:
        raise FormatError(f"not a valid tokenizer.json: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise FormatError(f"damaged or incomplete JSON ({error}); get a fresh copy") from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply to be a tokenizer") from None


def _spec(file: _File) -> Spec:
    if file.version != "1.0":
        raise FormatError(f"version {file.version!r:.80} of tokenizer.json is not supported")
    model = read_model(file.model, parse_score)
    added = read_added(file.added_tokens, model.tokens)
    pad = file.padding and file.padding.pad_token
    known = pad and (pad in model.tokens or any(pad == token.content for token in added))
    return Spec(
        model,
        added,
        read_stage(NORMALIZERS, file.normalizer),
        read_stage(SPLITTERS, file.pre_tokenizer),
        read_template(file.post_processor),
        None if file.decoder is None else read_stage(DECODERS, file.decoder),
        Config(roles={"pad_token": pad} if pad and known else {}),
    )
