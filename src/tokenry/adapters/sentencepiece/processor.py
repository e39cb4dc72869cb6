"""sentencepiece's `SentencePieceProcessor`, with the shapes that its methods take and give."""

import os
from collections.abc import Callable
from operator import attrgetter, index
from typing import Any, Self

from tokenry.adapters.errors import IdRangeError, ModelError, UnsupportedError
from tokenry.adapters.sentencepiece.model import NO_MODEL, LoadedModel
from tokenry.adapters.sentencepiece.options import ProcessorOptions
from tokenry.adapters.sentencepiece.pieces import as_text
from tokenry.errors import (
    ArgumentError,
    ArgumentTypeError,
    DecodeError,
    FileError,
    FormatError,
    Option,
)
from tokenry.formats.finding.files import as_path, naming, read_content
from tokenry.tokenizer import Tokenizer

Method = Callable[..., Any]


def _by_id(path: str, what: str) -> Method:
    """A method that looks an id, or a row of them, up in the model's list at `path`."""
    values_of = attrgetter(f"_model.{path}")

    def look_up(self: Any, id: Any) -> Any:
        if type(id) is not int:
            return [look_up(self, one) for one in id] if _is_row(id) else look_up(self, index(id))
        values = values_of(self)
        if not 0 <= id < len(values):
            raise IdRangeError(f"the id {id} is out of range; ids are from 0 to {len(values) - 1}")
        return values[id]

    look_up.__doc__ = f"{what} Given a list of ids, it answers for each."
    return look_up


def _role_id(role: str) -> Method:
    """A method that gives the id of the piece that has a role."""

    def role_id(self: Any) -> Any:
        return self._model.engine.roles.get(role, -1) if self._model else -1

    role_id.__doc__ = f"The id of the model's {role}, or -1 if it has none."
    return role_id


def _returning(kind: object, method: Method) -> Method:
    """A method that calls another with a fixed `return_type`."""

    def returning(self: Any, *values: Any, **named: Any) -> Any:
        return method(self, *values, **named, return_type=kind)

    shown = getattr(kind, "__name__", repr(kind))
    returning.__doc__ = f"The same as `{method.__name__.lstrip('_')}` with `return_type={shown}`."
    return returning


