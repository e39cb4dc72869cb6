"""A GGUF file's tokenizer is saved only where the other library gives the same ids."""

import pytest
import tokenizers

import tokenry
from tests.fixtures import gguf_cases, gguf_files
from tokenry.errors import ConversionError
from tokenry.formats.gguf.families import FAMILIES

ONE_OF_EACH_FAMILY = {family: name for name, family in reversed(FAMILIES.items())}.values()


def assert_converts(path, folder, texts, assert_agrees):
    tok = tokenry.load(path)
    saved = tok.save(folder / "saved")
    reference = tokenizers.Tokenizer.from_file(str(saved / "tokenizer.json"))
    assert_agrees(tok, reference, texts)
    return tok, tokenry.load(saved)


@pytest.mark.parametrize("name", ["llama-spm", "deepseek-coder", "mpt", "qwen2"])
def test_a_published_vocabulary_converts(real, tmp_path, assert_agrees, udhr, name):
    path = real("llama-cpp") / f"ggml-vocab-{name}.gguf"
    texts = [*gguf_cases.texts(), *(text[:300] for text in udhr)]
    tok, again = assert_converts(path, tmp_path, texts, assert_agrees)
    assert again.spec.config == tok.spec.config


@pytest.mark.parametrize("name", ONE_OF_EACH_FAMILY)
def test_each_family_converts(tmp_path, assert_agrees, name):
    path = gguf_cases.write(f"pre {name}", tmp_path)
    assert_converts(path, tmp_path, gguf_cases.texts(), assert_agrees)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("bert", "WordPiece"), ("unigram", "Unigram"), ("phi-3", "token '</s>' strips only ASCII")],
)
def test_what_would_change_ids_is_refused(tmp_path, name, reason):
    tok = tokenry.load(gguf_cases.write(name, tmp_path))
    with pytest.raises(ConversionError, match=f"llama.cpp's {reason}"):
        tok.save(tmp_path / "tokenizer.json")


def test_a_role_never_makes_an_ordinary_token_special(tmp_path):
    fields = gguf_files.byte_level(eos_token_id=257)
    tok = tokenry.load(gguf_files.write(tmp_path / "a.gguf", fields))
    with pytest.raises(ConversionError, match="the eos_token 'abc' is not a special token"):
        tok.save(tmp_path / "folder")
    assert tokenry.load(tok.save(tmp_path / "a.json")).encode("abc") == [257]
