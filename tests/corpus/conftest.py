"""A small corpus, and the ids that the reference gives it."""

import json

import pytest
import tokenizers

import tokenry
from tests.fixtures import chats
from tokenry.corpus import Reading, documents


@pytest.fixture(scope="session")
def gpt2(real):
    return tokenry.load(real("gpt2"))


@pytest.fixture(scope="session")
def smollm(real):
    real("smollm")
    return tokenry.load(chats.MODEL)


@pytest.fixture(scope="session")
def reference(real):
    """`reference(texts)` is each text's ids under gpt2, by `tokenizers`."""
    tokenizer = tokenizers.Tokenizer.from_file(str(real("gpt2")))
    tokenizer.encode_special_tokens = True
    return lambda texts: [each.ids for each in tokenizer.encode_batch_fast(texts)]


@pytest.fixture(scope="session")
def texts(corpus):
    return [*corpus("english")[:40], "", "a <|endoftext|> b\r\n", *corpus("multilingual")[:40]]


@pytest.fixture
def jsonl(texts, tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


@pytest.fixture
def read(tmp_path):
    """`read(name, data, **options)` writes a file, and gives its documents' texts."""

    def read(name, data, column="text", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return [getattr(each, column) for each in documents(tmp_path / name, Reading(**options))]

    return read


@pytest.fixture
def block_size(monkeypatch):
    """Make blocks small, so that small files meet what large ones do."""

    def set_size(size):
        for module in "corpus", "readers.columns", "readers.plain", "readers.slices":
            monkeypatch.setattr(f"tokenry.corpus.{module}.BLOCK", size)

    return set_size


@pytest.fixture
def contents():
    """`contents(folder)` is the bytes of each file that is not hidden."""
    return lambda folder: {path.name: path.read_bytes() for path in folder.glob("[!.]*")}
