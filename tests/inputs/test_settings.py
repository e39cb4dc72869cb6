"""`with_settings` gives a tokenizer with other settings, which last."""

import pickle

import numpy
import pytest

import tokenry
from tests.fixtures.templates import CHATML
from tokenry import ArgumentError, ArgumentTypeError

SETTINGS = {
    "pad_token": "<|endoftext|>",
    "eos_token": "<repo_name>",
    "bos_token": None,
    "chat_template": "{{ eos_token }}" + CHATML,
    "padding_side": "left",
    "truncation_side": "left",
    "model_max_length": 3,
}
TEXTS, CHAT = ["one two three four <repo_name>", "Hi"], [{"role": "user", "content": "Hi"}]


def test_transformers_acts_on_the_saved_settings_as_we_do(ours, tmp_path):
    transformers = pytest.importorskip("transformers")
    tok = ours("smollm").with_settings(**SETTINGS)
    theirs = transformers.AutoTokenizer.from_pretrained(tok.save(tmp_path))
    assert {name: getattr(theirs, name) for name in SETTINGS} == SETTINGS
    keywords = {"padding": True, "truncation": True}
    assert tok(TEXTS, **keywords, allow_special=True) == dict(theirs(TEXTS, **keywords))
    assert tok.encode_chat(CHAT) == theirs.apply_chat_template(CHAT)["input_ids"]
    assert (tok.bos_id, tok.eos_id, tok.pad_id) == (None, theirs.eos_token_id, theirs.pad_token_id)


def test_a_folder_and_a_pickle_keep_the_settings(ours, tmp_path):
    tok = ours("smollm").with_settings(**SETTINGS)
    assert tokenry.load(tok.save(tmp_path)).spec.config == tok.spec.config
    assert pickle.loads(pickle.dumps(tok)).spec == tok.spec


def test_the_first_tokenizer_stays_as_it_was(real):
    tok = tokenry.load(real("gpt2"))
    before = tok._fingerprint
    changed = tok.with_settings(pad_token="<|endoftext|>")
    assert (tok.pad_id, changed.pad_id) == (None, 50256)
    assert changed._fingerprint == pickle.loads(pickle.dumps(changed))._fingerprint != before


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"pad_token": "!"}, r"not a special token.*with_tokens"),
        ({"pad_token": 0}, "pad_token cannot be 0"),
        ({"padding_side": "top"}, "padding_side must be one of 'right', 'left'"),
        ({"model_max_length": 0}, "must be from 1"),
        ({"chat_template": "chatml"}, "must be Jinja source"),
        ({"max_length": 5}, "no setting 'max_length'.*model_max_length"),
    ],
)
def test_a_bad_setting_is_refused(ours, settings, cause):
    with pytest.raises((ArgumentError, ArgumentTypeError), match=cause):
        ours("gpt2").with_settings(**settings)


def test_a_setting_is_one_that_can_be_saved(ours, tmp_path):
    changed = ours("gpt2").with_settings(pad_token=numpy.str_("<|endoftext|>"))
    assert tokenry.load(changed.save(tmp_path / "saved")).pad_id == 50256
    with pytest.raises(ArgumentError, match="surrogate"):
        changed.with_settings(chat_template="{{ 1 }}\ud800")