class SentencePieceProcessor:
    """Encodes and decodes with a `.model`, as sentencepiece's class of this name does.

    Each method also has its name in CamelCase. The options given here, such as `add_bos`, are the
    defaults of every call.
    """

    def __init__(
        self,
        model_file: str | os.PathLike[str] | None = None,
        model_proto: Any = None,
        out_type: object = None,
        *values: Any,
        **options: Any,
    ) -> None:
        self._options = ProcessorOptions().overridden(values, options | {"out_type": out_type})
        self._model = NO_MODEL
        if model_file or model_proto:
            self.load(model_file, model_proto)

    @classmethod
    def from_file(cls, model_file: str | os.PathLike[str], **options: Any) -> Self:
        """A processor for the `.model` at a path."""
        return cls(model_file=model_file, **options)

    @classmethod
    def from_proto(cls, model_proto: Any, **options: Any) -> Self:
        """A processor for the bytes of a `.model`, or for its protobuf message."""
        return cls(model_proto=model_proto, **options)

    def load(
        self, model_file: str | os.PathLike[str] | None = None, model_proto: Any = None
    ) -> bool:
        """Load a model from a file, or else from its bytes or protobuf message."""
        if bool(model_file) == bool(model_proto):
            raise ArgumentError("pass either ", Option("model_file"), " or ", Option("model_proto"))
        if hasattr(model_proto, "SerializeToString"):
            model_proto = model_proto.SerializeToString()
        try:
            with naming(os.fspath(model_file or "model_proto")):
                data = read_content(as_path(model_file)) if model_file else model_proto
                self._model = LoadedModel(data, keep=bool(model_file))
        except (FileError, FormatError) as error:
            raise ModelError(*error.parts) from None
        return True

    def load_from_file(self, filename: str | os.PathLike[str]) -> bool:
        """Load the `.model` at a path."""
        return self.load(model_file=filename)

    def load_from_serialized_proto(self, serialized: Any) -> bool:
        """Load a model from the bytes of a `.model`."""
        return self.load(model_proto=serialized)

    def serialized_model_proto(self) -> bytes:
        """The bytes of the loaded `.model`, which are empty if there is none."""
        return self._model.data if self._model else b""

    @property
    def tokenizer(self) -> Tokenizer:
        """A `Tokenizer` for the same model, which shares its compiled form."""
        return self._model.tokenizer

    def encode(self, input: Any, *values: Any, **named: Any) -> Any:
        """The ids or pieces of a text, or of each text in a list."""
        options = self._options.overridden(values, named) if values or named else self._options
        if options.enable_sampling:
            return self._sample(input, options)
        if options.return_type == "offset_mapping":
            return self._offset_mapping(input, options)
        if not isinstance(input, list):
            ids = self._model.engine.encoder.encode(input, False, False, "error")
            return self._shape(input, ids, options)
        threads = options.num_threads if options.num_threads > 0 else None
        rows = self.tokenizer.encode_batch(input, threads=threads).tolist()
        return [self._shape(text, ids, options) for text, ids in zip(input, rows, strict=True)]

    def _offset_mapping(self, input: Any, options: ProcessorOptions) -> Any:
        if isinstance(input, list):
            return [self._offset_mapping(text, options) for text in input]
        if options.add_bos or options.add_eos or options.reverse or options.emit_unk_piece:
            raise UnsupportedError(
                "offsets allow no ",
                Option("add_bos"),
                ", ",
                Option("add_eos"),
                ", ",
                Option("reverse"),
                " or ",
                Option("emit_unk_piece"),
            )
        if options.return_bytes or isinstance(input, bytes):
            raise UnsupportedError("offsets in bytes are not supported; pass a str")
        return self._model.pieces.offset_mapping(input)

    def _sample(self, input: Any, options: ProcessorOptions) -> Any:
        if options.nbest_size in (0, 1):
            raise ArgumentError(
                "sampling needs an ", Option("nbest_size"), " of -1, for all spellings, or above 1"
            )
        if options.return_type == "offset_mapping":
            raise UnsupportedError("the offsets of a sample are not supported")
        if isinstance(input, list):
            return [self._sample(text, options) for text in input]
        ids = self._model.sample(input, options.nbest_size, options.alpha)
        return self._shape(input, ids, options)

    def _nbest_encode(self, input: Any, nbest_size: int | None = None, **named: Any) -> Any:
        return self.nbest_encode(input, nbest_size=nbest_size, **named)

    def nbest_encode(
        self,
        input: Any,
        add_bos: bool | None = None,
        add_eos: bool | None = None,
        reverse: bool | None = None,
        emit_unk_piece: bool | None = None,
        nbest_size: int | None = None,
        return_type: object = None,
        out_type: object = None,
    ) -> Any:
        """The best spellings of a text, or of each text in a list."""
        named = {"nbest_size": nbest_size, "return_type": return_type, "out_type": out_type}
        options = self._options.overridden((add_bos, add_eos, reverse, emit_unk_piece), named)
        if options.return_type == "offset_mapping":
            raise ArgumentError("n-best spellings have no offsets; ask for ids or pieces")

        def spell(text: Any) -> list[Any]:
            rows = self._model.nbest(text, options.nbest_size)
            return [self._shape(text, ids, options) for ids in rows]

        return list(map(spell, input)) if isinstance(input, list) else spell(input)

    def sample_encode(
        self, input: Any, nbest_size: int | None = None, alpha: float | None = None, **named: Any
    ) -> Any:
        """A random spelling of a text, or of each text in a list."""
        return self.encode(input, nbest_size=nbest_size, alpha=alpha, enable_sampling=True, **named)

    def _shape(self, text: Any, ids: list[int], options: ProcessorOptions) -> Any:
        """A text's ids as the `return_type` that the options ask for."""
        kind = options.return_type
        if kind is int:
            return self._framed(ids, options, int)
        if kind is str or kind is bytes:
            pieces = self._model.pieces
            row = pieces.spell(text, ids, options.emit_unk_piece)
            row = self._framed(row, options, pieces.tokens.__getitem__)
            return row if kind is str else list(map(str.encode, row))
        if kind != "numpy":
            raise _unknown_type(kind, 'int, str, bytes, "numpy" or "offset_mapping"')
        import numpy as np

        return np.array(self._framed(ids, options, int), np.int32)

    def _framed(
        self, row: list[Any], options: ProcessorOptions, spell: Callable[[int], Any]
    ) -> list[Any]:
        """The row after `reverse`, `add_bos` and `add_eos`. `spell` turns an id into an item."""
        if options.reverse:
            row.reverse()
        if options.add_bos:
            row.insert(0, spell(_required(self.bos_id(), "add_bos")))
        if options.add_eos:
            row.append(spell(_required(self.eos_id(), "add_eos")))
        return row

    def decode(
        self, input: Any, return_type: object = None, out_type: object = None, **named: Any
    ) -> Any:
        """The text of an id or a piece, of a row of them, or of each row in a batch."""
        kind: object = str
        if return_type or out_type or named:
            named |= {"return_type": return_type, "out_type": out_type}
            if (
                kind := ProcessorOptions(return_type=str).overridden((), named).return_type
            ) not in (str, bytes):
                raise _unknown_type(kind, "str or bytes")
        if not _is_row(input):
            input = [] if input is None or input in ("", b"") else [input]
        is_batch = len(input) > 0 and _is_row(input[0])
        rows = input if is_batch else [input]
        first = next(filter(len, rows), [None])[0]
        texts: list[Any]
        try:
            if isinstance(first, (str, bytes)):
                texts = [self._model.pieces.decode(row) for row in rows]
            else:
                texts = self._model.engine.decoder.decode_batch(rows, True)
        except DecodeError as error:
            raise IdRangeError(str(error)) from None
        if kind is bytes or isinstance(first, bytes):
            texts = [text.encode() for text in texts]
        return texts if is_batch else texts[0]

    def normalize(self, input: Any, with_offsets: bool | None = None) -> Any:
        """A text after the model's normalizer, or each text in a list."""
        if with_offsets:
            raise UnsupportedError(
                Option("with_offsets"), ' is not supported; encode to "offset_mapping"'
            )
        if isinstance(input, list):
            return list(map(self.normalize, input))
        normalized = self._model.pieces.normalize(input)
        return normalized.encode() if isinstance(input, bytes) else normalized

    def get_piece_size(self) -> int:
        """The number of pieces in the vocabulary."""
        return len(self._model.pieces.tokens) if self._model else 0

    def piece_to_id(self, piece: Any) -> Any:
        """The id of a piece, or of each in a list. A missing piece has the unknown id."""
        if type(piece) is not str:
            if _is_row(piece):
                return list(map(self.piece_to_id, piece))
            if not isinstance(piece := as_text(piece), str):
                raise ArgumentTypeError(f"a piece must be str or bytes, not {type(piece).__name__}")
        model = self._model
        return model.engine.ids.get(piece, model.pieces.unk_id)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_model": self.serialized_model_proto()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(
            state, _model=LoadedModel(state["_model"]) if state["_model"] else NO_MODEL
        )

    unk_id, bos_id = _role_id("unk_token"), _role_id("bos_token")
    eos_id, pad_id = _role_id("eos_token"), _role_id("pad_token")
    id_to_piece = _by_id("pieces.tokens", "The piece that has an id.")
    get_score = _by_id("facts.scores", "The score of an id's piece.")
    is_unknown = _by_id("facts.unknown", "Whether an id is that of the unknown piece.")
    is_control = _by_id("facts.control", "Whether an id is that of a control piece.")
    is_unused = _by_id("facts.unused", "Whether an id is that of an unused piece.")
    is_byte = _by_id("facts.byte", "Whether an id is that of a byte, for byte fallback.")
    encode_as_offset_mapping = _returning("offset_mapping", encode)
    decode_ids_as_proto = decode_pieces_as_proto = _returning("proto", decode)
    tokenize = parallel_encode = encode
    detokenize = decode_ids = decode_pieces = decode
    piece_size = vocab_size = __len__ = get_piece_size
    __getitem__ = piece_to_id


