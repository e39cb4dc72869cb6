"""Putting each document's ids between its start and end tokens, in the shard's integer type."""

# mypy: disable-error-code="valid-type, index"
# (mypy cannot read the types of memory views; the compiler checks them.)

import cython

Id = cython.fused_type(cython.ushort, cython.int)


def frame(
    ids: cython.const[cython.int][::1],
    bounds: cython.const[cython.longlong][::1],
    bos: cython.int,
    eos: cython.int,
    out: Id[::1],
) -> None:
    """Write `[bos, *ids[bounds[i]:bounds[i + 1]], eos]` to `out` for each document `i`.

    A negative `bos` or `eos` is left out. Nothing is checked: `out` must have room for the ids and
    the added tokens, and its type must hold every id.
    """
    shift: cython.Py_ssize_t = 0  # how many tokens have been added so far
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    with cython.nogil:
        for row in range(bounds.shape[0] - 1):
            if bos >= 0:
                out[bounds[row] + shift] = bos
                shift += 1
            for at in range(bounds[row], bounds[row + 1]):
                out[at + shift] = ids[at]
            if eos >= 0:
                out[bounds[row + 1] + shift] = eos
                shift += 1
