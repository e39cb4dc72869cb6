"""The bytes of a shard's ids and index, as NumPy arrays or as Megatron's dataset, and its mask."""

import shutil
import struct
import tempfile
from collections.abc import Iterator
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
_MASK = np.dtype(np.bool_)
MASK_SUFFIX = ".mask.npy"
_STEP = 1 << 18  # documents whose part of an index is in memory at once


def id_type(options: ShardOptions) -> np.dtype[Any]:
    """Return the type in which ids are stored, which is little-endian on every machine."""
    return np.dtype(options.dtype).newbyteorder("<")


def start(ids: BinaryIO, index: BinaryIO, options: ShardOptions) -> None:
    """Begin a shard's two files. The caller appends the ids to one, and their ends to the other.

    Until `finish`, the index is a NumPy array of bounds in both layouts: document `i` is
    `ids[bounds[i]:bounds[i + 1]]`.
    """
    if options.format == "npy":
        ids.seek(_NPY_HEADER)
    index.write(bytes(_NPY_HEADER + _POSITION.itemsize))  # the first bound is zero


def finish(
    ids: BinaryIO, index: BinaryIO, options: ShardOptions, tokens: int, documents: int
) -> None:
    """Complete the two files, now that their counts are known."""
    if options.format == "npy":
        _write_npy_header(ids, id_type(options), tokens)
        _write_npy_header(index, _POSITION, documents + 1)
    else:
        _turn_into_megatron_index(index, options, documents)


def start_mask(mask: BinaryIO) -> None:
    """Begin the mask of a shard of chats. The caller appends a byte for each id."""
    mask.seek(_NPY_HEADER)


def finish_mask(mask: BinaryIO, tokens: int) -> None:
    """Complete a mask, as a NumPy array of booleans."""
    _write_npy_header(mask, _MASK, tokens)


def _write_npy_header(file: BinaryIO, dtype: np.dtype[Any], length: int) -> None:
    file.seek(0)
    header = {"descr": dtype.str, "fortran_order": False, "shape": (length,)}
    np.lib.format.write_array_header_1_0(file, header)
    assert file.tell() == _NPY_HEADER


def _turn_into_megatron_index(file: BinaryIO, options: ShardOptions, documents: int) -> None:
    """Rewrite a file of bounds as Megatron's index, in which each document is one sequence."""
    with tempfile.TemporaryFile() as copy:
        file.seek(_NPY_HEADER)
        shutil.copyfileobj(file, copy)
        file.seek(0)
        code = _MEGATRON_TYPES[options.dtype]
        file.write(_MEGATRON_HEADER.pack(b"MMIDIDX\0\0", 1, code, documents, documents + 1))
        for bounds in _bounds_in_steps(copy, documents):
            if (lengths := np.diff(bounds)).max() > np.iinfo(_LENGTH).max:
                raise FormatError(
                    "Megatron's index cannot hold a document of 2**31 tokens; divide it"
                )
            file.write(lengths.astype(_LENGTH).data)
        for bounds in _bounds_in_steps(copy, documents):
            file.write((bounds[:-1] * id_type(options).itemsize).data)
    for first in range(0, documents + 1, _STEP):
        file.write(np.arange(first, min(first + _STEP, documents + 1), dtype=_POSITION).data)
    file.truncate()


def _bounds_in_steps(file: BinaryIO, documents: int) -> Iterator[Array]:
    """Give the bounds of `_STEP` documents at a time. Each array starts with the last one's end."""
    for first in range(0, documents, _STEP):
        file.seek(first * _POSITION.itemsize)
        yield np.frombuffer(file.read((_STEP + 1) * _POSITION.itemsize), _POSITION)


def sizes(options: ShardOptions, shard: Shard) -> tuple[int, int, int | None]:
    """Return the bytes that a shard's ids, index and mask must have, given its counts."""
    ids = shard.tokens * id_type(options).itemsize
    bounds = _POSITION.itemsize * (shard.documents + 1)
    mask = _NPY_HEADER + shard.tokens if options.chat else None
    if options.format == "npy":
        return _NPY_HEADER + ids, _NPY_HEADER + bounds, mask
    sequences = (_LENGTH.itemsize + _POSITION.itemsize) * shard.documents
    return ids, _MEGATRON_HEADER.size + sequences + bounds, mask


def map_ids(path: str, options: ShardOptions, tokens: int) -> Array:
    """Map the ids of a shard into memory."""
    return _mapped(path, id_type(options), _NPY_HEADER if options.format == "npy" else 0, tokens)


def map_mask(path: str, tokens: int) -> Array:
    """Map the mask of a shard into memory."""
    return _mapped(path, _MASK, _NPY_HEADER, tokens)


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
