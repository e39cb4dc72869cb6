"""What can be named as input."""

import gzip
import io
import pickle
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import fsspec
import pytest

from tokenry import ArgumentError, ArgumentTypeError, FileError, FormatError
from tokenry.corpus import Corpus, Reading, documents


def read(source, **options):
    return [document.text for document in documents(source, Reading(**options))]


@pytest.fixture(params=["disk", "store"])
def tree(request, tmp_path):
    root = str(tmp_path) if request.param == "disk" else f"memory://{tmp_path.name}"
    for name in "b.txt", "a/2.txt", "a/10.md", ".git/config", "a/.DS_Store":
        with fsspec.open(f"{root}/{name}", "w") as file:
            file.write(name)
    return Path(root)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("", ["a/10.md", "a/2.txt", "b.txt"]),
        ("*", ["a/10.md", "a/2.txt", "b.txt"]),
        ("**", ["a/10.md", "a/2.txt", "b.txt"]),
        ("**/*", ["a/10.md", "a/2.txt", "b.txt"]),
        ("**/*.txt", ["a/2.txt", "b.txt"]),
        (".git/config", [".git/config"]),
    ],
)
def test_folders_and_globs_give_visible_files_once_in_order(tree, pattern, expected):
    assert read(tree / pattern) == expected


def test_a_list_keeps_its_order(tree):
    assert read([tree / "b.txt", tree / "a"]) == ["b.txt", "a/10.md", "a/2.txt"]


@pytest.mark.parametrize("name", ["absent.txt", "*.absent"])
def test_a_name_that_finds_nothing_is_an_error(tree, name):
    with pytest.raises(FileError, match="absent"):
        Corpus(tree / name)


def test_a_file_is_found_though_its_name_looks_like_a_glob(tmp_path):
    (tmp_path / "a[1].txt").write_text("meant")
    (tmp_path / "a1.txt").write_text("matched")
    assert read(tmp_path / "a[1].txt") == ["meant"]


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b'{"text": "a"}\n')))
    assert read(Path("-"), format="jsonl") == ["a"]


def test_a_web_address_keeps_its_query(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b'{"text": "a"}'))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        assert read(Path(f"http://127.0.0.1:{server.server_port}/a.jsonl.gz?v=1.2")) == ["a"]
        server.shutdown()


def test_strings_are_documents():
    assert read(iter(["a.txt", "", "b\n"])) == ["a.txt", "", "b\n"]
    assert read([]) == []


@pytest.mark.parametrize("source", ["a.txt", b"a", 3, {"a": "b"}, ["a", Path("b")], [None]])
def test_what_is_neither_paths_nor_strings_is_refused(source):
    with pytest.raises(ArgumentTypeError):
        read(source)


def test_an_archive_is_refused(tmp_path):
    (tmp_path / "a.tar.gz").touch()
    with pytest.raises(FormatError, match="unpack"):
        read(tmp_path)


@pytest.mark.parametrize(
    "options",
    [{"format": "xml"}, {"encoding": "hex"}, {"separator": "a\n"}, {"separator": "", "lines": 1}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ArgumentError):
        Reading(**options)


@pytest.mark.parametrize("options", [{"lines": True}, {"separator": ""}])
def test_an_option_for_plain_text_needs_some(tmp_path, options):
    (tmp_path / "a.jsonl").write_text('"a\\n\\nb"')
    with pytest.raises(ArgumentError, match="divides plain text"):
        read(tmp_path, **options)
    (tmp_path / "b.txt").write_text("c\n\nd")
    assert read(tmp_path, **options) == ["a\n\nb", "c", "d"]


def test_portions_group_small_files_and_pickle(tree):
    portions = Corpus(tree).portions(14)
    assert [len(portion.slices) for portion in portions] == [2, 1]
    assert pickle.loads(pickle.dumps(portions)) == portions
