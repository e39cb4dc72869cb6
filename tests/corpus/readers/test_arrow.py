"""Arrow files, as `datasets`, PyArrow and Polars save them."""

import gzip
import io
import struct

import pyarrow as pa
import pytest
from pyarrow import ipc, parquet

from tokenry import FileError, FormatError
from tokenry.corpus import Corpus, documents

TEXTS = ["One", "", "é 中 😀, and more than a view holds", "One"]


def saved(column, new=ipc.new_stream, rows=3, **options):
    table = pa.table({"id": range(len(column)), "text": column})
    with new(out := io.BytesIO(), table.schema, options=ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, rows)
    return out.getvalue()


def test_a_saved_dataset_is_read_without_what_was_cached_beside_it(tmp_path):
    datasets = pytest.importorskip("datasets")
    datasets.Dataset.from_dict({"text": TEXTS}).save_to_disk(tmp_path, num_shards=2)
    datasets.load_from_disk(tmp_path).map(lambda row: {"text": "cached"})
    with pytest.warns(UserWarning, match=r"cache-.*dataset_info\.json.*state\.json"):
        assert [each.text for each in documents(tmp_path)] == TEXTS


@pytest.mark.parametrize("compression", [None, "zstd"])
@pytest.mark.parametrize("new", [ipc.new_stream, ipc.new_file])
@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary("i4", "string")]
)
def test_each_type_of_text_is_read(read, kind, new, compression):
    data = saved(pa.array([*TEXTS, None], kind), new, compression=compression)
    assert read("a.arrow", data, skip_bad=True) == TEXTS
    assert read("a.arrow.gz", gzip.compress(data), "line", skip_bad=True) == [1, 2, 3, 4]
    with pytest.raises(FormatError, match=r"line 5: .*null"):
        read("a.arrow", data)


def test_a_large_batch_comes_in_blocks(tmp_path):
    texts = [f"{number:09}" * 1000 for number in range(1000)]
    (tmp_path / "a.arrow").write_bytes(saved(pa.array(texts), rows=1000))
    blocks = list(Corpus(tmp_path).read())
    assert [text for block in blocks for text in block.texts] == texts
    assert max(block.characters for block in blocks) < 3 << 20


@pytest.mark.parametrize("name", ["a.arrow", "a.parquet"])
def test_a_text_that_is_not_utf8_is_a_bad_record(read, name):
    column = pa.array([b"a", b"\xc3", b"\xa9", b"z"]).view("string")
    parquet.write_table(pa.table({"text": column}), out := io.BytesIO())
    data = saved(column) if name == "a.arrow" else out.getvalue()
    assert read(name, data, skip_bad=True) == ["a", "z"]
    with pytest.raises(FormatError, match=r"line 2: .*0xC3"):
        read(name, data)


def test_a_stream_that_ends_before_its_file_is_an_error(read):
    data = saved(pa.array(TEXTS * 9))
    half = len(saved(pa.array(TEXTS * 3))) - 8  # where a batch ends
    for damaged in data[:half].ljust(len(data), b"\0"), data + data:
        with pytest.raises(FileError, match="goes on after the end"):
            read("a.arrow", damaged)


@pytest.mark.parametrize("kept", [6, 100, -1])
def test_a_file_without_its_footer_is_called_cut_short(read, kept):
    parquet.write_table(pa.table({"text": TEXTS}), out := io.BytesIO())
    for name, data in ("a.arrow", saved(TEXTS, ipc.new_file)), ("a.parquet", out.getvalue()):
        with pytest.raises(FileError, match="cut short"):
            read(name, data[:kept])


def test_damage_is_an_error(read):
    data = saved(pa.array(["abc", "defg", "h"]))
    offsets = struct.pack("<4i", 0, 3, 7, 8)
    assert offsets in data
    for damaged in data[:-20], data.replace(offsets, struct.pack("<4i", 0, 1 << 30, 7, 8)):
        with pytest.raises(FileError, match=r"a\.arrow"):
            read("a.arrow", damaged, skip_bad=True)
    with pytest.raises(FormatError, match="not Arrow"):
        read("a.arrow", "text")
    with pytest.raises(FormatError, match='input_format="arrow"'):
        read("data", data)
