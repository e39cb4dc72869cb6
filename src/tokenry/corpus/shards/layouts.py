"""The bytes of a shard's two files, as NumPy arrays or as Megatron's indexed dataset."""

import struct
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tokenry.corpus.shards.manifest import Format, Shard, ShardOptions
from tokenry.corpus.shards.mapping import MappedFile
from tokenry.errors import FormatError

Array = NDArray[Any]

SUFFIXES: dict[Format, tuple[str, str]] = {
    "npy": (".npy", ".bounds.npy"),
    "megatron": (".bin", ".idx"),
}
_NPY_HEADER = 128  # NumPy pads a header so that the array's length does not change its size
_MEGATRON_HEADER = struct.Struct("<9sQBQQ")  # magic, version, type, sequences, documents + 1
_MEGATRON_TYPES = {"int32": 4, "uint16": 8}


def id_type(options: ShardOptions) -> np.dtype[Any]:
    return np.dtype(options.dtype).newbyteorder("<")


def write_header(file: BinaryIO, options: ShardOptions, tokens: int) -> None:
    """At the start of the ids' file. It can be written again when the count is known."""
    if options.format == "npy":
        file.seek(0)
        header = {"descr": id_type(options).str, "fortran_order": False, "shape": (tokens,)}
        np.lib.format.write_array_header_1_0(file, header)
        assert file.tell() == _NPY_HEADER


def write_index(file: BinaryIO, options: ShardOptions, bounds: Array) -> None:
    """Document `i` is `ids[bounds[i]:bounds[i + 1]]`. For Megatron it is one sequence."""
    if options.format == "npy":
        np.save(file, bounds.astype("<i8", copy=False))
        return
    lengths = np.diff(bounds)
    if lengths.max() >= 1 << 31:
        raise FormatError("Megatron's index cannot hold a document of 2**31 tokens; divide it")
    code = _MEGATRON_TYPES[options.dtype]
    file.write(_MEGATRON_HEADER.pack(b"MMIDIDX\0\0", 1, code, len(lengths), len(bounds)))
    file.write(lengths.astype("<i4").data)
    file.write((bounds[:-1] * id_type(options).itemsize).astype("<i8", copy=False).data)
    file.write(np.arange(len(bounds), dtype="<i8").data)


def sizes(options: ShardOptions, shard: Shard) -> tuple[int, int]:
    """What its two files must measure, by its counts."""
    ids = shard.tokens * id_type(options).itemsize
    if options.format == "npy":
        return _NPY_HEADER + ids, _NPY_HEADER + 8 * (shard.documents + 1)
    return ids, _MEGATRON_HEADER.size + 20 * shard.documents + 8


def map_ids(path: str, options: ShardOptions, tokens: int) -> Array:
    return _mapped(path, id_type(options), _NPY_HEADER if options.format == "npy" else 0, tokens)


def map_starts(path: str, options: ShardOptions, documents: int) -> tuple[Array, int]:
    """Where each document starts, and how many of these units make a token."""
    if options.format == "npy":
        return _mapped(path, np.dtype("<i8"), _NPY_HEADER, documents), 1
    offset = _MEGATRON_HEADER.size + 4 * documents
    return _mapped(path, np.dtype("<i8"), offset, documents), id_type(options).itemsize


def _mapped(path: str, dtype: np.dtype[Any], offset: int, count: int) -> Array:
    if not count:
        return np.empty(0, dtype)
    buffer: Any = MappedFile(path)  # type: ignore[call-arg]  # mypy does not know `__cinit__`
    return np.frombuffer(buffer, dtype, count, offset)
