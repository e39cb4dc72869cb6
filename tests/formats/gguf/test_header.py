"""Only a GGUF file's header is read, and what it claims is checked against the file."""

import os
import struct
from threading import Thread

import pytest

import tokenry
from tests.fixtures.gguf_files import byte_level, gguf, string, write
from tests.fixtures.systems import posix
from tokenry import formats
from tokenry.errors import FileError, FormatError
from tokenry.formats.gguf.header import read_header

ABC = [257]  # the ids of "abc"
HUGE = 1 << 62


def start(version=3, tensors=0, fields=1):
    return struct.pack("<4sIQQ", b"GGUF", version, tensors, fields)


def field(layout, *numbers):
    return string("k") + struct.pack(f"<{layout}", *numbers)


def model_of(size, path, fields):
    """A file whose weights are a hole, which takes no room on the disk."""
    write(path, fields, tensors=700)
    os.truncate(path, size)
    return path


@pytest.mark.parametrize("version", [2, 3])
@posix("gigabytes of a sparse file, which Windows would fill")
def test_a_model_of_40_gb_loads_whatever_its_name(tmp_path, version):
    path = write(tmp_path / "sha256-6a0746a1", byte_level(), version=version, tensors=700)
    os.truncate(path, 40 << 30)
    assert tokenry.load(path).encode("abc") == ABC


@posix("gigabytes of a sparse file, which Windows would fill")
def test_the_cache_folder_notices_a_change_in_the_header_and_no_other(tmp_path, monkeypatch):
    path = model_of(40 << 30, tmp_path / "a.gguf", byte_level())
    tokenry.load(path)
    with path.open("r+b") as file:
        file.seek(len(gguf(byte_level())))
        file.write(b"other weights")
    with monkeypatch.context() as patch:
        patch.delattr(formats, "load_spec")
        assert tokenry.load(path).encode("abc") == ABC
    model_of(40 << 30, path, byte_level(["a b", "ab d", "Ġ a"]))
    assert tokenry.load(path).encode("abc") == [256, 99]


@pytest.mark.parametrize("size", [1, 7, 64, 10_000])
def test_no_block_after_the_header_is_taken(size):
    header = gguf(byte_level())
    data = header + bytes(100_000)
    blocks = (data[at : at + size] for at in range(0, len(data), size))
    assert read_header(blocks, len(data)) == header
    assert len(b"".join(blocks)) > 100_000 - size


@posix("named pipes")
def test_a_pipe_is_read(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    Thread(target=path.write_bytes, args=[gguf(byte_level())], daemon=True).start()
    assert tokenry.load(path).encode("abc") == ABC


def test_a_header_that_is_cut_anywhere_is_refused():
    header = gguf(byte_level(add_bos_token=False))
    for end in [*range(200), *range(len(header) - 1200, len(header))]:
        for size in end, None:
            with pytest.raises(FormatError, match="runs past the end of the file"):
                read_header([header[:end]], size)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (start(version=1), "version 1 of GGUF is not supported"),
        (start(version=4), "version 4 of GGUF is not supported"),
        (start(version=3 << 24), "big-endian"),
        (start(tensors=HUGE), "tensors runs past the end"),
        (start(fields=HUGE), "fields runs past the end"),
        (start(fields=70_000), "70,000 fields are past the limit"),
        (start() + struct.pack("<Q", HUGE), "the key of field 1 runs past the end"),
        (start() + field("IQ", 8, 2**64 - 1), "'k' runs past the end"),
        (start() + field("IIQ", 9, 8, 2**64 - 1), "'k' runs past the end"),
        (start() + field("IIQ", 9, 10, HUGE), "'k' runs past the end"),
        (start() + field("IIQQ", 9, 8, 1, 2**64 - 8), "'k' runs past the end"),
        (start() + field("IIQ", 9, 0, 1 << 29), "'k' runs past the limit of 256 MiB"),
        (start() + field("IIQ", 9, 9, 1), "'k' has arrays as its items"),
        (start() + field("I", 13), "'k' has the unknown type 13"),
        (start(fields=2) + 2 * field("IB", 0, 0), "'k' is there twice"),
        (start(fields=2) + bytes(100), "field 1 has no key, so the file is damaged"),
    ],
)
def test_a_damaged_header_is_refused_with_its_cause(tmp_path, data, message):
    (path := tmp_path / "a.gguf").write_bytes(data)
    os.truncate(path, 1 << (30 if "MiB" in message else 24))  # on Windows it takes room
    with pytest.raises(FormatError, match=f"a.gguf': .*{message}"):
        tokenry.load(path)


def test_a_folder_loads_its_one_model_and_ignores_the_settings(tmp_path):
    write(tmp_path / "m-00001-of-00002.gguf", byte_level() | {"split.no": 0, "split.count": 2})
    write(tmp_path / "m-00002-of-00002.gguf", {"split.no": 1, "split.count": 2})
    write(tmp_path / "mmproj-m.gguf", {"general.architecture": "clip"})
    (tmp_path / "._m-00001-of-00002.gguf").write_bytes(b"\0\5\x16\7")
    (tmp_path / "tokenizer_config.json").write_text('{"add_bos_token": true, "bos_token": "a"}')
    assert tokenry.load(tmp_path).encode("abc") == ABC
    write(tmp_path / "other.GGUF", byte_level())
    with pytest.raises(FileError, match=r"\['m-00001-of-00002.gguf', 'other.GGUF'\]; name"):
        tokenry.load(tmp_path)


def test_any_other_tokenizer_in_a_folder_comes_first(folder):
    path = folder("ranks.tiktoken")
    write(path / "m.gguf", byte_level())
    assert tokenry.load(path, pattern="r50k_base").encode("abc") != ABC
