import bz2
import codecs
import gzip
import io
import lzma
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tokenry.errors import ArgumentError, ArgumentTypeError, FileError, FormatError, TokenryError
from tokenry.formats import load_spec
from tokenry.formats.finding.files import MAX_FILE_SIZE

TEXT_FILES = ["tokenizer.json", "tekken.json", "ranks.tiktoken", "vocab.txt", "vocab.json"]
FILES = [*TEXT_FILES, "tokenizer.model", "spiece.model"]


def zipped(member):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(member, "{}")
    return data.getvalue()


def load(path, name):
    return load_spec(path, pattern="r50k_base" if name == "ranks.tiktoken" else None)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("alias", ["9b5ad71b", "tokenizer.model.v1", "A.JSON"])
def test_a_format_is_told_by_its_content(folder, name, alias):
    path = folder(name, "merges.txt") / name
    assert load(path, name) == load(path.rename(path.with_name(alias)), name)


@pytest.mark.parametrize("name", FILES)
def test_a_folder_gives_its_tokenizer(folder, name):
    path = folder(name, "merges.txt")
    assert load(path, name) == load(path / name, name)


def test_a_folder_prefers_tokenizer_json(folder):
    path = folder(*FILES)
    assert load_spec(path) == load_spec(path / "tokenizer.json")


def test_a_folder_needs_exactly_one_tokenizer(tmp_path):
    with pytest.raises(FileError, match=r"holds none of tokenizer\.json"):
        load_spec(tmp_path)
    (tmp_path / "a.model").touch()
    (tmp_path / "b.model.v3").touch()
    with pytest.raises(FileError, match=r"several.*a\.model.*b\.model\.v3"):
        load_spec(tmp_path)


