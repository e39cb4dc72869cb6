"""The containers that ids come in, and the errors for what is not an id."""

import array
import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tokenry.engine.compiling.decoders import decoder_of
from tokenry.errors import ArgumentTypeError, DecodeError
from tokenry.spec import Spec, decoders, models

TOKENS = ("a", "b", "c", None, *map(str, range(300)))


@pytest.fixture(params=[decoders.Fuse(), decoders.Metaspace(), decoders.BPE()], ids=repr)
def decoder(request):
    return decoder_of(Spec(models.WordLevel(TOKENS), decoders=(request.param,)))


class Tensor:
    def tolist(self):
        return [2, 0, 1]


@pytest.mark.parametrize(
    "ids",
    [
        (2, 0, 1),
        {2: 0, 0: 0, 1: 0}.keys(),
        [np.int64(2), 0, np.uint8(1)],
        array.array("H", [2, 0, 1]),
        (ctypes.c_int * 3)(2, 0, 1),
        np.array([1, 9, 0, 9, 2])[::-2],
        np.frombuffer(b"\0" + array.array("q", [2, 0, 1]).tobytes(), "q", offset=1),
        Tensor(),
        *(np.array([2, 0, 1], kind) for kind in [*"bBhHiIlLqQO", ">i4"]),
    ],
)
def test_ids_come_in_any_container(decoder, ids):
    assert decoder.decode(ids, True) == "cab"


def test_rows_come_as_a_matrix_or_an_iterator(decoder):
    assert decoder.decode_batch(np.array([[0, 1], [2, 0]]).T, True) == ["ac", "ba"]
    assert decoder.decode_batch(iter([iter([0]), [], np.array([])]), True) == ["a", "", ""]


@pytest.mark.parametrize("id", [3, len(TOKENS), -1, -100, 2**32, 2**63, -(2**70)])
def test_an_unknown_id_is_named_with_its_position(decoder, id):
    for ids in ([0, id], np.array([0, id], object if abs(id) >= 2**63 else "q")):
        with pytest.raises(DecodeError, match=f"id {id} at position 1 "):
            decoder.decode(ids, True)
    with pytest.raises(DecodeError, match=f"row 1: the id {id} at position 0 "):
        decoder.decode_batch([[0], [id]], True)
    for call in (decoder.token_bytes, decoder.stream([], True).step):
        with pytest.raises(DecodeError, match=f"id {id} is not"):
            call(id)


def test_a_narrow_negative_id_does_not_wrap_into_the_vocabulary(decoder):
    with pytest.raises(DecodeError, match="id -100 "):
        decoder.decode(np.array([-100], np.int8), True)


def test_an_id_too_long_to_print_is_an_ordinary_error(decoder):
    with pytest.raises(DecodeError, match="position 0"):
        decoder.decode([10**5000], True)


@pytest.mark.parametrize(
    "ids",
    [
        *("", "ab", b"\0", None, 1, [1.0], [None], ["a"], [[0]], [True], np.int64(1), np.array(1)),
        *(np.zeros(2), np.zeros((2, 2), int), np.zeros(2, bool), np.zeros(1, "M8[D]")),
    ],
)
def test_what_is_not_ids_is_refused_with_advice(decoder, ids):
    with pytest.raises(ArgumentTypeError, match="pass "):
        decoder.decode(ids, True)


@pytest.mark.parametrize("rows", [None, "", [0, 1]])
def test_what_is_not_rows_is_refused_with_advice(decoder, rows):
    with pytest.raises(ArgumentTypeError, match="pass "):
        decoder.decode_batch(rows, True)


def test_an_item_may_empty_its_list(decoder):
    class Emptying:
        def __index__(self):
            ids.clear()
            return 1

    ids = [0, Emptying(), *[2] * 1000]
    assert decoder.decode(ids, True) == "ab"


def test_a_stream_carries_on_after_a_bad_id(decoder):
    stream = decoder.stream([0], True)
    with pytest.raises(DecodeError):
        stream.step(-1)
    assert stream.step(np.int32(1)) + stream.flush() == "b"


def test_threads_decode_long_arrays_at_once(decoder):
    with ThreadPoolExecutor(3) as pool:
        texts = pool.map(lambda id: decoder.decode(np.full(50_000, id), True), range(3))
    assert list(texts) == [letter * 50_000 for letter in "abc"]
