"""A tokenizer loads from another library's object, from a model's name, and from a subfolder."""

import pytest
import tiktoken
import tokenizers

import tokenry
from tokenry import ArgumentError, ArgumentTypeError, FileError

TEXT = "Héllo,  wörld ------- 2024 தமிழ் <|endoftext|> [SEP] </s>"


@pytest.fixture
def auto(real):
    transformers = pytest.importorskip("transformers")
    real("smollm"), real("bert")
    return transformers.AutoTokenizer.from_pretrained


@pytest.fixture
def ranks(tiktoken_cache, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tiktoken_cache))


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5"])
def test_an_object_of_tokenizers_loads_as_it_is_now(real, name):
    theirs = tokenizers.Tokenizer.from_file(str(real(name)))
    theirs.add_tokens(["2024"])
    assert tokenry.load(theirs).encode(TEXT, allow_special=True) == theirs.encode(TEXT).ids


def test_an_object_of_transformers_gives_its_settings(auto):
    theirs = auto("HuggingFaceTB/SmolLM2-135M-Instruct", padding_side="left", model_max_length=4)
    theirs.add_special_tokens({"pad_token": "<pad>"})
    ours, texts, chat = tokenry.load(theirs), [TEXT, "Hi"], [{"role": "user", "content": "Hi"}]
    keywords = {"padding": True, "truncation": True}
    assert ours(texts, **keywords) == dict(theirs(texts, **keywords))
    assert ours.encode_chat(chat) == theirs.apply_chat_template(chat)["input_ids"]
    assert (ours.eos_id, ours.pad_id) == (theirs.eos_token_id, theirs.pad_token_id)


def test_an_object_of_transformers_gives_the_keys_of_its_model(auto):
    theirs = auto("google-bert/bert-base-uncased")
    assert tokenry.load(theirs)("a", "b") == dict(theirs("a", "b"))


def test_an_encoding_of_tiktoken_loads(ranks):
    theirs = tiktoken.get_encoding("cl100k_base")
    wanted = theirs.encode(TEXT, allowed_special="all")
    assert tokenry.load(theirs).encode(TEXT, allow_special=True) == wanted


@pytest.mark.parametrize(
    "model", ["gpt-4o", "gpt-4o-mini-2024-07-18", "gpt-3.5-turbo-16k-0613", "ft:gpt-4o:acme::x1"]
)
def test_a_model_of_openai_has_tiktokens_encoding(ranks, model):
    assert tokenry.load(model).encode(TEXT) == tiktoken.encoding_for_model(model).encode_ordinary(
        TEXT
    )


def test_our_own_tokenizer_is_taken_as_it_is(real):
    ours = tokenry.load(real("gpt2"))
    assert tokenry.load(ours) is ours


def test_what_is_no_tokenizer_is_refused(real):
    with pytest.raises(ArgumentTypeError, match="or tiktoken, not dict"):
        tokenry.load({})
    with pytest.raises(ArgumentTypeError, match="Tokenizer is a class"):
        tokenry.load(tokenizers.Tokenizer)
    with pytest.raises(ArgumentError, match="revision does not apply"):
        tokenry.load(tokenizers.Tokenizer.from_file(str(real("gpt2"))), revision="main")


def test_a_subfolder_must_be_a_folder_inside_the_source(real, tmp_path):
    saved = tokenry.load(real("gpt2")).save(tmp_path / "inner")
    assert tokenry.load(tmp_path, subfolder="inner").encode("Hi") == [17250]
    with pytest.raises(FileError, match="no such folder"):
        tokenry.load(tmp_path, subfolder="other")
    with pytest.raises(ArgumentError, match="inside the source"):
        tokenry.load(saved, subfolder="../inner")
    with pytest.raises(ArgumentError, match="subfolder does not apply"):
        tokenry.load(saved / "tokenizer.json", subfolder="inner")