def _is_row(item: object) -> bool:
    return hasattr(item, "__len__") and not isinstance(item, (str, bytes))


def _required(id: int, option: str) -> int:
    if id < 0:
        raise ArgumentError(
            "this model has no control piece for ", Option(option), "; leave that option out"
        )
    return id


def _unknown_type(kind: object, supported: str) -> Exception:
    error = UnsupportedError if kind in ("proto", "serialized_proto", "offset_mapping") else None
    return (error or ArgumentError)(f"the return type {kind!r} is not supported; use {supported}")


def _add_other_names(processor: type) -> None:
    """Add names such as `encode_as_ids` for each way to encode, and every name in CamelCase."""
    kinds = {"ids": int, "pieces": str, "numpy": "numpy", "proto": "proto"}
    for way in "encode", "sample_encode", "nbest_encode", "parallel_encode":
        for name, kind in kinds.items():
            # In these forms of nbest_encode, the size comes second.
            function = vars(processor)["_nbest_encode" if way == "nbest_encode" else way]
            setattr(processor, f"{way}_as_{name}", _returning(kind, function))
    for name, method in list(vars(processor).items()):
        if not name.startswith("_"):
            setattr(processor, name.title().replace("_", "").replace("Nbest", "NBest"), method)


_add_other_names(SentencePieceProcessor)
