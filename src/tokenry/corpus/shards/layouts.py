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
_MEGATRON_TYPES = {"int32": 4, "uint16": 8}  # its codes for the types
# After Megatron's header come three arrays: each sequence's length, each one's first byte, and
# each document's first sequence, with one more for the end.
_LENGTH, _POSITION = np.dtype("<i4"), np.dtype("<i8")


def id_type(options: ShardOptions) -> np.dtype[Any]:
    """Return the type in which ids are stored, which is little-endian on every machine."""
    return np.dtype(options.dtype).newbyteorder("<")


def write_header(file: BinaryIO, options: ShardOptions, tokens: int) -> None:
    """Write the header of the ids' file, if the format has one.

    Its size is fixed, so it can be written again once the number of tokens is known.
    """
    if options.format == "npy":
        file.seek(0)
        header = {"descr": id_type(options).str, "fortran_order": False, "shape": (tokens,)}
        np.lib.format.write_array_header_1_0(file, header)
        assert file.tell() == _NPY_HEADER


def write_index(file: BinaryIO, options: ShardOptions, bounds: Array) -> None:
    """Write the file that says where documents end: number `i` is `ids[bounds[i]:bounds[i + 1]]`.

    For Megatron, each document is one sequence.
    """
    if options.format == "npy":
        np.save(file, bounds.astype(_POSITION, copy=False))
        return
    lengths = np.diff(bounds)
    if lengths.max() > np.iinfo(_LENGTH).max:
        raise FormatError("Megatron's index cannot hold a document of 2**31 tokens; divide it")
    code = _MEGATRON_TYPES[options.dtype]
    file.write(_MEGATRON_HEADER.pack(b"MMIDIDX\0\0", 1, code, len(lengths), len(bounds)))
    file.write(lengths.astype(_LENGTH).data)
    file.write((bounds[:-1] * id_type(options).itemsize).astype(_POSITION, copy=False).data)
    file.write(np.arange(len(bounds), dtype=_POSITION).data)


def sizes(options: ShardOptions, shard: Shard) -> tuple[int, int]:
    """Return the bytes that a shard's file of ids and its index must have, given its counts."""
    ids = shard.tokens * id_type(options).itemsize
    bounds = _POSITION.itemsize * (shard.documents + 1)
    if options.format == "npy":
        return _NPY_HEADER + ids, _NPY_HEADER + bounds
    sequences = (_LENGTH.itemsize + _POSITION.itemsize) * shard.documents
    return ids, _MEGATRON_HEADER.size + sequences + bounds


def map_ids(path: str, options: ShardOptions, tokens: int) -> Array:
    """Map the ids of a shard into memory."""
    return _mapped(path, id_type(options), _NPY_HEADER if options.format == "npy" else 0, tokens)


def map_starts(path: str, options: ShardOptions, documents: int) -> tuple[Array, int]:
    """Map the place where each document starts, and say how many of its units make one id.

    NumPy's layout counts in ids, and Megatron's in bytes.
    """
    if options.format == "npy":
        return _mapped(path, _POSITION, _NPY_HEADER, documents), 1
    offset = _MEGATRON_HEADER.size + _LENGTH.itemsize * documents
    return _mapped(path, _POSITION, offset, documents), id_type(options).itemsize


def _mapped(path: str, dtype: np.dtype[Any], offset: int, count: int) -> Array:
    if not count:
        return np.empty(0, dtype)
    buffer: Any = MappedFile(path)  # type: ignore[call-arg]  # mypy does not know `__cinit__`
    return np.frombuffer(buffer, dtype, count, offset)