@pytest.mark.parametrize("name", TEXT_FILES)
@pytest.mark.parametrize(
    "resave",
    [
        lambda data: codecs.BOM_UTF8 + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"\n", b" \n"),
        lambda data: data + b"\n\n",
        lambda data: data.rstrip(),
        lambda data: data if data.startswith(b"[PAD]") else b"\n" + data.replace(b"\n", b"\n\n"),
    ],
    ids=["mark", "crlf", "cr", "spaces", "blank end", "no end", "blank lines"],
)
def test_how_an_editor_saves_a_file_makes_no_difference(folder, name, resave):
    path = folder(name, "merges.txt", tokenizer_config={"model_max_length": 5})
    clean = load(path, name)
    for file in path.iterdir():
        file.write_bytes(resave(file.read_bytes()))
    assert load(path, name) == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS"),
        (b"\n<!DOCTYPE html><html></html>", "HTML"),
        (gzip.compress(b"{}", mtime=0), "compressed"),
        ("[UNK]\n".encode("utf-16"), "UTF-16"),
        (b"[UNK]\ncaf\xe9\n", "not UTF-8"),
        ("[UNK]\n".encode("utf-32"), "UTF-32"),
        (lzma.compress(b"{}"), "compressed"),
        (bz2.compress(b"{}"), "compressed"),
        (zipped("model/data.pkl"), "PyTorch checkpoint"),
        (zipped("xl/workbook.xml"), "Excel"),
        (zipped("tokenizer.json"), "archive"),
        (pickle.dumps({}), "pickle"),
        (safetensors.numpy.save({"a": np.zeros(2)}), "safetensors"),
        (b"%PDF-1.7\n\xe2\xe3", "PDF"),
        (b"\x08\x07\x12\0", "binary"),
        (b"\x08\x07\x12\xff", "binary"),
        (b'{"text": "a"}\n{"text": "b"}\n', "JSON Lines"),
        (b'```json\n{"version": "1.0"}\n```', "Markdown fence"),
        (b'[{"text": "a"}]', "JSON list"),
        (b"{% for message in messages %}", "chat template"),
        (b"<unk>\t0\n<s>\t0\n", "SentencePiece"),
        (b", 50\n. 40\nthe 30\n", "dict.txt"),
        (b"t h\ni n\na n\ne r\no n\nr e\nth e\na t\n", "merges"),
        (b'{"<pad>": 0, "<s>": 1, "|": 2, "E": 3, "T": 4}', "single characters.*wav2vec2"),
        (b'{"eng": {"<pad>": 0, "|": 1}, "fra": {"<pad>": 0}}', "several vocabularies"),
        (b'{"<|stop|>": 50257}', "added tokens"),
        (b'{"positive": 0, "negative": 1}', "not a byte-level vocabulary"),
        (b"Dear reader,\n", "not a tokenizer"),
        (b'{"model_type": "bert"}', "load its folder"),
        (b'{"a": ' + b"[" * 5000, "JSON"),
        (b"#version: 0.2\na b\n", r"vocab\.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_tokenizer_is_named(tmp_path, content, cause):
    (tmp_path / "tokenizer.json").write_bytes(content)
    with pytest.raises(FormatError, match=rf"tokenizer\.json': .*{cause}"):
        load_spec(tmp_path)


@pytest.mark.parametrize("name", [*(name for name in FILES if name != "vocab.txt"), "merges.txt"])
def test_half_a_file_is_refused(folder, samples, name):
    main = "vocab.json" if name == "merges.txt" else name
    path = folder(main, "merges.txt")
    (path / name).write_bytes(samples[name][: len(samples[name]) // 2].rstrip(b"0123456789\n"))
    with pytest.raises(FormatError, match=name):
        load(path, main)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MAX_FILE_SIZE + 1)
    with pytest.raises(FormatError, match="big': past the limit of 256 MiB"):
        load_spec(tmp_path / "big")


def test_weights_past_the_limit_are_named_as_weights(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.write(b"\2\0\0\0\0\0\0\0{}")
        file.truncate(MAX_FILE_SIZE + 1)
    with pytest.raises(FormatError, match="it is a model's weights"):
        load_spec(tmp_path / "big")


@pytest.mark.parametrize(
    "option", [{"revision": "main"}, {"pattern": "."}, {"special_tokens": {}}, {"lowercase": False}]
)
def test_an_option_that_does_not_apply_is_refused(folder, option):
    with pytest.raises(ArgumentError, match="does not apply") as raised:
        load_spec(folder("tokenizer.json"), **option)
    assert raised.value.option in option


@pytest.mark.parametrize(
    "arguments",
    [{"source": None}, {"source": b"x"}, {"pattern": 1}, {"special_tokens": ["<s>"]}],
)
def test_an_argument_of_the_wrong_type_is_refused(folder, arguments):
    with pytest.raises(ArgumentTypeError):
        load_spec(**{"source": folder("ranks.tiktoken")} | arguments)


def test_a_tokenizer_json_loads_without_the_heavy_libraries(folder):
    code = "import sys, tokenry.formats as f; f.load_spec(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", code, folder("tokenizer.json")]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"google.protobuf", "huggingface_hub", "numpy", "regex", "ssl"} & set(modules)


CONFIG = b"""{"tokenizer_class": "GPT2Tokenizer", "model_max_length": 12, "add_bos_token": true,
"bos_token": {"content": "<s>", "lstrip": true}, "chat_template": [{"name": "a", "template": "b"}],
"added_tokens_decoder": {"400": {"content": "<x>"}}, "additional_special_tokens": ["<x>"]}"""
FRAGMENTS = [b"", b"\n", b" ", b'"', b"-", b"9" * 30, b"null", b"1e999", b"\\ud800", b"=", b"\xff"]
EDITS = st.tuples(
    st.floats(0, 1), st.integers(0, 12), st.sampled_from(FRAGMENTS) | st.binary(max_size=3)
)


@pytest.mark.filterwarnings("ignore:the model's settings list")
@pytest.mark.parametrize("name", [*FILES, "merges.txt", "tokenizer_config.json"])
@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(edits=st.lists(EDITS, min_size=1, max_size=3))
def test_a_damaged_file_loads_or_is_named_in_our_own_error(tmp_path, samples, name, edits):
    main = name if name in FILES else "vocab.json"
    data = samples.get(name, CONFIG)
    for place, length, fragment in edits:
        start = int(place * len(data))
        data = data[:start] + fragment + data[start + length :]
    for file, content in {
        main: samples[main],
        "merges.txt": samples["merges.txt"],
        name: data,
    }.items():
        (tmp_path / file).write_bytes(content)
    try:
        assert load(tmp_path / main, main).model.tokens
    except TokenryError as error:
        assert name in str(error) or main in str(error)
