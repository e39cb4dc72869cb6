"""Checking an answer by its ids."""

import pytest

from tests.fixtures.references import reference
from tokenry import ArgumentError, ArgumentTypeError


def test_ids_tell_no_from_notorious(ours):
    tok, encode = ours("o200k-json"), reference("o200k").encode
    spellings = tok.spellings("No")
    assert spellings == {text: encode(text) for text in ["No", " No", "no", " no", "NO", " NO"]}
    assert len(spellings["No"]) == len(spellings[" No"]) == 1
    assert [token.text for token in tok.tokenize("Notorious")] == ["Not", "orious"]
    assert tok.encode("Notorious")[:1] not in spellings.values()


def test_a_prefix_space_is_no_part_of_a_spelling(ours):
    tok = ours("mistral")
    spellings = tok.spellings("no")
    assert len(spellings) == 6
    for text, ids in spellings.items():
        assert [tok.id_to_token(id) for id in ids] == [text.replace(" ", "▁")]


def test_spellings_that_a_normalizer_merges_have_the_same_ids(ours):
    assert {tuple(ids) for ids in ours("bert").spellings("No").values()} == {(2053,)}
    assert ours("bert").spellings("🙂") == {}


@pytest.mark.parametrize("word", ["été", "straße", "ΟΔΟΣ", "да", "iPhone", "中"])
def test_cases_are_those_of_unicode(ours, word):
    forms = {word, word.lower(), word.capitalize(), word.upper()}
    assert ours("gpt2").spellings(word).keys() == forms | {" " + form for form in forms}


@pytest.mark.parametrize("prefix", [b"", b" No", b"\xe4\xb8", b"\xff", b"<|", b"no such token"])
def test_ids_starting_with_bytes_are_those_of_the_rank_file(ours, real, prefix):
    ranks = pytest.importorskip("tiktoken.load").load_tiktoken_bpe(str(real("cl100k")))
    wanted = sorted(id for token, id in ranks.items() if token.startswith(prefix))
    assert ours("cl100k-json").ids_starting_with(prefix) == wanted


def test_a_prefix_is_text_and_not_the_vocabularys_spelling(ours):
    tok = ours("mistral")
    wanted = sorted(id for token, id in tok.vocab.items() if token.startswith("▁No"))
    assert tok.ids_starting_with(" No") == wanted
    assert tok.token_to_id("<0xE4>") in tok.ids_starting_with(b"\xe4")


def test_a_mistake_is_named(ours):
    with pytest.raises(ArgumentError, match="empty"):
        ours("gpt2").spellings(" ")
    with pytest.raises(ArgumentTypeError, match="not int"):
        ours("gpt2").ids_starting_with(5)
