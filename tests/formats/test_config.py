import pytest
from msgspec.structs import replace

from tokenry.errors import FormatError
from tokenry.formats import load_spec
from tokenry.spec import AddedToken, Config


@pytest.mark.parametrize(
    ("name", "model_type"),
    [
        ("gpt2", "gpt2"),
        ("bert", "bert"),
        ("bert", "distilbert"),
        ("roberta", "roberta"),
        ("t5", "t5"),
        ("xlmr", "xlm-roberta"),
    ],
)
def test_what_the_settings_omit_is_as_transformers_assumes(real, folder, name, model_type):
    from transformers import AutoTokenizer

    path = folder(config={"model_type": model_type}, tokenizer_config={"model_max_length": 512})
    (path / "tokenizer.json").symlink_to(real(name))
    theirs = AutoTokenizer.from_pretrained(path)
    assert load_spec(path).config == Config(
        roles={role: t for role, t in theirs.special_tokens_map.items() if isinstance(t, str)},
        model_max_length=theirs.model_max_length,
        padding_side=theirs.padding_side,
        model_input_names=tuple(theirs.model_input_names),
    )


def test_stated_roles_win_but_never_add_a_token(folder):
    settings = {"bos_token": {"content": "<mask>"}, "eos_token": None, "pad_token": "<absent>"}
    path = folder(
        "tokenizer.json", tokenizer_config=settings, special_tokens_map={"cls_token": "a"}
    )
    assert load_spec(path).config.roles == {
        "bos_token": "<mask>",
        "cls_token": "a",
        "unk_token": "<unk>",
        "mask_token": "<mask>",
    }


@pytest.mark.parametrize("limit", [int(1e30), 1e30, float("inf"), None, -1])
def test_a_stand_in_for_no_limit_is_no_limit(folder, limit):
    path = folder("tokenizer.json", tokenizer_config={"model_max_length": limit})
    assert load_spec(path).config.model_max_length is None


def test_a_template_file_wins_over_the_settings(folder):
    path = folder("tokenizer.json", tokenizer_config={"chat_template": "old"})
    assert load_spec(path).config.chat_templates == {"default": "old"}
    (path / "chat_template.jinja").write_bytes(b"\xef\xbb\xbfnew\r\n")
    assert load_spec(path).config.chat_templates == {"default": "new\n"}


def test_settings_never_change_a_tokenizer_json(folder):
    settings = {"add_bos_token": True, "added_tokens_decoder": {"900": {"content": "<x>"}}}
    path = folder("tokenizer.json", tokenizer_config=settings)
    alone = load_spec(path / "tokenizer.json")
    assert replace(load_spec(path), config=alone.config) == alone


def test_a_wrong_field_is_named(folder):
    with pytest.raises(FormatError, match=r"tokenizer_config\.json.*padding_side"):
        load_spec(folder("tokenizer.json", tokenizer_config={"padding_side": "top"}))


@pytest.mark.parametrize(
    ("settings", "ends"),
    [
        ({}, ([], [])),
        ({"tokenizer_class": "LlamaTokenizer"}, ([1], [])),
        ({"tokenizer_class": "LlamaTokenizer", "add_bos_token": False}, ([], [])),
        ({"add_bos_token": True, "add_eos_token": True}, ([1], [2])),
    ],
)
def test_settings_put_tokens_around_a_models_text(folder, settings, ends):
    assert load_spec(folder("tokenizer.model", tokenizer_config=settings)).template.around() == ends


def test_t5_gets_the_sentinels_and_the_end_of_its_tokenizer_json(real, folder):
    path = folder(config={"model_type": "t5"})
    (path / "spiece.model").symlink_to(real("t5-model"))
    ours, reference = load_spec(path), load_spec(real("t5"))
    assert ours.tokens() == reference.tokens()
    assert ours.template.around() == reference.template.around()


def test_a_class_that_renumbers_its_model_is_refused(folder):
    with pytest.raises(FormatError, match="xlm-roberta"):
        load_spec(folder("spiece.model", config={"model_type": "xlm-roberta"}))


def test_older_files_add_tokens_and_make_them_special(folder):
    path = folder(
        "vocab.json",
        "merges.txt",
        added_tokens={"<x>": 400, "word": 401},
        special_tokens_map={"additional_special_tokens": ["<x>"]},
    )
    assert load_spec(path).added[-2:] == (
        AddedToken(400, "<x>", special=True),
        AddedToken(401, "word", normalized=True),
    )


@pytest.mark.parametrize(
    "files",
    [
        {"added_tokens": {"<x>": 7}},
        {"added_tokens": {"cat": 400}},
        {"special_tokens_map": {"pad_token": "<x>"}},
    ],
)
def test_settings_that_disagree_with_the_vocabulary_are_refused(folder, files):
    with pytest.raises(FormatError, match="configuration beside it"):
        load_spec(folder("vocab.txt", **files))
