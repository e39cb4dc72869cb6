"""Lends rows of ids to another library, as an Arrow column of the type `large_list<int32>`.

Such a column is two arrays: the lists, which have the bounds, and their child, which has the ids.
The other library may keep either without the other, so each holds its memory by itself.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.cpython.pycapsule import PyCapsule_GetPointer, PyCapsule_New
from cython.cimports.cpython.ref import Py_INCREF, Py_XDECREF, PyObject
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.tokenry.arrow.interface import (
    NULLABLE,
    Array,
    ArrowArray,
    ArrowSchema,
    Py_IsInitialized,
    Schema,
    release_array,
    release_schema,
)
from numpy.typing import NDArray

from tokenry.errors import ArgumentError

# By Arrow's format strings: the type of the bounds of each kind of list, and the integer types.
BOUNDS_TYPES = {b"+l": "int32", b"+L": "int64"}
ID_TYPES = {
    b"s": "int16",
    b"S": "uint16",
    b"i": "int32",
    b"I": "uint32",
    b"l": "int64",
    b"L": "uint64",
}


def export(
    ids: NDArray[Any], bounds: NDArray[Any], nulls: NDArray[Any] | None, requested_schema: object
) -> tuple[object, object]:
    """Return the capsules of the column's type and of its data, as `__arrow_c_array__` does.

    A request for other lists of integers is met with a copy. The interface leaves any other
    request to the caller.
    """
    list_format, id_format = _formats(requested_schema)
    ids, bounds = _as_type(ids, ID_TYPES[id_format]), _as_type(bounds, BOUNDS_TYPES[list_format])
    return _schema_capsule(list_format, id_format), _array_capsule(ids, bounds, nulls)


def _formats(requested_schema: object) -> tuple[bytes, bytes]:
    if requested_schema is not None:
        lists: Schema = cython.cast(Schema, PyCapsule_GetPointer(requested_schema, "arrow_schema"))
        if lists.format in BOUNDS_TYPES and lists.children[0].format in ID_TYPES:
            return lists.format, lists.children[0].format
    return b"+L", b"i"


def _as_type(numbers: NDArray[Any], dtype: str) -> NDArray[Any]:
    if numbers.dtype != dtype and (highest := numbers.max(initial=0)) > np.iinfo(dtype).max:
        raise ArgumentError(f"the type that was asked for cannot hold {highest} in its {dtype}")
    return numbers.astype(dtype, copy=False)


def _schema_capsule(list_format: bytes, id_format: bytes) -> object:
    lists: Schema = cython.cast(Schema, _zeroed(cython.sizeof(ArrowSchema)))
    capsule = PyCapsule_New(lists, "arrow_schema", _free_schema)
    held: Held = _fill_schema(lists, list_format, "")
    held.child = cython.address(held.child_schema)
    _fill_schema(cython.address(held.child_schema), id_format, "item")
    lists.n_children = 1
    lists.children = cython.cast(cython.pointer[Schema], cython.address(held.child))
    return capsule


def _array_capsule(ids: NDArray[Any], bounds: NDArray[Any], nulls: NDArray[Any] | None) -> object:
    lists: Array = cython.cast(Array, _zeroed(cython.sizeof(ArrowArray)))
    capsule = PyCapsule_New(lists, "arrow_array", _free_array)
    held: Held = _fill_array(lists, len(bounds) - 1, bounds, nulls)
    held.child = cython.address(held.child_array)
    _fill_array(cython.address(held.child_array), len(ids), ids, None)
    lists.n_children = 1
    lists.children = cython.cast(cython.pointer[Array], cython.address(held.child))
    return capsule


@cython.final
@cython.cclass
class Held:
    """What a schema or an array points to. Its `private_data` is a reference to this."""

    owners: object  # of the memory
    buffers: cython.p_const_void[2]
    child: cython.p_void  # the list of children, which has one item
    child_schema: ArrowSchema
    child_array: ArrowArray

    def __dealloc__(self) -> None:
        release_schema(cython.address(self.child_schema))
        release_array(cython.address(self.child_array))


@cython.cfunc
def _fill_schema(schema: Schema, format: bytes, name: cython.p_const_char) -> Held:
    held: Held = Held()
    held.owners = format
    schema.format, schema.name, schema.flags = format, name, NULLABLE
    schema.private_data, schema.release = _keep(held), _release_schema
    return held


@cython.cfunc
def _fill_array(array: Array, length: int, values: Any, nulls: Any) -> Held:
    """The first buffer has a bit for each row, which is 0 for a null. The second has the values."""
    held: Held = Held()
    bits = None if nulls is None else np.packbits(~nulls, bitorder="little").data
    held.owners = bits, (view := memoryview(values))
    held.buffers[1] = PyMemoryView_GET_BUFFER(view).buf
    if bits is not None:
        held.buffers[0] = PyMemoryView_GET_BUFFER(bits).buf
        array.null_count = np.count_nonzero(nulls)
    array.length, array.n_buffers, array.buffers = length, 2, held.buffers
    array.private_data, array.release = _keep(held), _release_array
    return held


@cython.cfunc
def _keep(held: Held) -> cython.p_void:
    Py_INCREF(held)
    return cython.cast(cython.p_void, held)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _let_go(held: cython.p_void) -> cython.void:
    """Undo `_keep`. The other library may do so on any thread, and even after Python has ended."""
    if Py_IsInitialized():
        with cython.gil:
            Py_XDECREF(cython.cast(cython.pointer[PyObject], held))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _release_schema(schema: Schema) -> cython.void:
    schema.release = cython.NULL
    _let_go(schema.private_data)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _release_array(array: Array) -> cython.void:
    array.release = cython.NULL
    _let_go(array.private_data)


@cython.cfunc
@cython.exceptval(check=False)
def _free_schema(capsule: object) -> cython.void:
    schema: Schema = cython.cast(Schema, PyCapsule_GetPointer(capsule, "arrow_schema"))
    release_schema(schema)
    free(schema)


@cython.cfunc
@cython.exceptval(check=False)
def _free_array(capsule: object) -> cython.void:
    array: Array = cython.cast(Array, PyCapsule_GetPointer(capsule, "arrow_array"))
    release_array(array)
    free(array)


@cython.cfunc
def _zeroed(size: cython.size_t) -> cython.p_void:
    memory: cython.p_void = calloc(1, size)
    if memory == cython.NULL:
        raise MemoryError
    return memory
