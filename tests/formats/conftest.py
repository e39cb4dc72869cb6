"""A small tokenizer in each format, made by its reference, and a web server on loopback."""

import base64
import http.server
import io
import json
import random
import threading
from contextlib import suppress
from functools import cache

import pytest
import sentencepiece
import tokenizers

from tests.fixtures import gguf_files

WORDS = "the cat sat on a mat The Cat isn't naïve café 12 345 hello, world! 日本語 (x) ab abab <u>"


def sentences(seed, count, words):
    rng = random.Random(seed)
    return [" ".join(rng.choices(words, k=rng.randint(1, 12))) for _ in range(count)]


TRAINING = sentences(0, 300, WORDS.split())


@pytest.fixture(scope="session")
def texts():
    """The training words among spaces, strangers and characters that normalizers rewrite."""
    odd = ["", " ", "\t", "\n", "\r\n", "ﬁ", "Ａ", "e\u0301", "🙂🙂", "zq", "▁", "a<u>b", "<u><v>"]
    return ["", " ", "  the  cat  ", *sentences(1, 200, WORDS.split() + odd)]


@pytest.fixture(scope="session")
def train_model():
    """`train_model(**options)` is the bytes of a `.model` from SentencePiece's trainer."""

    def train(**options):
        model = io.BytesIO()
        size = 330 if options.get("byte_fallback") else 70
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(TRAINING),
            model_writer=model,
            **{"vocab_size": size, "hard_vocab_limit": False, "minloglevel": 2} | options,
            num_threads=1,
        )
        return model.getvalue()

    return train


@pytest.fixture(scope="session")
def ranks():
    merged = [b"th", b"he", b"the", b" t", b" the", b"at", b"ab", b"abab", b"12", b"\xc3\xa9"]
    unreachable = [b" mat"]
    tokens = [bytes([byte]) for byte in range(256)] + merged + unreachable
    return {token: rank for rank, token in enumerate(tokens)}


@cache
def byte_level():
    bpe = tokenizers.ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "<|endoftext|>"]
    bpe.train_from_iterator(TRAINING, 320, special_tokens=special, show_progress=False)
    model = json.loads(bpe.to_str())["model"]
    merges = "".join(f"{left} {right}\n" for left, right in model["merges"])
    return {
        "tokenizer.json": bpe.to_str(pretty=True).encode(),
        "vocab.json": json.dumps(model["vocab"], indent=1).encode(),
        "merges.txt": f"#version: 0.2\n{merges}".encode(),
    }


@pytest.fixture(scope="session")
def samples(train_model, ranks):
    """The content of a file in each format, by its usual name."""
    encoded = [base64.b64encode(token).decode() for token in ranks]
    tekken = {
        "config": {
            "pattern": r" ?\p{L}+|\p{N}|\s|[^\s\p{L}\p{N}]+",
            "default_vocab_size": 24 + 262,
            "default_num_special_tokens": 24,
            "version": "v3",
        },
        "vocab": [{"rank": rank, "token_bytes": token} for rank, token in enumerate(encoded)],
    }
    letters = " ".join(f"{letter} ##{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
    vocab = f"[PAD] [UNK] [CLS] [SEP] [MASK] {letters} ' , ! 日 the cat ##at hello"
    return byte_level() | {
        "tekken.json": json.dumps(tekken, indent=1).encode(),
        "tokenizer.model": train_model(model_type="bpe", normalization_rule_name="identity"),
        "spiece.model": train_model(normalization_rule_name="identity"),
        "model.gguf": gguf_files.gguf(gguf_files.byte_level()),
        "ranks.tiktoken": "".join(f"{t} {rank}\n" for rank, t in enumerate(encoded)).encode(),
        "vocab.txt": (vocab.replace(" ", "\n") + "\n").encode(),
    }


@pytest.fixture
def folder(tmp_path_factory, samples):
    """`folder("vocab.txt", config={...})` makes one with that sample and a config.json."""

    def make(*names, **json_files):
        path = tmp_path_factory.mktemp("model")
        for name in names:
            (path / name).write_bytes(samples[name])
        for stem, value in json_files.items():
            (path / f"{stem}.json").write_text(json.dumps(value))
        return path

    return make


@pytest.fixture(scope="session")
def assert_agrees():
    """Checks that our tokenizer gives the ids of a `tokenizers.Tokenizer` on some texts."""

    def assert_agrees(ours, reference, texts):
        for text in texts:
            assert ours.encode(text, allow_special=True) == reference.encode(text).ids, text

    return assert_agrees


@pytest.fixture(scope="session")
def unpack():
    """Writes the vocabulary files that a tokenizer.json was made from, and gives its reference."""

    def unpack(source, path):
        reference = tokenizers.Tokenizer.from_file(str(source))
        reference.model.save(str(path))
        return reference

    return unpack


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.command, self.path))
        server.headers = self.headers
        if server.down:
            return
        status, headers, body = server.answer(self.path)
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            with suppress(ConnectionError):  # a client may hang up once it has enough
                self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """Serves `files` by path, or whatever `answer(path)` gives, and hangs up when `down`."""

    def answer(path):
        return (200, {}, server.files[path]) if path in server.files else (404, {}, b"")

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files, server.answer, server.requests, server.down = {}, answer, [], False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
