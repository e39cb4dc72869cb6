"""sentencepiece's `SentencePieceProcessor`: its options, and the shapes that it takes and gives."""

import os
from collections.abc import Callable, Sized
from functools import partialmethod
from operator import index
from typing import Any, NamedTuple, Self

from tokenry.adapters.errors import IdRangeError, ModelError, UnsupportedError
from tokenry.adapters.sentencepiece.model import Model, as_text
from tokenry.errors import ArgumentError, ArgumentTypeError, DecodeError, FileError, FormatError
from tokenry.formats.reading import as_path, naming, read_content
from tokenry.formats.sentencepiece_proto import Kind
from tokenry.tokenizer import Tokenizer


class Options(NamedTuple):
    """What a processor stores and a call may override, in the order of sentencepiece's calls."""

    add_bos: bool = False
    add_eos: bool = False
    reverse: bool = False
    emit_unk_piece: bool = False
    enable_sampling: bool = False
    nbest_size: int = -1
    alpha: float = 0.1
    num_threads: int = -1
    thread_pool: object = None
    return_type: object = int
    out_type: object = None
    return_bytes: bool | None = None
    chunk_len: int | None = None

    def but(self, values: tuple[Any, ...], named: dict[str, Any]) -> Self:
        if unknown := named.keys() - self._fields:
            raise ArgumentTypeError(f"there is no option {min(unknown)!r}; check its spelling")
        given = dict(zip(self._fields, values, strict=False), **named)
        given = {name: value for name, value in given.items() if value is not None}
        if "out_type" in given:
            if "return_type" in given:
                raise ArgumentError("out_type is another name for return_type; pass only one")
            given["return_type"] = given.pop("out_type")
        return self._replace(**given)


