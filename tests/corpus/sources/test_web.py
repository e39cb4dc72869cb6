"""Files on web and FTP servers, which these tests run on the loopback address."""

import gzip
import io
import json
import random
import re
import threading
import time
import traceback
from base64 import b64encode
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import aiohttp
import pyarrow as pa
import pytest
from click.testing import CliRunner
from pyarrow import parquet
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.servers import FTPServer

import tokenry
from tokenry import ArgumentError, FileError, FormatError
from tokenry.cli import main
from tokenry.corpus import Corpus, Reading, documents

HOST = "127.0.0.1"
RECORDS = b'{"text": "a"}\n{"text": "b"}\n'


class Handler(BaseHTTPRequestHandler):
    """Answers every path with its server's `body`, `status` and `headers`."""

    def do_HEAD(self):
        server, body, status = self.server, self.server.body, self.server.status
        server.requests.append((self.path, self.headers))
        if server.has_ranges and (asked := re.findall(r"\d+", self.headers.get("Range", ""))):
            body, status = body[int(asked[0]) : int(asked[1]) + 1], 206
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | server.headers).items():
            self.send_header(name, value)
        self.end_headers()
        return body

    def do_GET(self):
        body, server = self.do_HEAD(), self.server
        server.sent += len(body)
        with suppress(ConnectionError):
            for start in range(0, len(body), server.step):
                self.wfile.write(body[start : start + server.step])
                time.sleep(server.pause)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def web():
    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        server.body, server.status, server.headers = RECORDS, 200, {"ETag": '"1"'}
        server.has_ranges, server.step, server.pause = False, 1 << 20, 0
        server.requests, server.sent = [], 0
        server.url = f"http://{HOST}:{server.server_port}"
        server.signed = f"http://name:secret@{HOST}:{server.server_port}/a.jsonl?signature=secret"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def shard(gpt2, tmp_path):
    return partial(tokenry.shard, gpt2, output=tmp_path / "out", eos=False)


def texts(url, **options):
    return [each.text for each in documents(Path(url), Reading(**options))]


def test_a_url_is_sent_as_it_was_typed(web):
    target = "/a//b.jsonl?v=1.2&signature=x//y%2F%3D/"
    url = web.url.replace("//", "//name:se%40cret@") + target
    assert CliRunner().invoke(main, ["words", url]).stdout.split() == ["a", "b"]
    authorization = "Basic " + b64encode(b"name:se@cret").decode()
    assert {(path, h["Authorization"]) for path, h in web.requests} == {(target, authorization)}


@pytest.mark.parametrize(
    ("name", "layers", "coding"),
    [
        ("a.jsonl.gz", 1, None),
        ("a.jsonl.gz", 1, "gzip"),
        ("a.jsonl.gz", 2, "gzip"),
        ("a.jsonl.gz", 0, None),
        ("a.jsonl", 1, "gzip"),
    ],
)
def test_gzip_is_undone_as_often_as_it_was_done(web, name, layers, coding):
    for _ in range(layers):
        web.body = gzip.compress(web.body[:9]) + gzip.compress(web.body[9:])
    web.headers |= {"Content-Encoding": coding} if coding else {}
    assert texts(f"{web.url}/{name}") == ["a", "b"]


def test_a_slow_download_comes_in_whole_blocks_and_has_no_time_limit(web, monkeypatch):
    monkeypatch.setattr("aiohttp.client.DEFAULT_TIMEOUT", aiohttp.ClientTimeout(total=0.05))
    monkeypatch.setattr("fsspec.implementations.http.HTTPFileSystem.cachable", False)
    web.body, web.step, web.pause = b"\xef\xbb\xbf" + RECORDS, 2, 0.01
    assert [block.texts for block in Corpus(Path(web.url, "a.jsonl")).read()] == [["a", "b"]]


def test_a_download_that_is_cut_short_is_an_error(web):
    web.headers["Content-Length"] = len(RECORDS) + 1
    with pytest.raises(FileError, match=r"a\.jsonl"):
        texts(f"{web.url}/a.jsonl", skip_bad=True)


@pytest.mark.parametrize("has_ranges", [True, False])
def test_parquet_is_read_and_with_ranges_only_its_column_is_fetched(web, has_ranges):
    images = [random.Random(seed).randbytes(300_000) for seed in range(4)]
    table = pa.table({"text": list("abcd"), "image": images})
    parquet.write_table(table, out := io.BytesIO(), row_group_size=2)
    web.body, web.has_ranges = out.getvalue(), has_ranges
    assert texts(f"{web.url}/a.parquet") == list("abcd")
    assert (web.sent < len(web.body) / 4) == has_ranges


