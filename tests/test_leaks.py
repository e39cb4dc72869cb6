"""A call keeps no object and no raw memory. `make leaks` is the long form of this."""

import ctypes
import gc
import sys

import pytest

import tokenry
from tests.fixtures.leaks import LIBC, allocated, mixed_calls

pytestmark = pytest.mark.unsanitized  # the sanitizer replaces both allocators that are read here

CALLS = 60


def leaks_memory(call):
    """A leak shows in every round, while a cache or a free list fills in the first few."""
    gc.freeze()  # so that a collection passes over only what is new
    for _ in range(8):
        before = allocated()
        for _ in range(CALLS):
            call(" ".join(["Dr. Rao's café opens at 9.", "மரங்களை 我们走了。😊"]))
        blocks, size = (new - old for new, old in zip(allocated(), before, strict=True))
        if blocks < CALLS / 2 and size < CALLS * 8:
            return False
    return True


@pytest.fixture(autouse=True)
def thaw():
    yield
    gc.unfreeze()


def test_no_call_keeps_memory(real):
    frequent, rare = mixed_calls(real)
    assert [name for name, call in (frequent | rare).items() if leaks_memory(call)] == []


def test_a_kept_reference_is_noticed():
    assert leaks_memory(lambda text: ctypes.pythonapi.Py_IncRef(ctypes.py_object(text)))


@pytest.mark.skipif(not hasattr(LIBC, "mallinfo2"), reason="only glibc reports its heap")
def test_memory_that_is_not_freed_is_noticed():
    assert leaks_memory(lambda text: LIBC.malloc(16))


def test_an_array_of_ids_keeps_no_reference_to_none(real):
    tok = tokenry.load(real("gpt2"))
    tok.encode_batch(["a"])
    gc.collect()
    before = sys.getrefcount(None)
    for _ in range(1000):
        tok.encode_batch(["a"])
    assert abs(sys.getrefcount(None) - before) < 100
