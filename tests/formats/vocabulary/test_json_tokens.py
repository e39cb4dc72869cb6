"""The object of tokens and their ids, against `tokenizers`."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from tokenry.errors import FormatError
from tokenry.formats.tokenizer_json import read


def file(vocab):
    return '{"model": {"type": "WordLevel", "unk_token": "a", "vocab": ' + vocab + "}}"


@settings(derandomize=True)
@given(st.lists(st.text('a"\\:,} 1\né😀', max_size=3), max_size=12), st.booleans(), st.booleans())
@example(["a", "b", "a"], False, False)
def test_tokens_get_the_same_ids_even_if_repeated_or_out_of_order(tokens, escaped, backwards):
    entries = [f"{json.dumps(t, ensure_ascii=escaped)} :\n{id} " for id, t in enumerate(tokens)]
    text = file("{" + ",".join(entries[::-1] if backwards else entries) + "}")
    found = read(text.encode()).model.tokens
    expected = Tokenizer.from_str(text).get_vocab()
    assert {token: id for id, token in enumerate(found) if token is not None} == expected


@pytest.mark.parametrize("id", ['"0"', '""', "0.0", "0e0", "[0]", "{}", "null", "-1", "9" * 30])
def test_what_is_no_id_is_refused(id):
    with pytest.raises(FormatError, match=r"model: (vocab|the token 'a')"):
        read(file('{"a": ' + id + "}").encode())


@pytest.mark.parametrize("length", [30, 31, 32, 40, 62, 63, 64, 300])
def test_an_added_token_of_any_length_keeps_the_models_id(length):
    reference = Tokenizer.from_str(file(json.dumps({"x" * length: 0, "a": 1})))
    reference.add_tokens(["x" * length, "y" * length])
    ids = {token.content: token.id for token in read(reference.to_str().encode()).added}
    assert ids == {text: reference.token_to_id(text) for text in ("x" * length, "y" * length)}