@pytest.mark.parametrize("status", [401, 403, 404, 429, 503])
@pytest.mark.parametrize("is_found", [False, True], ids=["when finding", "when reading"])
def test_an_error_gives_the_status_and_no_secret(web, status, is_found):
    corpus = Corpus(Path(web.signed))
    web.status = status
    with pytest.raises(FileError, match=f"{web.url}/a.jsonl'.*HTTP {status}") as refusal:
        list((corpus if is_found else Corpus(Path(web.signed))).read())
    assert "secret@" not in "".join(traceback.format_exception(refusal.value))
    line = CliRunner().invoke(main, ["words", web.signed]).stderr
    assert f"HTTP {status}" in line
    assert not re.search("secret|--text", line)


def test_no_secret_is_stored_and_a_renewed_signature_resumes(web, shard, tmp_path, block_size):
    def stored():
        return b"".join(path.read_bytes() for path in tmp_path.rglob("*.json*"))

    block_size(1000)
    web.body = RECORDS * 1000 + b"{}"
    with pytest.raises(FormatError, match=f"^'{web.url}/a.jsonl', line 2001"):
        shard(Path(web.signed), shard_mb=0.001)
    assert b"secret" not in stored()
    first = tmp_path / "out/train-000000-0000.npy"
    written = first.stat().st_mtime_ns
    manifest = shard(Path(web.signed + "2"), shard_mb=0.001, skip_bad=True)
    assert (manifest.train.documents, first.stat().st_mtime_ns) == (2000, written)
    assert b"secret" not in stored()
    assert shard(Path(web.signed + "3"), shard_mb=0.001, skip_bad=True) == manifest


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"ETag": '"1"'}, {"ETag": '"2"'}),
        (
            {"Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"},
            {"Last-Modified": "Tue, 02 Jan 2024 00:00:00 GMT"},
        ),
        ({}, {}),
    ],
)
def test_a_changed_file_of_the_same_size_is_refused(web, shard, before, after):
    web.headers = before
    shard(url := Path(web.url, "a.jsonl"))
    web.body, web.headers = RECORDS.replace(b"a", b"c"), after
    with pytest.raises(ArgumentError, match="modified" if before else "cannot be compared"):
        shard(url)


def test_a_change_during_the_run_is_an_error_but_an_expired_signature_is_not(web, shard):
    with pytest.raises(FileError, match="was changed"):
        shard(Path(web.signed), progress=lambda size: web.headers.update(ETag='"2"'))
    manifest = shard(Path(web.signed), force=True, progress=lambda _: setattr(web, "status", 403))
    assert manifest.train.documents == 2


@pytest.fixture
def ftp(tmp_path):
    """The URL, with its credentials, of an FTP server that holds the folder `ftp`."""
    (tmp_path / "ftp/data").mkdir(parents=True)
    users = DummyAuthorizer()
    users.add_user("name", "secret", str(tmp_path / "ftp"), perm="elradfmw")
    handler = type("Handler", (FTPHandler,), {"authorizer": users, "auth_failed_timeout": 0})
    server, stopped = FTPServer((HOST, 0), handler), threading.Event()

    def serve():
        while not stopped.is_set():
            server.ioloop.loop(0.01, blocking=False)
        server.close_all()

    (thread := threading.Thread(target=serve)).start()
    yield f"ftp://name:secret@{HOST}:{server.address[1]}"
    stopped.set()
    thread.join()


@pytest.mark.parametrize("name", ["data/a.jsonl", "data", "data/*.jsonl"])
def test_ftp_keeps_its_host_and_shows_no_password(ftp, shard, tmp_path, name):
    (tmp_path / "ftp/data/a.jsonl").write_bytes(b'{"text": "Hello"}\n' * 100)
    manifest = shard(Path(ftp, name), shard_mb=0.001)
    assert [ids.tolist() for ids in tokenry.open_shards(tmp_path / "out")] == [[15496]] * 100
    [input] = json.loads((tmp_path / "out/manifest.json").read_text())["inputs"]
    assert input["file"] == ftp.replace("name:secret@", "") + "/data/a.jsonl"
    assert shard(Path(ftp, name), shard_mb=0.001) == manifest
    with pytest.raises(FileError, match="530") as refusal:
        texts(f"{ftp}/{name}".replace("secret", "secret2"))
    assert "secret" not in str(refusal.value)


def test_shards_are_written_and_replaced_over_ftp(ftp, shard, tmp_path):
    shard(["old"], output=f"{ftp}/out")
    with pytest.raises(ArgumentError, match=f"^'ftp://{HOST}"):
        shard(["Hello"], output=f"{ftp}/out")
    shard(["Hello"], output=f"{ftp}/out", force=True)
    assert [ids.tolist() for ids in tokenry.open_shards(tmp_path / "ftp/out")] == [[15496]]