class SentencePieceProcessor:
    """Each method also has its name in CamelCase. `tokenizer` is the Tokenizer behind them."""

    def __init__(
        self,
        model_file: str | os.PathLike[str] | None = None,
        model_proto: Any = None,
        out_type: object = None,
        *values: Any,
        **options: Any,
    ) -> None:
        self._options = Options().but(values, options | {"out_type": out_type})
        self._loaded: Model | None = None
        if model_file or model_proto:
            self.load(model_file, model_proto)

    @classmethod
    def from_file(cls, model_file: str | os.PathLike[str], **options: Any) -> Self:
        return cls(model_file=model_file, **options)

    @classmethod
    def from_proto(cls, model_proto: Any, **options: Any) -> Self:
        return cls(model_proto=model_proto, **options)

    def load(
        self, model_file: str | os.PathLike[str] | None = None, model_proto: Any = None
    ) -> bool:
        if bool(model_file) == bool(model_proto):
            raise ArgumentError("pass either model_file or model_proto")
        if hasattr(model_proto, "SerializeToString"):
            model_proto = model_proto.SerializeToString()
        try:
            with naming(os.fspath(model_file or "model_proto")):
                self._loaded = Model(
                    read_content(as_path(model_file)) if model_file else model_proto
                )
        except (FileError, FormatError) as error:
            raise ModelError(str(error)) from None
        return True

    def load_from_file(self, filename: str | os.PathLike[str]) -> bool:
        return self.load(model_file=filename)

    def load_from_serialized_proto(self, serialized: Any) -> bool:
        return self.load(model_proto=serialized)

    def serialized_model_proto(self) -> bytes:
        return self._loaded.data if self._loaded else b""

    @property
    def _model(self) -> Model:
        if self._loaded is None:
            raise ModelError("no model is loaded; pass model_file, or call load")
        return self._loaded

    @property
    def tokenizer(self) -> Tokenizer:
        return self._model.tokenizer

    def encode(self, input: Any, *values: Any, **named: Any) -> Any:
        """The ids or pieces of a text, or of each text in a list."""
        options = self._options.but(values, named) if values or named else self._options
        if options.enable_sampling:
            return self._sample(input, options)
        if not isinstance(input, list):
            return self._shape(input, self._model.tokenizer.encode(input), options)
        threads = options.num_threads if options.num_threads > 0 else None
        rows = self.tokenizer.encode_batch(input, threads=threads).tolist()
        return [self._shape(text, ids, options) for text, ids in zip(input, rows, strict=True)]

    def _sample(self, input: Any, options: Options) -> Any:
        if options.nbest_size in (0, 1):
            raise ArgumentError("sampling needs an nbest_size of -1, for all spellings, or above 1")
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
        options = self._options.but((add_bos, add_eos, reverse, emit_unk_piece), named)
        if options.return_type == "offset_mapping":
            raise ArgumentError("n-best spellings have no offsets; ask for ids or pieces")

        def spell(text: Any) -> list[Any]:
            rows = self._model.nbest(text, options.nbest_size)
            return [self._shape(text, ids, options) for ids in rows]

        return list(map(spell, input)) if isinstance(input, list) else spell(input)

    def sample_encode(
        self, input: Any, nbest_size: int | None = None, alpha: float | None = None, **named: Any
    ) -> Any:
        return self.encode(input, nbest_size=nbest_size, alpha=alpha, enable_sampling=True, **named)

    def _shape(self, text: Any, ids: list[int], options: Options) -> Any:
        kind = options.return_type
        if kind is int:
            return self._framed(ids, options, int)
        if kind is str or kind is bytes:
            pieces = self._model.pieces(text, ids, options.emit_unk_piece)
            pieces = self._framed(pieces, options, self._model.tokens.__getitem__)
            return pieces if kind is str else [piece.encode() for piece in pieces]
        if kind == "numpy":
            import numpy as np

            return np.array(self._framed(ids, options, int), np.int32)
        if kind != "offset_mapping":
            raise _unknown_type(kind, 'int, str, bytes, "numpy" or "offset_mapping"')
        if options.add_bos or options.add_eos or options.reverse or options.emit_unk_piece:
            raise UnsupportedError("offsets allow no add_bos, add_eos, reverse or emit_unk_piece")
        if options.return_bytes or not isinstance(text, str):
            raise UnsupportedError("offsets in bytes are not supported; pass a str")
        return self._model.offset_mapping(text)

    def _framed(self, row: list[Any], options: Options, spell: Callable[[int], Any]) -> list[Any]:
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
            if (kind := Options(return_type=str).but((), named).return_type) not in (str, bytes):
                raise _unknown_type(kind, "str or bytes")
        if not _is_row(input):
            input = [] if input is None or input in ("", b"") else [input]
        is_batch = len(input) > 0 and _is_row(input[0])
        rows = input if is_batch else [input]
        first = next((row[0] for row in rows if len(row)), None)
        decode = self._model.decode_pieces if isinstance(first, (str, bytes)) else None
        try:
            texts: list[Any] = list(map(decode or self.tokenizer.decode, rows))
        except DecodeError as error:
            raise IdRangeError(str(error)) from None
        if kind is bytes or isinstance(first, bytes):
            texts = [text.encode() for text in texts]
        return texts if is_batch else texts[0]

    def normalize(self, input: Any, with_offsets: bool | None = None) -> Any:
        if with_offsets:
            raise UnsupportedError('with_offsets is not supported; encode to "offset_mapping"')
        if isinstance(input, list):
            return list(map(self.normalize, input))
        normalized = self._model.normalize(input)
        return normalized.encode() if isinstance(input, bytes) else normalized

    def get_piece_size(self) -> int:
        return len(self._loaded.tokens) if self._loaded else 0

    def piece_to_id(self, piece: Any) -> Any:
        if _is_row(piece):
            return list(map(self.piece_to_id, piece))
        id = self.tokenizer.token_to_id(as_text(piece))
        return self._model.unk_id if id is None else id

    def id_to_piece(self, id: Any) -> Any:
        return self._look_up(id, self._model.tokens.__getitem__)

    def get_score(self, id: Any) -> Any:
        return self._look_up(id, lambda id: self._model.entries[id].score)

    def _is(self, kind: Kind, id: Any) -> Any:
        return self._look_up(id, lambda id: self._model.entries[id].kind == kind)

    def _look_up(self, id: Any, find: Callable[[int], Any]) -> Any:
        if type(id) is not int and _is_row(id):
            return [self._look_up(one, find) for one in id]
        if not 0 <= index(id) < len(self):
            raise IdRangeError(f"the id {id} is out of range; ids are from 0 to {len(self) - 1}")
        return find(index(id))

    def _role_id(self, role: str) -> int:
        id: int | None = getattr(self.tokenizer, role) if self._loaded else None
        return -1 if id is None else id

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loaded": self.serialized_model_proto()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _loaded=Model(state["_loaded"]) if state["_loaded"] else None)

    unk_id = partialmethod(_role_id, "unk_id")
    bos_id = partialmethod(_role_id, "bos_id")
    eos_id = partialmethod(_role_id, "eos_id")
    pad_id = partialmethod(_role_id, "pad_id")
    is_unknown = partialmethod(_is, Kind.UNKNOWN)
    is_control = partialmethod(_is, Kind.CONTROL)
    is_unused = partialmethod(_is, Kind.UNUSED)
    is_byte = partialmethod(_is, Kind.BYTE)
    encode_as_offset_mapping = partialmethod(encode, return_type="offset_mapping")
    decode_ids_as_proto = decode_pieces_as_proto = partialmethod(decode, return_type="proto")
    tokenize = parallel_encode = encode
    detokenize = decode_ids = decode_pieces = decode
    piece_size = vocab_size = __len__ = get_piece_size
    __getitem__ = piece_to_id


def _is_row(item: object) -> bool:
    return type(item) is list or (isinstance(item, Sized) and not isinstance(item, (str, bytes)))


def _required(id: int, option: str) -> int:
    if id < 0:
        raise ArgumentError(f"this model has no control piece for {option}; leave that option out")
    return id


def _unknown_type(kind: object, supported: str) -> Exception:
    error = UnsupportedError if kind in ("proto", "serialized_proto", "offset_mapping") else None
    return (error or ArgumentError)(f"the return type {kind!r} is not supported; use {supported}")


def _add_other_names(processor: type) -> None:
    """Names such as `encode_as_ids` for each way to encode, and every name in CamelCase."""
    kinds = {"ids": int, "pieces": str, "numpy": "numpy", "proto": "proto"}
    for way in "encode", "sample_encode", "nbest_encode", "parallel_encode":
        for name, kind in kinds.items():
            # In these forms of nbest_encode, the size comes second.
            function = vars(processor)["_nbest_encode" if way == "nbest_encode" else way]
            method = partialmethod(function, return_type=kind)
            setattr(processor, f"{way}_as_{name}", method)
    for name, method in list(vars(processor).items()):
        if not name.startswith("_"):
            setattr(processor, name.title().replace("_", "").replace("Nbest", "NBest"), method)


_add_other_names(SentencePieceProcessor)
