"""A GGUF file in a hub repository loads from its header alone. The hub is on loopback."""

import re

import huggingface_hub
import pytest

import tokenry
from tests.fixtures.gguf_files import byte_level, gguf
from tests.formats.finding.test_hub import files, go_offline, hub  # noqa: F401
from tokenry import formats
from tokenry.errors import ArgumentError, FileError
from tokenry.formats.gguf import remote

# ruff: noqa: F811 - the imported names are fixtures

HEADER = gguf(byte_level(), tensors=1000)
MODEL = HEADER + bytes(1_000_000)
OTHER = gguf(byte_level(["b c"]))
RANGE_SIZE = 1000


@pytest.fixture(autouse=True)
def sent(hub, server, monkeypatch):
    """The hub serves ranges of files. This lists the size of each that it has sent."""
    monkeypatch.setattr(remote, "RANGE_SIZE", RANGE_SIZE)
    hub.push("acme/one", {"m.gguf": MODEL, "mmproj.gguf": gguf({}), "config.json": b"{}"})
    hub.push("acme/many", {"Q4/m-00001-of-00002.gguf": MODEL, "other.gguf": OTHER})
    sizes = []

    def answer(path):
        status, headers, body = hub.answer(path)
        if status == 200 and (wanted := server.headers.get("Range")):
            first, last = map(int, re.findall(r"\d+", wanted))
            status, body = 206, body[first : last + 1]
        if path.endswith(".gguf") and server.requests[-1][0] == "GET":
            sizes.append(len(body))
        return status, headers, body

    server.answer = answer
    return sizes


def ids(source, **options):
    return tokenry.load(source, **options).encode("abc")


@pytest.mark.parametrize(
    ("source", "subfolder"),
    [
        ("acme/one/m.gguf", None),
        ("acme/one", None),
        ("acme/many/Q4/m-00001-of-00002.gguf", None),
        ("acme/many", "Q4"),
    ],
)
def test_only_the_header_is_downloaded_and_only_once(server, sent, monkeypatch, source, subfolder):
    assert ids(source, subfolder=subfolder) == [257]
    assert len(HEADER) <= sum(sent) < len(HEADER) + RANGE_SIZE
    server.requests.clear()
    assert formats.load_spec(source, subfolder=subfolder).model.tokens[257] == "abc"
    monkeypatch.delattr(formats, "load_spec")  # the cache folder has it too
    assert ids(source, subfolder=subfolder) == [257]
    assert not server.requests


@pytest.mark.parametrize("has_api", [True, False])
def test_each_file_of_a_repository_has_its_own_tokenizer(hub, go_offline, has_api):
    hub.has_api = has_api
    for _ in range(2):
        assert ids("acme/many/other.gguf") == [97, 256]
        assert ids("acme/many/Q4/m-00001-of-00002.gguf") == [257]
        go_offline()


def test_a_revision_moves_on(hub):
    ids("acme/one/m.gguf")
    hub.push("acme/one", {"m.gguf": OTHER})
    assert ids("acme/one/m.gguf") == [257]
    assert ids("acme/one/m.gguf", revision="main") == ids("acme/one/m.gguf") == [97, 256]


def test_other_programs_never_get_the_header_as_the_model(tmp_path):
    ids("acme/one/m.gguf")
    assert not huggingface_hub.scan_cache_dir(tmp_path / "hub").warnings
    with open(huggingface_hub.hf_hub_download("acme/one", "m.gguf"), "rb") as file:
        assert file.read() == MODEL


def test_a_model_that_is_cached_whole_loads_offline(go_offline):
    huggingface_hub.hf_hub_download("acme/one", "m.gguf")
    go_offline()
    assert ids("acme/one/m.gguf") == [257]


def test_a_server_that_ignores_ranges_will_do(hub, server):
    server.answer = hub.answer
    assert ids("acme/one/m.gguf") == [257]


def test_ranges_follow_a_redirect_to_storage_and_the_token_does_not(hub, server, sent, monkeypatch):
    """The hub keeps large files on another host. Here that is the same server, by another name."""
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    storage, serve, tokens = server.url.replace("127.0.0.1", "localhost"), server.answer, {}

    def answer(path):
        is_storage = server.headers["Host"] in storage
        tokens.setdefault(is_storage, set()).add(server.headers["Authorization"])
        if is_storage or not path.endswith(".gguf"):
            return serve(path)
        _, headers, body = hub.answer(path)
        return 302, headers | {"Location": storage + path, "X-Linked-Size": str(len(body))}, b""

    server.answer = answer
    assert ids("acme/one/m.gguf") == [257]
    assert sum(sent) < len(HEADER) + RANGE_SIZE
    assert tokens == {False: {"Bearer hf_test"}, True: {None}}


def test_a_busy_hub_is_tried_again(hub):
    commit = hub.revisions["acme/one"]["main"]
    hub.faults.append((f"resolve/{commit}", 503))
    assert ids("acme/one/m.gguf") == [257]
    assert not hub.faults


def test_of_several_models_one_must_be_named(sent):
    with pytest.raises(FileError, match=r"2 GGUF models; name one, such as 'acme/many/Q4/m-00001"):
        ids("acme/many")
    assert not sent


@pytest.mark.parametrize("has_api", [True, False])
def test_a_missing_file_is_named(hub, has_api):
    hub.has_api = has_api
    with pytest.raises(FileError, match=r"'acme/one' has no 'n\.gguf'"):
        ids("acme/one/n.gguf")


@pytest.mark.parametrize(
    ("data", "message"), [(HEADER[:3000], "runs past the end"), (b"<html>" * 9, "not a GGUF file")]
)
def test_a_damaged_file_is_named_and_not_kept(hub, tmp_path, data, message):
    hub.push("acme/bad", {"m.gguf": data})
    with pytest.raises(FileError, match=f"m.gguf from the hub repository 'acme/bad': .*{message}"):
        ids("acme/bad/m.gguf")
    assert not list(tmp_path.rglob("*.gguf"))


def test_a_mistyped_path_is_not_asked_of_the_hub(server, tmp_path):
    (tmp_path / "acme").mkdir()
    for source in "acme/one/m.gguf", "models/m.gguf", "./a/b/m.gguf", "a/b/../m.gguf":
        with pytest.raises(FileError, match="no such file or folder"):
            ids(source)
    assert not server.requests


def test_the_file_takes_no_subfolder():
    with pytest.raises(ArgumentError, match="subfolder"):
        ids("acme/many/m-00001-of-00002.gguf", subfolder="Q4")
