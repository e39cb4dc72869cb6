"""A GGUF file gives llama.cpp's ids. tests/test_llama_cpp.py compares with llama.cpp itself."""

import json
import math
import pickle
from pathlib import Path

import pytest

import tokenry
from tests.fixtures import gguf_cases
from tests.fixtures.gguf_files import (
    CONTROL,
    NORMAL,
    USER_DEFINED,
    byte_level,
    scored,
    with_tokens,
    wordpiece,
    write,
)
from tests.fixtures.llama_cpp import WITH_IDS
from tokenry.errors import EncodeError, FormatError, TokenryWarning

SEPARATOR = "\n__ggml_vocab_test__\n"


@pytest.fixture
def load(tmp_path):
    return lambda fields: tokenry.load(write(tmp_path / "model.gguf", fields))


@pytest.fixture
def published(real):
    return lambda name: tokenry.load(real("llama-cpp") / f"ggml-vocab-{name}.gguf")


@pytest.mark.parametrize("name", WITH_IDS)
def test_a_vocabulary_gives_the_ids_that_llama_cpp_expects(real, published, name):
    stem = real("llama-cpp") / f"ggml-vocab-{name}.gguf"
    inputs, outputs = (Path(f"{stem}.{end}").read_bytes().decode() for end in ("inp", "out"))
    texts = inputs.removesuffix(SEPARATOR).split(SEPARATOR)
    rows = [[*map(int, row.split())] for row in outputs.splitlines()]
    tok = published(name)
    assert len(texts) > 40
    assert [tok.encode(text, add_special_tokens=False) for text in texts] == rows
    if name != "bert-bge":
        assert tok.decode_batch(rows) == texts


@pytest.mark.parametrize("name", gguf_cases.CASES)
def test_a_small_file_gives_the_ids_recorded_from_llama_cpp(real, tmp_path, name):
    if name.startswith("t5"):
        real("t5-model")
    tok = tokenry.load(gguf_cases.write(name, tmp_path))
    plain = tok.encode_batch(gguf_cases.plain_texts(name), add_special_tokens=False).tolist()
    marked = tok.encode_batch(gguf_cases.texts(), allow_special=True).tolist()
    recorded = json.loads(gguf_cases.RECORD.read_text())[name]
    assert [gguf_cases.digest(plain), gguf_cases.digest(marked)] == recorded


def test_a_published_unigram_gives_the_ids_of_the_model_that_it_came_from(real, published, udhr):
    import tokenizers

    reference, tok = tokenizers.Tokenizer.from_file(str(real("xlmr"))), published("nomic-bert-moe")
    texts = [" ".join(text[:200].split()) for text in udhr if text[:200].isascii()]
    texts.append("Paris is the  <mask> of France.")
    rows = [tok.encode(text, allow_special=True) for text in texts]
    assert rows == [reference.encode(text).ids for text in texts]
    assert tok.decode(rows[0]) == texts[0]


def test_roles_lengths_and_chat_templates_are_read(published):
    tok = published("command-r")
    config = tok.spec.config
    assert (tok.bos_id, tok.eos_id, tok.pad_id, tok.unk_id) == (5, 255001, 0, None)
    assert (config.model_max_length, {*config.chat_templates}) == (
        131072,
        {"default", "rag", "tool_use"},
    )
    assert tok.chat([{"role": "user", "content": "Hi"}]).text == (
        "<BOS_TOKEN><|START_OF_TURN_TOKEN|><|USER_TOKEN|>Hi<|END_OF_TURN_TOKEN|>"
    )


def test_wordpiece_makes_berts_inputs_and_offsets(real, published):
    import tokenizers

    tok, reference = published("bert-bge"), tokenizers.Tokenizer.from_file(str(real("bert")))
    text, other = "Tokenizers, naïvely.", "Yes!"
    expected, inputs = reference.encode(text, other), tok(text, other)
    assert (inputs["input_ids"], inputs["token_type_ids"]) == (expected.ids, expected.type_ids)
    spans = [(token.start, token.end) for token in tok.tokenize(text, False)]
    assert spans == reference.encode(text, add_special_tokens=False).offsets
    assert tok.decode(tok.encode(text)) == reference.decode(reference.encode(text).ids)
    assert pickle.loads(pickle.dumps(tok)).encode(text) == tok.encode(text)


def test_the_id_that_llama_cpp_assumes_is_no_role_unless_it_is_special(load):
    assert load(byte_level()).eos_id is None
    assert load(scored("llama", {"a": 0}, eos_token_id=None)).eos_id == 2
    assert load(scored("llama", {"a": 0}, eos_token_id=999)).eos_id == 2


