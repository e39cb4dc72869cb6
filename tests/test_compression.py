"""A compressed file is read to its last byte, or refused."""

import bz2
import gzip
import lzma
import sys
from itertools import accumulate

import pytest

from tokenry import FileError
from tokenry.corpus import Reading, documents
from tokenry.text import conllu

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
LINES = [f"Line {number}" for number in range(10)]


@pytest.fixture(params=[7, 1 << 17], ids=["small reads", "large reads"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr("tokenry.compression._INPUT_SIZE", request.param)

    def read(suffix, data):
        (path := tmp_path / f"a.txt.{suffix.upper()}").write_bytes(data)
        return [each.text for each in documents(path, Reading(lines=True, skip_bad=True))]

    return read


def streams(suffix):
    return [COMPRESS[suffix](f"{line}\n".encode()) for line in LINES]


@pytest.mark.parametrize("suffix", COMPRESS)
def test_every_stream_is_read(read, suffix):
    assert read(suffix, b"".join(streams(suffix))) == LINES
    assert read(suffix, COMPRESS[suffix](b"").join(streams(suffix))) == LINES


@pytest.mark.parametrize("size", [4, 400])
@pytest.mark.parametrize("suffix", ["xz", "gz"])
def test_padding_is_passed(read, suffix, size):
    assert read(suffix, bytes(size).join([*streams(suffix), b""])) == LINES


@pytest.mark.parametrize("suffix", COMPRESS)
def test_a_flipped_bit_in_any_streams_header_is_an_error(read, suffix):
    for start in accumulate(map(len, streams(suffix)[:-1]), initial=0):
        data = bytearray(b"".join(streams(suffix)))
        data[start + 1] ^= 1
        with pytest.raises(FileError, match=f"a.txt.{suffix.upper()}"):
            read(suffix, data)


@pytest.mark.parametrize("suffix", COMPRESS)
def test_a_file_that_is_cut_short_or_runs_on_is_an_error(read, suffix):
    first, second = streams(suffix)[:2]
    for data in b"", first + b"more text", *(first + second[:end] for end in range(1, len(second))):
        with pytest.raises(FileError):
            read(suffix, data)


def test_conllu_is_read_to_its_last_stream_too(tmp_path):
    sentence = lzma.compress(b"1\tHi" + b"\t_" * 8 + b"\n\n")
    (path := tmp_path / "a.conllu.xz").write_bytes(bytes(4).join([sentence] * 3))
    assert [each.text for each in conllu.read(path)] == ["Hi"] * 3


def test_zstd_may_have_the_longest_window_and_skippable_frames(read):
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    data = compressor.compress(b"a\n") + compressor.flush()
    with pytest.raises(zstd.ZstdError, match="too much memory"):
        zstd.decompress(data)
    skippable = b"P*M\x18\x04\0\0\0note"
    assert read("zst", skippable + data + skippable + data) == ["a", "a"]