@pytest.mark.parametrize("model", ["llama", "t5"])
def test_plain_text_never_gives_a_control_token(load, model):
    letters = dict.fromkeys(["<", "s", ">", "<s", "|", "<|end|>"], -1)
    tok = load(scored(model, letters, add_space_prefix=False))
    for text in "<s>", "<|end|>":
        id = tok.vocab[text]
        assert id not in tok.encode(text, add_special_tokens=False)
        assert tok.encode(text, add_special_tokens=False, allow_special=True) == [id]


def test_harmonys_control_tokens_stay_control_tokens(load):
    kinds = dict.fromkeys(["<|start|>", "<|end|>", "<|return|>", "<|call|>"], CONTROL)
    tok = load(with_tokens(byte_level(), kinds | {"<|channel|>": NORMAL}))
    assert tok.encode("<|start|><|end|>") == [*b"<|start|><|end|>"]
    assert tok.encode("<|channel|>") == [tok.vocab["<|channel|>"]]


def test_a_user_defined_token_decodes_as_it_is_written(load, published):
    tok = load(with_tokens(byte_level(), {"café": USER_DEFINED, " \n": USER_DEFINED}))
    assert tok.encode("café \n") == [259, 260]
    assert tok.decode([259, 260]) == "café \n"
    deepseek = published("deepseek-coder")
    assert deepseek.decode(deepseek.encode("für")) == "für"


def test_a_byte_with_no_token_is_an_error(load):
    fields = byte_level()
    fields["tokens"][4] = ""
    tok = load(fields)
    assert tok.vocab["[EMPTY_4]"] == 4
    with pytest.raises(EncodeError, match=r"U\+0004"):
        tok.encode("a\4")


def test_a_file_with_no_pre_tokenizer_warns_at_every_load(published):
    for _ in range(2):
        with pytest.warns(TokenryWarning, match="names no pre-tokenizer"):
            published("gpt-neox")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (byte_level(pre="qwen9"), "the pre-tokenizer 'qwen9'"),
        (byte_level(model="rwkv"), "the tokenizer 'rwkv' is not supported"),
        (byte_level(model="no_vocab"), "holds no tokenizer"),
        ({"general.architecture": "clip"}, "holds no tokenizer"),
        ({"split.no": 1}, "part 2 of a split model.*-00001-of-"),
        (byte_level(tokens=None), "tokenizer.ggml.tokens is missing"),
        (byte_level(tokens=[]), "tokenizer.ggml.tokens is empty"),
        (byte_level(tokens=[1, 2]), "tokens must be an array of strings"),
        (byte_level(tokens=["a", "b", "a"]), "the token 'a' is listed twice"),
        (byte_level(tokens=["a", "\udcff"]), r"tokens: item 1, b'\\xff', is not UTF-8"),
        (byte_level(token_type=[1]), "token_type has 1 items for 259 tokens"),
        (byte_level(token_type=[1.0] * 259), "token_type has the wrong type"),
        (byte_level(pre=3), "tokenizer.ggml.pre must be one str"),
        (byte_level(add_bos_token=1), "add_bos_token must be one bool"),
        (byte_level() | {"merges": None}, "tokenizer.ggml.merges is missing"),
        (byte_level() | {"merges": ["a b", "b c"]}, "merges: merge 2.*needs the token 'bc'"),
        (byte_level() | {"merges": ["a bc"]}, "merge 1.*needs the token 'bc'"),
        (byte_level() | {"merges": ["ab"]}, "merge 1, 'ab', is not a pair"),
        (scored("llama", {"a": math.nan}), "score is not a number"),
        (scored("llama", {"a": 0, "ab": 0}), "'ab' holds 'b', which is not itself a token"),
        (scored("t5", {}), "at least one normal token"),
        (scored("t5", {"a": 0}, precompiled_charsmap=b"\xff" * 8), "character map is damaged"),
        (wordpiece(["a"], bos_token_id=None), "adds a bos token to each text, but gives it no id"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(load, fields, message):
    with pytest.raises(FormatError, match=f"model.gguf': .*{message}"):
        load(fields)


@pytest.mark.parametrize("name", ["llama-spm", "nomic-bert-moe", "bert-bge", "qwen2"])
def test_a_token_that_is_added_later_is_found_anywhere(published, name):
    tok = published(name)
    ids = tok.with_tokens(["<x>"]).encode("<x>a<x>b <x> c")
    assert ids.count(tok.vocab_size) == 3
